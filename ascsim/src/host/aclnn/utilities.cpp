#include "ascsim/aclnn/utilities.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "graph/utils/type_utils.h"
#include "host/aclnn/elements.h"

namespace op {
namespace {

// A type of a later kind holds any of an earlier one.
enum class Kind : uint8_t { kBool, kInteger, kFloating, kComplex, kOther };

Kind KindOf(DataType type) {
  if (type == ge::DT_BOOL) return Kind::kBool;
  if (IsIntegralType(type)) return Kind::kInteger;
  if (IsFloatingType(type)) return Kind::kFloating;
  return IsComplexType(type) ? Kind::kComplex : Kind::kOther;
}

}  // namespace

DataType PromoteType(DataType first, DataType second) {
  if (first == second) return first;
  const auto rank = [](DataType type) { return std::pair(KindOf(type), TypeSize(type)); };
  if (rank(first) > rank(second)) std::swap(first, second);
  const auto has_no_promotion = [](DataType type) {
    return KindOf(type) == Kind::kOther ||
           CheckType(type, {ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
  };
  if (has_no_promotion(first) || has_no_promotion(second)) return ge::DT_UNDEFINED;
  // Two of one size: int8 and uint8, or the two 16-bit floats.
  if (rank(first) == rank(second)) return IsFloatingType(first) ? ge::DT_FLOAT : ge::DT_INT16;
  if (!IsComplexType(second) || !IsFloatingType(first)) return second;
  if (first == ge::DT_DOUBLE) return ge::DT_COMPLEX128;
  return second == ge::DT_COMPLEX32 && first != ge::DT_FLOAT16 ? ge::DT_COMPLEX64 : second;
}

bool CanCast(DataType from, DataType to) {
  return KindOf(from) <= KindOf(to) || KindOf(from) == Kind::kOther;
}

bool IsPrivateFormat(Format format) {
#define IS_THIS_AND_PRIVATE(name, code, is_plain) || (format == ge::name && !(is_plain))
  return false ASCSIM_FORMATS(IS_THIS_AND_PRIVATE);
#undef IS_THIS_AND_PRIVATE
}

void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides.assign(shape.GetDimNum(), 1);
  for (size_t axis = strides.size(); axis > 1; --axis) {
    strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  }
}

void ToShape(const int64_t* dims, uint64_t rank, Shape& shape) {
  shape.SetScalar();
  for (uint64_t axis = 0; axis < rank; ++axis) shape.AppendDim(dims[axis]);
}

ShapeVector ToShapeVector(const Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }

bool BroadcastInferShape(const Shape& first, const Shape& second, Shape& both) {
  const bool first_is_longer = first.GetDimNum() > second.GetDimNum();
  const Shape& shorter = first_is_longer ? second : first;
  Shape result = first_is_longer ? first : second;
  for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
    int64_t& length = result[axis + result.GetDimNum() - shorter.GetDimNum()];
    if (length == 1) length = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != length) return false;
  }
  both = result;
  return true;
}

bool IsContiguous(const aclTensor* tensor) {
  if (tensor == nullptr || tensor->IsEmpty()) return true;
  Strides dense;
  ToContiguousStrides(tensor->GetViewShape(), dense);
  for (size_t axis = 0; axis < dense.size(); ++axis) {
    if (tensor->GetViewShape()[axis] != 1 && tensor->GetViewStrides()[axis] != dense[axis]) {
      return false;
    }
  }
  return true;
}

bool Validate(const aclTensor* tensor) {
  if (tensor->IsEmpty()) return true;
  const auto bytes = [&](int64_t count) {
    return ge::GetSizeInBytes(count, tensor->GetDataType());
  };
  const auto [begin, end] = ascsim::aclnn::ExtentOf(*tensor);
  const int64_t start = bytes(tensor->GetViewOffset());
  return start + begin >= 0 && start + end <= bytes(tensor->GetStorageShape().GetShapeSize());
}

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo platform;
  return platform;
}

ge::AscendString ToString(DataType type) { return ge::TypeUtils::DataTypeToAscendString(type); }

ge::AscendString ToString(const std::initializer_list<DataType>& types) {
  std::vector<std::string> names;
  for (const DataType type : types) names.emplace_back(ToString(type).GetString());
  return fmt::format("[{}]", fmt::join(names, ", ")).c_str();
}

ge::AscendString ToString(Format format) { return ge::TypeUtils::FormatToAscendString(format); }

ge::AscendString ToString(const Strides& strides) {
  return fmt::format("[{}]", fmt::join(strides, ", ")).c_str();
}

ge::AscendString ToString(const Shape& shape) { return ToString(ToShapeVector(shape)); }

ge::AscendString ToString(SocVersion version) {
  if (version == SocVersion::ASCEND910B) return "Ascend910B";
  return version == SocVersion::ASCEND950 ? "Ascend950" : "a chip that is not modelled";
}

}  // namespace op
