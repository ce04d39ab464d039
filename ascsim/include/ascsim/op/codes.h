// Type and format codes of the graph engine, with the values that they have in the toolkit.
#pragma once

#include <cstdint>

// clang-format off
// Each row gives a type's name, code and size in bits, which is zero where it has none.
#define ASCSIM_DATA_TYPES(ROW) \
  ROW(DT_FLOAT, 0, 32) ROW(DT_FLOAT16, 1, 16) ROW(DT_INT8, 2, 8) ROW(DT_INT32, 3, 32) \
  ROW(DT_UINT8, 4, 8) ROW(DT_INT16, 6, 16) ROW(DT_UINT16, 7, 16) ROW( DT_UINT32, 8, 32) \
  ROW(DT_INT64, 9, 64) ROW(DT_UINT64, 10, 64) ROW(DT_DOUBLE, 11, 64) ROW(DT_BOOL, 12, 8) \
  ROW(DT_STRING, 13, 0) ROW(DT_DUAL_SUB_INT8, 14, 8) ROW(DT_DUAL_SUB_UINT8, 15, 8) \
  ROW(DT_COMPLEX64, 16, 64) ROW(DT_COMPLEX128, 17, 128) ROW( DT_QINT8, 18, 8) \
  ROW(DT_QINT16, 19, 16) ROW(DT_QINT32, 20, 32) ROW(DT_QUINT8, 21, 8) ROW(DT_QUINT16, 22, 16) \
  ROW(DT_RESOURCE, 23, 64) ROW(DT_STRING_REF, 24, 0) ROW(DT_DUAL, 25, 40) ROW(DT_VARIANT, 26, 64) \
  ROW(DT_BF16, 27, 16) ROW(DT_UNDEFINED, 28, 0) ROW(DT_INT4, 29, 4) ROW(DT_UINT1, 30, 1) \
  ROW(DT_INT2, 31, 2) ROW(DT_UINT2, 32, 2) ROW(DT_COMPLEX32, 33, 32) ROW(DT_HIFLOAT8, 34, 8) \
  ROW(DT_FLOAT8_E5M2, 35, 8) ROW(DT_FLOAT8_E4M3FN, 36, 8) ROW(DT_FLOAT8_E8M0, 37, 8) \
  ROW(DT_FLOAT6_E3M2, 38, 6) ROW(DT_FLOAT6_E2M3, 39, 6) ROW(DT_FLOAT4_E2M1, 40, 4) \
  ROW(DT_FLOAT4_E1M2, 41, 4) ROW(DT_HIFLOAT4, 42, 4) ROW(DT_MAX, 43, 0)

// Each row gives a format's name and code, and whether its tensors are stored as their shape reads.
#define ASCSIM_FORMATS(ROW) \
  ROW(FORMAT_NCHW, 0, true) ROW(FORMAT_NHWC, 1, true) ROW(FORMAT_ND, 2, true) \
  ROW(FORMAT_NC1HWC0, 3, false) ROW(FORMAT_FRACTAL_Z, 4, false) ROW(FORMAT_NHWC1C0, 6, false) \
  ROW(FORMAT_NC1HWC0_C04, 12, false) ROW(FORMAT_FRACTAL_Z_C04, 13, false) \
  ROW(FORMAT_CHWN, 14, true) ROW(FORMAT_HWCN, 16, true) ROW(FORMAT_C1HWNCoC0, 25, false) \
  ROW(FORMAT_NDHWC, 27, true) ROW(FORMAT_FRACTAL_ZZ, 28, false) ROW(FORMAT_FRACTAL_NZ, 29, false) \
  ROW(FORMAT_NCDHW, 30, true) ROW(FORMAT_DHWCN, 31, true) ROW(FORMAT_NDC1HWC0, 32, false) \
  ROW(FORMAT_FRACTAL_Z_3D, 33, false) ROW(FORMAT_CN, 34, true) ROW( FORMAT_NC, 35, true) \
  ROW(FORMAT_DHWNC, 36, true) ROW(FORMAT_RESERVED, 40, false) ROW(FORMAT_ALL, 41, false) \
  ROW( FORMAT_NULL, 42, false) ROW(FORMAT_ND_RNN_BIAS, 43, false) \
  ROW(FORMAT_FRACTAL_ZN_RNN, 44, false) ROW(FORMAT_NCL, 47, true) \
  ROW(FORMAT_FRACTAL_NZ_C0_16, 50, false) ROW(FORMAT_FRACTAL_NZ_C0_32, 51, false) \
  ROW(FORMAT_FRACTAL_NZ_C0_2, 52, false) ROW(FORMAT_FRACTAL_NZ_C0_4, 53, false) \
  ROW(FORMAT_FRACTAL_NZ_C0_8, 54, false) ROW(FORMAT_END, 55, false) ROW(FORMAT_MAX, 255, false)
// clang-format on

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
constexpr int32_t kDataTypeSizeBitOffset = 1000;

#define ASCSIM_ENUMERATOR(name, code, ...) name = (code),
enum DataType { ASCSIM_DATA_TYPES(ASCSIM_ENUMERATOR) };
enum Format { ASCSIM_FORMATS(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

// In bytes. A type of less than a byte gives kDataTypeSizeBitOffset plus its bits, and one with no
// size gives -1.
constexpr int GetSizeByDataType(DataType type) {
#define ASCSIM_SIZE(name, code, bits) {code, bits},
  constexpr int kBits[][2] = {ASCSIM_DATA_TYPES(ASCSIM_SIZE)};
#undef ASCSIM_SIZE
  for (const auto& [code, bits] : kBits) {
    if (code == type && bits > 0) return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
  }
  return -1;
}

constexpr int64_t GetSizeInBytes(int64_t elements, DataType type) {
  const int size = GetSizeByDataType(type);
  if (elements < 0 || size < 0) return -1;
  if (size < kDataTypeSizeBitOffset) return elements * size;
  return (elements * (size - kDataTypeSizeBitOffset) + 7) / 8;
}

constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
constexpr int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xFFFF; }
constexpr bool HasSubFormat(int32_t format) { return GetSubFormat(format) > 0; }

}  // namespace ge
