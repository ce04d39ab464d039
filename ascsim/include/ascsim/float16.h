// Ascend C's 16-bit floating-point scalars. Arithmetic between two of them rounds to nearest, ties
// to even, after every step.
#pragma once

#include <cstdint>
#include <type_traits>

namespace ascsim {

template <int kExponentBits>
class Float16 {
  static constexpr int kFractionBits = 15 - kExponentBits;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr uint32_t kInfinity = ((1U << kExponentBits) - 1) << kFractionBits;

 public:
  Float16() = default;
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
  constexpr Float16(T value) : bits_(Narrow(static_cast<double>(value))) {}
  template <int kOtherBits>
  constexpr explicit Float16(Float16<kOtherBits> other) : Float16(static_cast<float>(other)) {}

  static constexpr Float16 FromBits(uint16_t bits) {
    Float16 value{};
    value.bits_ = bits;
    return value;
  }
  constexpr uint16_t bits() const { return bits_; }

  constexpr operator float() const {
    const uint32_t sign = static_cast<uint32_t>(bits_ & 0x8000U) << 16;
    const uint32_t magnitude = bits_ & 0x7FFFU;
    const uint32_t aligned = sign | magnitude << (23 - kFractionBits);
    if constexpr (kExponentBits == 8) {
      return __builtin_bit_cast(float, aligned);
    } else {
      if (magnitude >= kInfinity) return __builtin_bit_cast(float, aligned | 0x7F800000U);
      return __builtin_bit_cast(float, aligned) * 0x1p112F;  // Moves the bias from 15 to 127.
    }
  }

  constexpr Float16 operator-() const { return FromBits(bits_ ^ 0x8000U); }

// Templates, so that an operand of another type picks the built-in operator without ambiguity.
#define ASCSIM_FLOAT16_OPERATOR(op)                                         \
  template <class T, std::enable_if_t<std::is_same_v<T, Float16>, int> = 0> \
  friend constexpr Float16 operator op(T a, T b) {                          \
    return static_cast<float>(a) op static_cast<float>(b);                  \
  }                                                                         \
  constexpr Float16& operator op##=(float other) {                          \
    return *this = static_cast<float>(*this) op other;                      \
  }
  ASCSIM_FLOAT16_OPERATOR(+)
  ASCSIM_FLOAT16_OPERATOR(-)
  ASCSIM_FLOAT16_OPERATOR(*)
  ASCSIM_FLOAT16_OPERATOR(/)
#undef ASCSIM_FLOAT16_OPERATOR

 private:
  static constexpr uint16_t Narrow(double value) {
    const auto wide = __builtin_bit_cast(uint64_t, value);
    const auto sign = static_cast<uint16_t>(wide >> 48 & 0x8000U);
    if (__builtin_isnan(value)) return sign | 0x7FFFU;
    const int exponent = static_cast<int>(wide >> 52 & 0x7FFU) - 1023 + kBias;
    if (exponent < -kFractionBits) return sign;
    if (exponent > 2 * kBias) return sign | kInfinity;
    const uint64_t significand = (wide & ((1ULL << 52) - 1)) | 1ULL << 52;
    const int dropped = 52 - kFractionBits + (exponent < 1 ? 1 - exponent : 0);
    const uint64_t just_below_half = (1ULL << (dropped - 1)) - 1;
    const uint64_t kept = (significand + just_below_half + (significand >> dropped & 1)) >> dropped;
    // The leading one, or a carry out of the fraction, adds itself to the exponent field.
    return sign |
           (kept + (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << kFractionBits));
  }

  uint16_t bits_;
};

}  // namespace ascsim

using half = ascsim::Float16<5>;
using bfloat16_t = ascsim::Float16<8>;
