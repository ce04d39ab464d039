// Type and format codes of the graph engine.
#pragma once

#include <cstdint>

#include "ascsim/op/code_tables.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr graphStatus GRAPH_NULL_PTR = 50331538;
constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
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

const char* GetFormatName(Format format);  // "ND"

constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
constexpr int32_t GetSubFormat(int32_t format) { return (format >> 8) & 0xFFFF; }
constexpr bool HasSubFormat(int32_t format) { return GetSubFormat(format) > 0; }

}  // namespace ge
