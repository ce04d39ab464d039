#pragma once

#include <span>
#include <string_view>

#include "graph/types.h"

namespace ascsim::op {

struct TypeNames {
  ge::DataType code;
  std::string_view kernel;  // "float"
  std::string_view common;  // "float32", as in messages and tensor files.
};

// The types that an operator can be built for.
std::span<const TypeNames> AllTypes();

// Null for any other type.
const TypeNames* FindType(ge::DataType code);

std::string_view CommonName(ge::DataType code);

// Every type and format that the toolkit names, as in DT_FLOAT and FORMAT_ND.
struct Code {
  std::string_view name;
  int value;
};
std::span<const Code> TypeCodes();
std::span<const Code> FormatCodes();
std::string_view NameOf(std::span<const Code> codes, int value);

// Whether its tensors are stored as their shape reads, and not in blocks.
bool IsPlain(ge::Format format);

}  // namespace ascsim::op
