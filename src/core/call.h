#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/operators.h"
#include "ogive/ogive.hpp"

namespace ogive {

// x is [m, k], the weight [n, k] and y [m, n]. Each is below 2^31, as a BLAS needs.
struct LinearShape {
  int64_t m, n, k;
};

// y's shape. Throws an Error that names both shapes if two do not fit.
std::vector<int64_t> LinearOutputShape(std::span<const int64_t> x, std::span<const int64_t> weight,
                                       std::optional<std::span<const int64_t>> bias);

// A request that has passed validation: types and shapes agree, and outputs overlap nothing except
// an input that is the same view.
struct Call {
  const OperatorInfo& info;
  Curve curve;
  DType dtype;
  std::span<const ConstView> inputs;
  std::span<const View> outputs;
  // Elements of the first output. It may be zero, and dbias must then become zero.
  int64_t count;
  bool is_dense;  // Every operand is dense and row-major.
  const Options& options;

  // The length of the last axis, which row operands share.
  int64_t columns() const { return inputs[0].shape().empty() ? 1 : inputs[0].shape().back(); }

  // For Form::kLinear, unless the count is zero.
  LinearShape linear_shape() const {
    const std::span<const int64_t> weight = inputs[1].shape();
    return {count / weight[0], weight[0], weight[1]};
  }
};

// Each throws an Error that names the first fault.
void CheckOperandCounts(const OperatorInfo& info, int64_t inputs, int64_t outputs);
Call Validate(Op op, std::span<const ConstView> inputs, std::span<const View> outputs,
              const Options& options);

}  // namespace ogive
