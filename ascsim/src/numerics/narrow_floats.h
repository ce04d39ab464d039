// The values of the floating types of 8 and 4 bits. Float holds each exactly.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace ascsim {

// A sign, an exponent and a fraction, with subnormals and no special values.
inline float DecodeMinifloat(uint32_t code, int exponent_bits, int fraction_bits, int bias) {
  const auto exponent = static_cast<int>(code >> fraction_bits & ((1U << exponent_bits) - 1));
  const uint32_t fraction = code & ((1U << fraction_bits) - 1);
  const float magnitude =
      std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction | 1U << fraction_bits),
                 (exponent == 0 ? 1 : exponent) - bias - fraction_bits);
  return (code >> (exponent_bits + fraction_bits) & 1) != 0 ? -magnitude : magnitude;
}

inline constexpr float kNarrowNan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kNarrowInfinity = std::numeric_limits<float>::infinity();

inline float DecodeE2m1(uint32_t code) { return DecodeMinifloat(code, 2, 1, 1); }
inline float DecodeE1m2(uint32_t code) { return DecodeMinifloat(code, 1, 2, 1); }
inline float DecodeE4m3(uint32_t code) {
  return (code & 0x7F) == 0x7F ? kNarrowNan : DecodeMinifloat(code, 4, 3, 7);
}
inline float DecodeE5m2(uint32_t code) {
  if ((code & 0x7F) == 0x7C) return code == 0x7C ? kNarrowInfinity : -kNarrowInfinity;
  return (code & 0x7F) > 0x7C ? kNarrowNan : DecodeMinifloat(code, 5, 2, 15);
}
inline float DecodeE8m0(uint32_t code) {
  return code == 0xFF ? kNarrowNan : std::ldexp(1.0F, static_cast<int>(code) - 127);
}

// After the sign, a prefix says how many bits the exponent has: 11, 10, 01, 001 and 0001 for four
// down to none. The exponent is a sign and a magnitude whose leading one is implied.
inline float DecodeHifloat8(uint32_t code) {
  const float sign = code >= 0x80 ? -1 : 1;
  const uint32_t body = code & 0x7F;
  if (body == 0) return code == 0 ? 0 : kNarrowNan;
  if (body == 0x6F) return sign * kNarrowInfinity;
  if (body < 8) return std::ldexp(sign, static_cast<int>(body) - 23);
  const int width = body >= 0x20 ? static_cast<int>(body >> 5) + 1 : static_cast<int>(body >> 4);
  const int fraction_bits = width > 2 ? 5 - width : 3;
  int exponent = 0;
  if (width > 0) {
    const uint32_t field = body >> fraction_bits & ((1U << width) - 1);
    const uint32_t top = 1U << (width - 1);
    exponent = static_cast<int>(field | top) * ((field & top) != 0 ? -1 : 1);
  }
  const uint32_t significand = (body & ((1U << fraction_bits) - 1)) | 1U << fraction_bits;
  return std::ldexp(sign * static_cast<float>(significand), exponent - fraction_bits);
}

}  // namespace ascsim
