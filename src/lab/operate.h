#pragma once

#include <cstdint>
#include <span>

#include "core/operators.h"

namespace ogive::lab {

// Runs a one-output operator on dense [rows, columns] operands.
inline void Operate(const OperatorInfo& info, DType dtype, int64_t rows, int64_t columns,
                    std::span<const void* const> inputs, void* output, const Options& options) {
  const int64_t shape[] = {rows, columns};
  ConstView views[kMaxInputs];
  for (std::size_t i = 0; i < kMaxInputs; ++i) {
    if (i >= info.input_count) break;
    views[i] = info.inputs[i].is_row ? ConstView(inputs[i], dtype, columns)
                                     : ConstView(inputs[i], dtype, shape);
  }
  const View result(output, dtype, shape);
  Run(info.op, {views, info.input_count}, {&result, 1}, options);
}

inline bool IsModelled(std::string_view device) { return device.starts_with("sim:"); }

}  // namespace ogive::lab
