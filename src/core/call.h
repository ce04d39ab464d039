#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/operators.h"
#include "ogive/ogive.hpp"

namespace ogive {

// A request that has passed validation: types and shapes agree, and outputs overlap nothing except
// an input that is the same view.
struct Call {
  const OperatorInfo& info;
  Curve curve;
  DType dtype;
  std::span<const ConstView> inputs;
  std::span<const View> outputs;
  int64_t count;  // Elements of the first input. It may be zero, and dbias must then become zero.
  bool is_dense;  // Every operand is dense and row-major.
  const Options& options;

  // The length of the last axis, which row operands share.
  int64_t columns() const { return inputs[0].shape().empty() ? 1 : inputs[0].shape().back(); }
};

// Each throws an Error that names the first fault.
void CheckOperandCounts(const OperatorInfo& info, int64_t inputs, int64_t outputs);
Call Validate(Op op, std::span<const ConstView> inputs, std::span<const View> outputs,
              const Options& options);

}  // namespace ogive
