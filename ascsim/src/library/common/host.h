// What the library's host functions share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "library/common/scratch_sizes.h"
#include "tiling/tiling_api.h"

namespace ascsim::library {

inline bool HostPlansForRegisters() {
  return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch() ==
         NpuArch::DAV_3510;
}

// A shape as rows of its last axis.
struct Rows {
  explicit Rows(const AscendC::TensorShape& shape) {
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
      count *= length;
      length = shape.GetDim(axis);
    }
  }

  uint32_t count = 1;
  uint32_t length = 1;
};

}  // namespace ascsim::library
