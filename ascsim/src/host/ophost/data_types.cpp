#include "host/ophost/data_types.h"

#include <algorithm>

#include "graph/utils/type_utils.h"

namespace ascsim::op {

std::span<const TypeNames> AllTypes() {
  static constexpr TypeNames kTypes[] = {
      {ge::DT_FLOAT, "float", "float32"},
      {ge::DT_FLOAT16, "half", "float16"},
      {ge::DT_BF16, "bfloat16_t", "bfloat16"},
      {ge::DT_DOUBLE, "double", "float64"},
      {ge::DT_BOOL, "bool", "bool"},
      {ge::DT_INT8, "int8_t", "int8"},
      {ge::DT_INT16, "int16_t", "int16"},
      {ge::DT_INT32, "int32_t", "int32"},
      {ge::DT_INT64, "int64_t", "int64"},
      {ge::DT_UINT8, "uint8_t", "uint8"},
      {ge::DT_UINT16, "uint16_t", "uint16"},
      {ge::DT_UINT32, "uint32_t", "uint32"},
      {ge::DT_UINT64, "uint64_t", "uint64"},
      {ge::DT_COMPLEX32, "complex32", "complex32"},
      {ge::DT_COMPLEX64, "complex64", "complex64"},
  };
  return kTypes;
}

const TypeNames* FindType(ge::DataType code) {
  for (const TypeNames& type : AllTypes()) {
    if (type.code == code) return &type;
  }
  return nullptr;
}

std::string_view CommonName(ge::DataType code) {
  const TypeNames* type = FindType(code);
  return type != nullptr ? type->common : "(a type that is not modelled)";
}

std::span<const Code> TypeCodes() {
#define ASCSIM_CODE(name, code, bits) {#name, code},
  static constexpr Code kCodes[] = {ASCSIM_DATA_TYPES(ASCSIM_CODE)};
#undef ASCSIM_CODE
  return kCodes;
}

std::span<const Code> FormatCodes() {
#define ASCSIM_CODE(name, code, is_plain) {#name, code},
  static constexpr Code kCodes[] = {ASCSIM_FORMATS(ASCSIM_CODE)};
#undef ASCSIM_CODE
  return kCodes;
}

std::string_view NameOf(std::span<const Code> codes, int value) {
  const auto found = std::ranges::find(codes, value, &Code::value);
  return found != codes.end() ? found->name : "UNDEFINED";
}

bool IsPlain(ge::Format format) {
#define ASCSIM_IS_PLAIN(name, code, is_plain) (format == ge::name && (is_plain)),
  return std::ranges::max({ASCSIM_FORMATS(ASCSIM_IS_PLAIN)});
#undef ASCSIM_IS_PLAIN
}

}  // namespace ascsim::op

std::string ge::TypeUtils::DataTypeToSerialString(DataType type) {
  return std::string(ascsim::op::NameOf(ascsim::op::TypeCodes(), type));
}

const char* ge::GetFormatName(Format format) {
  const std::string_view literal = ascsim::op::NameOf(ascsim::op::FormatCodes(), format);
  return literal.data() + (literal.find('_') + 1);
}

std::string ge::TypeUtils::FormatToSerialString(Format format) { return GetFormatName(format); }
