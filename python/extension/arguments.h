// What every way of running an operator from Python shares.
#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>

#include "core/operators.h"
#include "ogive/ogive.hpp"
#include "operand.h"

namespace ogive::python {

// Inputs, then outputs.
using Operands = Operand[kMaxInputs + kMaxOutputs];

// The strings must outlive the result. A device of None is the CPU.
Options ParseOptions(nanobind::handle approximate, nanobind::handle accuracy,
                     nanobind::handle device);

// The position of the input that has this output's shape. Not for linear-gelu.
inline std::size_t InputShapedLike(const OperatorInfo& info, std::size_t output) {
  return info.outputs[output].is_row ? 1 : 0;
}

void RunWithoutGil(const OperatorInfo& info, const Operands& operands, std::size_t input_count,
                   const Options& options);

}  // namespace ogive::python
