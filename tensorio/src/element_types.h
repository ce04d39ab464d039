#pragma once

#include <cstddef>
#include <string_view>

#include "tensorio/tensor.h"

namespace tensorio {

// How each format spells a type; empty where it has no spelling.
struct ElementSpelling {
  ElementType type;
  std::size_t size;
  std::string_view name;
  std::string_view npy;
  std::string_view safetensors;
};

// In the order of ElementType.
inline constexpr ElementSpelling kElementTypes[] = {
    {ElementType::kFloat32, 4, "float32", "f4", "F32"},
    {ElementType::kFloat16, 2, "float16", "f2", "F16"},
    {ElementType::kBFloat16, 2, "bfloat16", "", "BF16"},
    {ElementType::kFloat64, 8, "float64", "f8", "F64"},
    {ElementType::kLongDouble, sizeof(long double), "longdouble",
     sizeof(long double) == 16 ? "f16" : "", ""},
    {ElementType::kFloat8E4M3, 1, "float8_e4m3fn", "", "F8_E4M3"},
    {ElementType::kFloat8E5M2, 1, "float8_e5m2", "f1", "F8_E5M2"},
    {ElementType::kFloat8E4M3Fnuz, 1, "float8_e4m3fnuz", "", "F8_E4M3FNUZ"},
    {ElementType::kFloat8E5M2Fnuz, 1, "float8_e5m2fnuz", "", "F8_E5M2FNUZ"},
    {ElementType::kFloat8E8M0, 1, "float8_e8m0fnu", "", "F8_E8M0"},
    {ElementType::kBool, 1, "bool", "b1", "BOOL"},
    {ElementType::kInt8, 1, "int8", "i1", "I8"},
    {ElementType::kInt16, 2, "int16", "i2", "I16"},
    {ElementType::kInt32, 4, "int32", "i4", "I32"},
    {ElementType::kInt64, 8, "int64", "i8", "I64"},
    {ElementType::kUInt8, 1, "uint8", "u1", "U8"},
    {ElementType::kUInt16, 2, "uint16", "u2", "U16"},
    {ElementType::kUInt32, 4, "uint32", "u4", "U32"},
    {ElementType::kUInt64, 8, "uint64", "u8", "U64"},
};

constexpr const ElementSpelling& SpellingOf(ElementType type) {
  return kElementTypes[static_cast<std::size_t>(type)];
}

// Null if no type is spelled so in the given format.
constexpr const ElementSpelling* FindSpelling(std::string_view ElementSpelling::*format,
                                              std::string_view text) {
  for (const ElementSpelling& spelling : kElementTypes) {
    if (!text.empty() && spelling.*format == text) return &spelling;
  }
  return nullptr;
}

}  // namespace tensorio
