#include "worker/tensor_types.h"

#include <stdexcept>

#include "ascsim/operands.h"

namespace ascsim {

std::span<const worker::TensorType> worker::TensorTypes() {
  using enum tensorio::ElementType;
  static constexpr TensorType kTypes[] = {
      {ge::DT_FLOAT, kFloat32, "f32", "float32", 0, true},
      {ge::DT_FLOAT16, kFloat16, "f16", "float16", 1, true},
      {ge::DT_BF16, kBFloat16, "bf16", "bfloat16", 2, true},
      {ge::DT_DOUBLE, kFloat64, "f64", "float64", 12, true},
      {ge::DT_BOOL, kBool, "bool", "bool", 11, false},
      {ge::DT_INT8, kInt8, "i8", "int8", 3, false},
      {ge::DT_INT16, kInt16, "i16", "int16", 4, false},
      {ge::DT_INT32, kInt32, "i32", "int32", 5, false},
      {ge::DT_INT64, kInt64, "i64", "int64", 6, false},
      {ge::DT_UINT8, kUInt8, "u8", "uint8", 7, false},
      {ge::DT_UINT16, kUInt16, "u16", "uint16", 8, false},
      {ge::DT_UINT32, kUInt32, "u32", "uint32", 9, false},
      {ge::DT_UINT64, kUInt64, "u64", "uint64", 10, false},
      {ge::DT_COMPLEX32, kFloat16, "c32", "complex32", 13, true, 2},
      {ge::DT_COMPLEX64, kFloat32, "c64", "complex64", 14, true, 2},
      {ge::DT_COMPLEX128, kFloat64, "c128", "complex128", 15, true, 2},
  };
  return kTypes;
}

const worker::TensorType& worker::TypeOf(ge::DataType code) {
  for (const TensorType& type : TensorTypes()) {
    if (type.code == code) return type;
  }
  throw std::invalid_argument("no tensor file holds this data type");
}

std::vector<op::Tensor*> TensorsOf(std::vector<Operand>& operands) {
  std::vector<op::Tensor*> tensors;
  for (Operand& operand : operands) {
    for (op::Tensor& tensor : operand.tensors) tensors.push_back(&tensor);
  }
  return tensors;
}

std::vector<const op::Tensor*> TensorsOf(const std::vector<Operand>& operands) {
  const std::vector<op::Tensor*> tensors = TensorsOf(const_cast<std::vector<Operand>&>(operands));
  return {tensors.begin(), tensors.end()};
}

int64_t CountOf(const std::vector<int64_t>& shape) {
  return tensorio::TensorInfo{.shape = shape, .name = ""}.count();
}

size_t BytesOf(const op::Tensor& tensor) {
  const worker::TensorType& type = worker::TypeOf(tensor.type);
  return CountOf(tensor.shape) * SizeOf(type.element) * type.parts;
}

}  // namespace ascsim
