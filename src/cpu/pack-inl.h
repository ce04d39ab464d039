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

#include <cstddef>
#include <cstdint>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Vector = hn::Vec<FloatTag>;

inline constexpr bool kHasFma = HWY_NATIVE_FMA;
inline constexpr int kLanes = hn::MaxLanes(FloatTag());

// a * b * c through double, so that no partial product overflows or underflows.
HWY_INLINE Vector WideProduct(Vector a, Vector b, Vector c) {
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
  float lanes[3][kLanes];
  hn::StoreU(a, FloatTag(), lanes[0]);
  hn::StoreU(b, FloatTag(), lanes[1]);
  hn::StoreU(c, FloatTag(), lanes[2]);
  for (int i = 0; i < kLanes; ++i) lanes[0][i] = double{lanes[0][i]} * lanes[1][i] * lanes[2][i];
  return hn::LoadU(FloatTag(), lanes[0]);
#else
  const hn::Half<FloatTag> half;
  const hn::Repartition<double, FloatTag> wide;
  const auto lower = hn::PromoteTo(wide, hn::LowerHalf(half, a)) *
                     hn::PromoteTo(wide, hn::LowerHalf(half, b)) *
                     hn::PromoteTo(wide, hn::LowerHalf(half, c));
  const auto upper = hn::PromoteTo(wide, hn::UpperHalf(half, a)) *
                     hn::PromoteTo(wide, hn::UpperHalf(half, b)) *
                     hn::PromoteTo(wide, hn::UpperHalf(half, c));
  return hn::Combine(FloatTag(), hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
#endif
}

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

template <int kVectors>
struct Pack {
  static constexpr int kSize = kVectors * kLanes;

  Vector v[kVectors];

  Pack() = default;
  HWY_INLINE Pack(float value) {
    for (Vector& vector : v) vector = hn::Set(FloatTag(), value);
  }

  static HWY_INLINE Pack Load(const std::byte* from) {
    OGIVE_FOR_EACH_VECTOR(LoadBytes(FloatTag(), from + i * kLanes * sizeof(float)));
  }

  HWY_INLINE void Store(std::byte* to) const {
    for (int i = 0; i < kVectors; ++i)
      StoreBytes(v[i], FloatTag(), to + i * kLanes * sizeof(float));
  }

  HWY_INLINE void Stream(std::byte* to) const {
    for (int i = 0; i < kVectors; ++i) {
      hn::Stream(v[i], FloatTag(), reinterpret_cast<float*>(to) + i * kLanes);
    }
  }

  friend HWY_INLINE Pack operator+(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::Add(a.v[i], b.v[i]));
  }
  friend HWY_INLINE Pack operator-(const Pack& a, const Pack& b) {
    OGIVE_FOR_EACH_VECTOR(hn::Sub(a.v[i], b.v[i]));
  }
  friend HWY_INLINE Pack operator*(const Pack& a, const Pack& b) {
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

  // a * b, for factors or results that may be subnormal. AMD's processors stall on those in a
  // multiplication, and not in a fused multiply-add.
  friend HWY_INLINE Pack TinyProduct(const Pack& a, const Pack& b) {
    if constexpr (!kHasFma || !HWY_ARCH_X86) return a * b;
    return MulAdd(a, b, -0.0f);
  }

  friend HWY_INLINE Pack Abs(const Pack& x) { OGIVE_FOR_EACH_VECTOR(hn::Abs(x.v[i])); }

  // `value`, negated where x has its sign bit set.
  friend HWY_INLINE Pack TimesSignOf(const Pack& value, const Pack& x) {
    OGIVE_FOR_EACH_VECTOR(hn::Xor(value.v[i], hn::And(x.v[i], hn::SignBit(FloatTag()))));
  }

  // x where its sign bit is clear, and -0 elsewhere. As an integer operation it leaves the
  // multipliers free.
  friend HWY_INLINE Pack PositivePart(const Pack& x) {
    const auto minus_zero = hn::Set(BitsTag(), 0x80000000u);
    OGIVE_FOR_EACH_VECTOR(
        hn::BitCast(FloatTag(), hn::Min(hn::BitCast(BitsTag(), x.v[i]), minus_zero)));
  }

  // Moves the low nine bits into the sign and exponent fields.
  friend HWY_INLINE Pack LowBitsAsExponent(const Pack& x) {
    OGIVE_FOR_EACH_VECTOR(
        hn::BitCast(FloatTag(), hn::ShiftLeft<23>(hn::BitCast(BitsTag(), x.v[i]))));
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

  // min(a, limit), keeping NaN. Only x86's minimum does that, by returning its second operand.
  friend HWY_INLINE Pack AtMost(const Pack& a, const Pack& limit) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    OGIVE_FOR_EACH_VECTOR(hn::Min(limit.v[i], a.v[i]));
#else
    return IfAbove(a, limit, limit, a);
#endif
  }

  friend HWY_INLINE Pack WideProduct(const Pack& a, const Pack& b, const Pack& c) {
    OGIVE_FOR_EACH_VECTOR(WideProduct(a.v[i], b.v[i], c.v[i]));
  }
};

#undef OGIVE_FOR_EACH_VECTOR

// A short chain is quickest in two vectors, which leaves x86's 16 registers room for its constants.
// A long one needs four to hide its latency. NEON has 32 registers, and up to four pipes to fill.
using SmallPack = Pack<kLanes == 1 ? 1 : HWY_ARCH_ARM_A64 ? 4 : 2>;
using LargePack = std::conditional_t<kHasFma && kLanes <= 8, Pack<4>, SmallPack>;

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
