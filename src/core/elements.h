// Scalar conversions between double and the four types, for code off the hot path.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ogive/view.hpp"

namespace ogive {

inline float BFloat16ToFloat(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

inline float Float16ToFloat(uint16_t bits) {
  const uint32_t sign = uint32_t{bits & 0x8000u} << 16;
  const uint32_t rest = bits & 0x7fffu;
  if (rest >= 0x7c00) return std::bit_cast<float>(sign | 0x7f800000 | rest << 13);
  const uint32_t magnitude = rest < 0x400
                                 ? std::bit_cast<uint32_t>(static_cast<float>(rest) * 0x1p-24f)
                                 : (rest << 13) + ((127 - 15) << 23);
  return std::bit_cast<float>(sign | magnitude);
}

// Rounds once, to nearest even, to a 16-bit format with kFraction stored fraction bits.
template <int kFraction>
uint16_t RoundTo16Bits(double value) {
  constexpr int kBias = (1 << (14 - kFraction)) - 1;
  constexpr uint64_t kInfinity = uint64_t{2 * kBias + 1} << kFraction;
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint64_t sign = bits >> 63 << 15;
  if (std::isnan(value)) return sign | kInfinity | 1 << (kFraction - 1);
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023 + kBias;
  const int dropped = 52 - kFraction + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > 54) return sign;
  const uint64_t significand = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
  const uint64_t just_under_half = (uint64_t{1} << (dropped - 1)) - 1;
  const uint64_t kept = (significand + just_under_half + (significand >> dropped & 1)) >> dropped;
  // The leading 1 of `kept` completes the exponent field, and a carry out of it raises it.
  const uint64_t magnitude =
      kept + (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << kFraction);
  return sign | (magnitude < kInfinity ? magnitude : kInfinity);
}

inline uint16_t ToFloat16(double value) { return RoundTo16Bits<10>(value); }
inline uint16_t ToBFloat16(double value) { return RoundTo16Bits<7>(value); }

// Element `index` of a dense array at any alignment.
inline double LoadElement(DType dtype, const void* data, int64_t index) {
  const auto load = [&](auto value) {
    std::memcpy(&value, static_cast<const std::byte*>(data) + index * sizeof value, sizeof value);
    return value;
  };
  if (dtype == DType::kFloat32) return load(float{});
  if (dtype == DType::kFloat64) return load(double{});
  const uint16_t bits = load(uint16_t{});
  return dtype == DType::kFloat16 ? Float16ToFloat(bits) : BFloat16ToFloat(bits);
}

inline void StoreElement(DType dtype, void* data, int64_t index, double value) {
  const auto store = [&](auto rounded) {
    std::memcpy(static_cast<std::byte*>(data) + index * sizeof rounded, &rounded, sizeof rounded);
  };
  if (dtype == DType::kFloat32) return store(static_cast<float>(value));
  if (dtype == DType::kFloat64) return store(value);
  store(dtype == DType::kFloat16 ? ToFloat16(value) : ToBFloat16(value));
}

}  // namespace ogive
