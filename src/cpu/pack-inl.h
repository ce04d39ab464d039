// Pack: several SIMD vectors that move through a formula together, with the arithmetic of one.
//
// A formula is a long chain in which each step waits four cycles for the last. Issuing every step
// for several vectors at once fills those gaps, and the formula still reads as if it were scalar.

// Highway includes this file once for each instruction set, and flips this toggle in between.
#if defined(OGIVE_CPU_PACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_PACK_INL_H
#undef OGIVE_CPU_PACK_INL_H
#else
#define OGIVE_CPU_PACK_INL_H
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "cpu/float_mode.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using TagOf = hn::CappedTag<T, 64 / sizeof(T)>;
using FloatTag = TagOf<float>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Vector = hn::Vec<FloatTag>;

inline constexpr bool kHasFma = HWY_NATIVE_FMA && HWY_HAVE_FLOAT64;
inline constexpr int kLanes = hn::MaxLanes(FloatTag());

// Whether minimum and maximum are x86's, which give their second operand if either is NaN.
inline constexpr bool kIsX86 = HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;

// Loads and stores that are defined at any address, not only at multiples of the lane's size.
template <class Tag>
HWY_INLINE hn::Vec<Tag> LoadBytes(Tag tag, const std::byte* from) {
#if HWY_TARGET == HWY_SCALAR
  hn::TFromD<Tag> lane;
  hwy::CopyBytes<sizeof lane>(from, &lane);
  return hn::Set(tag, lane);
#else
  const hn::Repartition<uint8_t, Tag> bytes;
  return hn::BitCast(tag, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(from)));
#endif
}

template <class Tag>
HWY_INLINE void StoreBytes(hn::Vec<Tag> vector, Tag /*tag*/, std::byte* to) {
#if HWY_TARGET == HWY_SCALAR
  const auto lane = hn::GetLane(vector);
  hwy::CopyBytes<sizeof lane>(&lane, to);
#else
  const hn::Repartition<uint8_t, Tag> bytes;
  hn::StoreU(hn::BitCast(bytes, vector), bytes, reinterpret_cast<uint8_t*>(to));
#endif
}

#define OGIVE_FOR_EACH_VECTOR(expression)                      \
  Pack result;                                                 \
  for (int i = 0; i < kVectors; ++i) result.v[i] = expression; \
  return result

template <class T, int kVectors, Subnormals kMode>
struct Pack {
  using Lane = T;
  using Tag = TagOf<T>;
  using Unsigned = hn::RebindToUnsigned<Tag>;
  using Signed = hn::RebindToSigned<Tag>;
  using Word = hn::TFromD<Unsigned>;

  static constexpr bool kFlushes = kMode == Subnormals::kFlushed;
  static constexpr int kVectorBytes = hn::MaxLanes(Tag()) * sizeof(T);
  static constexpr int kBytes = kVectors * kVectorBytes;
  static constexpr int kSize = kBytes / sizeof(T);
  static constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  static constexpr Word kSignBit = ~(~Word{0} >> 1);

  hn::Vec<Tag> v[kVectors];

  Pack() = default;
  HWY_INLINE Pack(T value) {
    for (auto& vector : v) vector = hn::Set(Tag(), value);
  }

  static HWY_INLINE Pack Load(const std::byte* from) {
    OGIVE_FOR_EACH_VECTOR(LoadBytes(Tag(), from + i * kVectorBytes));
  }

  HWY_INLINE void Store(std::byte* to) const {
    for (int i = 0; i < kVectors; ++i) StoreBytes(v[i], Tag(), to + i * kVectorBytes);
  }

  HWY_INLINE void Stream(std::byte* to) const {
    for (int i = 0; i < kVectors; ++i) {
      hn::Stream(v[i], Tag(), reinterpret_cast<T*>(to + i * kVectorBytes));
    }
  }

  HWY_INLINE hn::Vec<Unsigned> bits(int i) const { return hn::BitCast(Unsigned(), v[i]); }

  friend HWY_INLINE Pack operator+(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::Add(a.v[i], b.v[i]));
  }
  friend HWY_INLINE Pack operator-(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::Sub(a.v[i], b.v[i]));
  }
  // AMD's processors stall on a subnormal in a multiplication, and not in a fused multiply-add.
  friend HWY_INLINE Pack operator*(const Pack& a, const Pack& b) {
    if constexpr (kIsX86 && !kFlushes) return MulAdd(a, b, -0.0f);
    OGIVE_FOR_EACH_VECTOR(hn::Mul(a.v[i], b.v[i]));
  }
  friend HWY_INLINE Pack operator/(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::Div(a.v[i], b.v[i]));
  }

  // a * b + c
  friend HWY_INLINE Pack MulAdd(const Pack& a, const Pack& b, const Pack& c) {
    OGIVE_FOR_EACH_VECTOR(hn::MulAdd(a.v[i], b.v[i], c.v[i]));
  }

  // c - a * b
  friend HWY_INLINE Pack NegMulAdd(const Pack& a, const Pack& b, const Pack& c) {
    OGIVE_FOR_EACH_VECTOR(hn::NegMulAdd(a.v[i], b.v[i], c.v[i]));
  }

  friend HWY_INLINE Pack Abs(const Pack& x) { OGIVE_FOR_EACH_VECTOR(hn::Abs(x.v[i])); }

  // `value`, negated where x has its sign bit set.
  friend HWY_INLINE Pack TimesSignOf(const Pack& value, const Pack& x) {
    OGIVE_FOR_EACH_VECTOR(hn::Xor(value.v[i], hn::And(x.v[i], hn::SignBit(Tag()))));
  }

  // x where it is positive, and -0 where it is negative. A NaN is kept on AVX-512, and may be lost
  // elsewhere.
  friend HWY_INLINE Pack PositivePart(const Pack& x) {
    if constexpr (sizeof(T) == 8 || HWY_TARGET <= HWY_AVX3) {
      OGIVE_FOR_EACH_VECTOR(hn::Max(hn::SignBit(Tag()), x.v[i]));
    } else {  // As an integer operation it leaves the multipliers free.
      OGIVE_FOR_EACH_VECTOR(hn::BitCast(Tag(), hn::Min(x.bits(i), hn::Set(Unsigned(), kSignBit))));
    }
  }

  // min(a, limit), keeping NaN.
  friend HWY_INLINE Pack AtMost(const Pack& a, const Pack& limit) {
    if constexpr (kIsX86) {
      OGIVE_FOR_EACH_VECTOR(hn::Min(limit.v[i], a.v[i]));
    } else {
      return IfAbove(a, limit, limit, a);
    }
  }

  // max(a, b), of numbers.
  friend HWY_INLINE Pack AtLeast(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::Max(a.v[i], b.v[i]));
  }

  // min(abs(x), limit), for formulas that also use PositivePart: one of the two keeps a NaN.
  friend HWY_INLINE Pack MagnitudeUpTo(const Pack& x, const Pack& limit) {
#if HWY_TARGET <= HWY_AVX3
    constexpr int kLesserMagnitude = 0b1010;
    if constexpr (sizeof(T) == 8) {
      OGIVE_FOR_EACH_VECTOR({_mm512_range_pd(x.v[i].raw, limit.v[i].raw, kLesserMagnitude)});
    } else {
      OGIVE_FOR_EACH_VECTOR({_mm512_range_ps(x.v[i].raw, limit.v[i].raw, kLesserMagnitude)});
    }
#else
    return AtMost(Abs(x), limit);
#endif
  }

  // a > limit ? above : otherwise
  friend HWY_INLINE Pack IfAbove(const Pack& a, const Pack& limit, const Pack& above,
                                 const Pack& otherwise) {
    OGIVE_FOR_EACH_VECTOR(hn::IfThenElse(hn::Gt(a.v[i], limit.v[i]), above.v[i], otherwise.v[i]));
  }

  // a > limit ? 0 : otherwise
  friend HWY_INLINE Pack ZeroIfAbove(const Pack& a, const Pack& limit, const Pack& otherwise) {
    OGIVE_FOR_EACH_VECTOR(hn::IfThenZeroElse(hn::Gt(a.v[i], limit.v[i]), otherwise.v[i]));
  }

  // y, with `magnitude` in place of a zero's.
  friend HWY_INLINE Pack FillZeros(const Pack& y, const Pack& magnitude) {
    OGIVE_FOR_EACH_VECTOR(
        hn::Or(y.v[i], hn::IfThenElseZero(hn::Eq(y.v[i], hn::Zero(Tag())), magnitude.v[i])));
  }

  // May also be true for a NaN. On AVX-512, masks are joined at no cost by And, but not by Or.
  friend HWY_INLINE bool AnyZero(const Pack& x) {
    auto none = hn::Ne(x.v[0], hn::Zero(Tag()));
    for (int i = 1; i < kVectors; ++i) none = hn::And(none, hn::Ne(x.v[i], hn::Zero(Tag())));
    return !hn::AllTrue(Tag(), none);
  }

  friend HWY_INLINE bool AnyNan(const Pack& x) {
    auto none = hn::Eq(x.v[0], x.v[0]);
    for (int i = 1; i < kVectors; ++i) none = hn::And(none, hn::Eq(x.v[i], x.v[i]));
    return !hn::AllTrue(Tag(), none);
  }

  friend HWY_INLINE bool AnyBelow(const Pack& x, const Pack& limit) {
    auto any = hn::Lt(x.v[0], limit.v[0]);
    for (int i = 1; i < kVectors; ++i) any = hn::Or(any, hn::Lt(x.v[i], limit.v[i]));
    return !hn::AllFalse(Tag(), any);
  }

  // The rest work on the bits as integers, so they see subnormals whatever the floating-point mode.

  struct Mask {
    hn::Mask<Tag> m[kVectors];

    friend HWY_INLINE bool Any(const Mask& mask) {
#if HWY_TARGET <= HWY_AVX3
      if constexpr (kVectors == 2 && sizeof(T) == 4) {
        return _kortestz_mask16_u8(mask.m[0].raw, mask.m[1].raw) == 0;
      }
#endif
      auto any = mask.m[0];
      for (int i = 1; i < kVectors; ++i) any = hn::Or(any, mask.m[i]);
      return !hn::AllFalse(Tag(), any);
    }
  };

  // Where this product is zero, or with kOrNan a NaN, though `value` is normal or infinite and
  // `factor` has a bit of magnitude.
  template <bool kOrNan>
  HWY_INLINE Mask LostInFlush(const Pack& value, const Pack& factor) const {
    const auto zero = hn::Zero(Tag());
    const auto magnitude = hn::Set(Unsigned(), ~kSignBit);
    Mask lost;
    for (int i = 0; i < kVectors; ++i) {
#if HWY_TARGET <= HWY_AVX3
      constexpr int kEqual = kOrNan ? _CMP_EQ_UQ : _CMP_EQ_OQ;
      if constexpr (sizeof(T) == 8) {
        auto mask = _mm512_test_epi64_mask(factor.bits(i).raw, magnitude.raw);
        mask = _mm512_mask_cmp_pd_mask(mask, value.v[i].raw, zero.raw, _CMP_NEQ_OQ);
        lost.m[i] = {_mm512_mask_cmp_pd_mask(mask, v[i].raw, zero.raw, kEqual)};
      } else {
        auto mask = _mm512_test_epi32_mask(factor.bits(i).raw, magnitude.raw);
        mask = _mm512_mask_cmp_ps_mask(mask, value.v[i].raw, zero.raw, _CMP_NEQ_OQ);
        lost.m[i] = {_mm512_mask_cmp_ps_mask(mask, v[i].raw, zero.raw, kEqual)};
      }
#else
      const auto is_empty = hn::Eq(hn::And(factor.bits(i), magnitude), hn::Zero(Unsigned()));
      const auto should_remain =
          hn::AndNot(hn::RebindMask(Tag(), is_empty), hn::Ne(value.v[i], zero));
      lost.m[i] = kOrNan ? hn::AndNot(hn::Gt(hn::Abs(v[i]), zero), should_remain)
                         : hn::And(hn::Eq(v[i], zero), should_remain);
#endif
    }
    return lost;
  }

  // a, with the bits of b added in the mask's lanes.
  friend HWY_INLINE Pack OrBits(const Mask& mask, const Pack& a, const Pack& b) {
#if HWY_TARGET <= HWY_AVX3
    OGIVE_FOR_EACH_VECTOR(hn::IfThenElse(mask.m[i], hn::Or(a.v[i], b.v[i]), a.v[i]));
#else
    OGIVE_FOR_EACH_VECTOR(hn::Or(a.v[i], hn::IfThenElseZero(mask.m[i], b.v[i])));
#endif
  }

  // Whether 0 < abs(x) < limit in any lane.
  friend HWY_INLINE bool AnyTiny(const Pack& x, T limit) {
    // Doubling drops the sign. The offset makes zero the largest signed integer, and keeps the
    // order of all else.
    const auto rank = [](hn::Vec<Unsigned> word) HWY_ATTR {
      return hn::BitCast(Signed(), word + word + hn::Set(Unsigned(), kSignBit - 1));
    };
    const auto bound = rank(hn::Set(Unsigned(), std::bit_cast<Word>(limit)));
    if constexpr (sizeof(T) == 4 || HWY_TARGET <= HWY_AVX3) {
      auto least = rank(x.bits(0));
      for (int i = 1; i < kVectors; ++i) least = hn::Min(least, rank(x.bits(i)));
      return !hn::AllFalse(Signed(), hn::Lt(least, bound));
    } else {
      auto any = hn::Lt(rank(x.bits(0)), bound);
      for (int i = 1; i < kVectors; ++i) any = hn::Or(any, hn::Lt(rank(x.bits(i)), bound));
      return !hn::AllFalse(Signed(), any);
    }
  }

  friend HWY_INLINE Pack AddBits(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::BitCast(Tag(), a.bits(i) + b.bits(i)));
  }

  friend HWY_INLINE Pack SubtractBits(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::BitCast(Tag(), a.bits(i) - b.bits(i)));
  }

  friend HWY_INLINE Pack HalveBits(const Pack& x) {
    OGIVE_FOR_EACH_VECTOR(hn::BitCast(Tag(), hn::ShiftRight<1>(x.bits(i))));
  }

  // Moves the lowest bits into the sign and exponent fields.
  friend HWY_INLINE Pack LowBitsAsExponent(const Pack& x) {
    OGIVE_FOR_EACH_VECTOR(hn::BitCast(Tag(), hn::ShiftLeft<kFractionBits>(x.bits(i))));
  }

#if HWY_TARGET <= HWY_AVX3
  // The exponent and the first kBits of the fraction, as an integer.
  template <int kBits>
  HWY_INLINE Pack LeadingBits() const {
    OGIVE_FOR_EACH_VECTOR(hn::BitCast(Tag(), hn::ShiftRight<kFractionBits - kBits>(bits(i))));
  }

  static constexpr int kTableSize = 2 * kVectorBytes / sizeof(T);

  // table[the bits of `index`, modulo kTableSize]
  friend HWY_INLINE Pack LookUp(const T* table, const Pack& index) {
    const auto low = hn::LoadU(Tag(), table).raw;
    const auto high = hn::LoadU(Tag(), table + kTableSize / 2).raw;
    if constexpr (sizeof(T) == 8) {
      OGIVE_FOR_EACH_VECTOR({_mm512_permutex2var_pd(low, index.bits(i).raw, high)});
    } else {
      OGIVE_FOR_EACH_VECTOR({_mm512_permutex2var_ps(low, index.bits(i).raw, high)});
    }
  }
#endif
};

#undef OGIVE_FOR_EACH_VECTOR

// A short chain is quickest in two vectors, which leaves AVX2's 16 registers room for its
// constants. A long one needs four to hide its latency. NEON has 32 registers, and up to four pipes
// to fill.
inline constexpr int kFewVectors = kLanes == 1 ? 1 : HWY_ARCH_ARM_A64 ? 4 : 2;
inline constexpr int kManyVectors = kHasFma && kLanes <= 8 ? 4 : kFewVectors;

template <Subnormals kMode, class T = float>
using SmallPack = Pack<T, kFewVectors, kMode>;
template <Subnormals kMode, class T = float>
using LargePack = Pack<T, kManyVectors, kMode>;
// For formulas that are piecewise on AVX-512. Elsewhere they divide, and four vectors would spill.
template <Subnormals kMode, class T = float>
using PiecewisePack = Pack<T, HWY_TARGET <= HWY_AVX3 ? 4 : kFewVectors, kMode>;

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
