// What a hand-written op_api folder asks about types, shapes, views and the chip.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "ascsim/aclnn/objects.h"
#include "tiling/platform/platform_ascendc.h"

namespace op {

inline bool CheckType(DataType type, const std::initializer_list<DataType>& types) {
  return std::find(types.begin(), types.end(), type) != types.end();
}
inline bool IsComplexType(DataType type) {
  return CheckType(type, {ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128});
}
inline bool IsFloatingType(DataType type) {
  return CheckType(type, {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE});
}
inline bool IsIntegralType(DataType type, bool includes_bool = false) {
  return (includes_bool && type == ge::DT_BOOL) ||
         CheckType(type, {ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_UINT8,
                          ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
}
inline size_t TypeSize(DataType type) { return ge::GetSizeByDataType(type); }
constexpr DataType ToOpDataType(aclDataType type) {
  return type == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<DataType>(type);
}
constexpr aclDataType ToAclDataType(DataType type) {
  return type == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(type);
}
// By PyTorch's rules.
DataType PromoteType(DataType first, DataType second);
bool CanCast(DataType from, DataType to);

bool IsPrivateFormat(Format format);
inline Format GetPrimaryFormat(Format format) {
  return static_cast<Format>(ge::GetPrimaryFormat(format));
}

void ToShape(const int64_t* dims, uint64_t rank, Shape& shape);
inline void ToShape(const ShapeVector& dims, Shape& shape) {
  ToShape(dims.data(), dims.size(), shape);
}
ShapeVector ToShapeVector(const Shape& shape);
bool BroadcastInferShape(const Shape& first, const Shape& second, Shape& both);
inline bool CheckBroadcastShape(const Shape& first, const Shape& second) {
  Shape both;
  return BroadcastInferShape(first, second, both);
}

bool IsContiguous(const aclTensor* tensor);
// Whether the view lies within its storage's shape.
bool Validate(const aclTensor* tensor);

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND910_93,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910E,
  ASCEND310,
  ASCEND310P,
  ASCEND310B,
  ASCEND310C,
  ASCEND610LITE,
  KIRINX90,
  KIRIN9030,
  ASCEND350,
  RESERVED_VERSION = 99999,
};

class PlatformInfo {
 public:
  NpuArch GetCurNpuArch() const { return platform_.GetCurNpuArch(); }
  SocVersion GetSocVersion() const {
    return GetCurNpuArch() == NpuArch::DAV_2201 ? SocVersion::ASCEND910B : SocVersion::ASCEND950;
  }
  std::string GetSocLongVersion() const { return aclrtGetSocName(); }
  uint32_t GetCubeCoreNum() const { return platform_.GetCoreNumAic(); }
  uint32_t GetVectorCoreNum() const { return platform_.GetCoreNumAiv(); }
  int32_t GetDeviceId() const { return 0; }
  int64_t GetBlockSize() const { return 32; }

 private:
  platform_ascendc::PlatformAscendC platform_{nullptr};
};

const PlatformInfo& GetCurrentPlatformInfo();

ge::AscendString ToString(DataType type);
ge::AscendString ToString(const std::initializer_list<DataType>& types);
ge::AscendString ToString(Format format);
ge::AscendString ToString(const Shape& shape);
ge::AscendString ToString(const Strides& strides);
ge::AscendString ToString(SocVersion version);

}  // namespace op
