#pragma once

#include <cstdint>
#include <optional>

#include "core/operators.h"

namespace ogive::lab {

struct Speed {
  double seconds;                      // The fastest repeat, or the modelled time on a sim: device.
  std::optional<double> copy_seconds;  // The fastest memcpy of one operand, between those repeats.
  int64_t bytes_moved;
};

// Times the operator out of place on normally distributed data in host memory.
Speed MeasureSpeed(const OperatorInfo& info, DType dtype, int64_t count, Options options);

}  // namespace ogive::lab
