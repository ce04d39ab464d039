// The scalar unit's bit counts and control bits, and the limits of the element types.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/membase/elementwise.h"
#include "ascsim/membase/system.h"

namespace AscendC {

template <int kBit>
constexpr int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(kBit == 1 ? value : ~value);
}
// Of the lowest such bit, or -1.
template <int kBit>
constexpr int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<int64_t>(kBit == 1 ? value : ~value)) - 1;
}
constexpr int64_t CountLeadingZero(uint64_t value) {
  return value == 0 ? 64 : __builtin_clzll(value);
}
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <int kBit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<kBit>(value);
}
template <int kBit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<kBit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

template <class T>
uint64_t GetScalarBitcodeValue(T value) {
  return ascsim::BitsOf(value);
}

// To the vendor's default, in which 16-bit results saturate.
template <int8_t kFirst, int8_t kLast>
void ResetCtrlSpr(ASCSIM_WHERE) {
  SetCtrlSpr<kFirst, kLast>(0x1000000000000008 >> kFirst, where);
}

template <class T>
struct NumericLimits {
 private:
  using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  static constexpr uint64_t kSign = 1ULL << (8 * sizeof(T) - 1);
  static constexpr uint64_t kLeastNormal = 1ULL << (sizeof(T) == 4            ? 23
                                                    : std::is_same_v<T, half> ? 10
                                                                              : 7);
  static constexpr uint64_t kInfinity = kSign - kLeastNormal;

  static constexpr T Either(uint64_t of_integer, uint64_t of_floating) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(of_integer);
    } else {
      return __builtin_bit_cast(T, static_cast<Bits>(of_floating));
    }
  }

 public:
#define ASCSIM_LIMIT(Name, of_integer, of_floating)                           \
  static constexpr T Name() { return Either(of_integer, of_floating); }       \
  static void Name(const LocalTensor<T>& dst, uint32_t count, ASCSIM_WHERE) { \
    Duplicate(dst, Name(), static_cast<int32_t>(count), where);               \
  }
  ASCSIM_LIMIT(Max, std::is_signed_v<T> ? kSign - 1 : ~0ULL, kInfinity - 1)
  ASCSIM_LIMIT(Lowest, std::is_signed_v<T> ? kSign : 0, kSign | (kInfinity - 1))
  ASCSIM_LIMIT(Min, std::is_signed_v<T> ? kSign : 0, kLeastNormal)
  ASCSIM_LIMIT(DeNormMin, 0, 1)
  ASCSIM_LIMIT(Infinity, 0, kInfinity)
  ASCSIM_LIMIT(NegativeInfinity, 0, kSign | kInfinity)
  ASCSIM_LIMIT(QuietNaN, 0, kInfinity | kLeastNormal >> 1)
  ASCSIM_LIMIT(SignalingNaN, 0, kInfinity | kLeastNormal >> 2)
#undef ASCSIM_LIMIT
};

}  // namespace AscendC
