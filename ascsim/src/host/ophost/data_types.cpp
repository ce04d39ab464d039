#include "host/ophost/data_types.h"

#include "graph/utils/type_utils.h"

namespace ascsim::op {

std::span<const TypeNames> AllTypes() {
  static constexpr TypeNames kTypes[] = {
      {ge::DT_FLOAT, "DT_FLOAT", "float", "float32"},
      {ge::DT_FLOAT16, "DT_FLOAT16", "half", "float16"},
      {ge::DT_BF16, "DT_BF16", "bfloat16_t", "bfloat16"},
      {ge::DT_DOUBLE, "DT_DOUBLE", "double", "float64"},
      {ge::DT_BOOL, "DT_BOOL", "bool", "bool"},
      {ge::DT_INT8, "DT_INT8", "int8_t", "int8"},
      {ge::DT_INT16, "DT_INT16", "int16_t", "int16"},
      {ge::DT_INT32, "DT_INT32", "int32_t", "int32"},
      {ge::DT_INT64, "DT_INT64", "int64_t", "int64"},
      {ge::DT_UINT8, "DT_UINT8", "uint8_t", "uint8"},
      {ge::DT_UINT16, "DT_UINT16", "uint16_t", "uint16"},
      {ge::DT_UINT32, "DT_UINT32", "uint32_t", "uint32"},
      {ge::DT_UINT64, "DT_UINT64", "uint64_t", "uint64"},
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

}  // namespace ascsim::op

std::string ge::TypeUtils::DataTypeToSerialString(DataType type) {
  const ascsim::op::TypeNames* names = ascsim::op::FindType(type);
  return std::string(names != nullptr ? names->constant : "UNDEFINED");
}
