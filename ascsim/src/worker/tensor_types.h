// The types that a tensor can have on its way to the worker, and their names in each place.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "graph/types.h"
#include "tensorio/tensor.h"

namespace ascsim::worker {

struct TensorType {
  ge::DataType code;
  tensorio::ElementType element;
  std::string_view name;  // "f32"
  std::string_view numpy_name;
  int32_t contest_code;  // In run_kernel's TensorInfo.
  bool is_float;
  int parts = 1;  // A complex number is two of `element`.
};

std::span<const TensorType> TensorTypes();

// Throws std::invalid_argument for a type that is not among them.
const TensorType& TypeOf(ge::DataType code);

}  // namespace ascsim::worker
