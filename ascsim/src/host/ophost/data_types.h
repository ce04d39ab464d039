#pragma once

#include <span>
#include <string_view>

#include "graph/types.h"

namespace ascsim::op {

struct TypeNames {
  ge::DataType code;
  std::string_view constant;  // "DT_FLOAT"
  std::string_view kernel;    // "float"
  std::string_view common;    // "float32", as in messages and tensor files.
};

// The types that an operator can be built for.
std::span<const TypeNames> AllTypes();

// Null for any other type.
const TypeNames* FindType(ge::DataType code);

std::string_view CommonName(ge::DataType code);

}  // namespace ascsim::op
