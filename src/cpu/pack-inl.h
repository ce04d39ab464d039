// Floats: several SIMD vectors that move through a formula together, with the arithmetic of one.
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

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Vector = hn::Vec<FloatTag>;

inline constexpr bool kHasFma = HWY_NATIVE_FMA;
inline constexpr int kLanes = hn::MaxLanes(FloatTag());
inline constexpr int kVectors = kHasFma ? 4 : kLanes == 1 ? 1 : 2;
inline constexpr int kStep = kLanes * kVectors;

struct Floats {
  Floats() = default;
  HWY_INLINE Floats(float value) {
    for (Vector& vector : v) vector = hn::Set(FloatTag(), value);
  }

  Vector v[kVectors];
};

#define OGIVE_FOR_EACH_VECTOR(expression)                      \
  Floats result;                                               \
  for (int i = 0; i < kVectors; ++i) result.v[i] = expression; \
  return result

HWY_INLINE Floats operator+(const Floats& a, const Floats& b) {
  OGIVE_FOR_EACH_VECTOR(hn::Add(a.v[i], b.v[i]));
}
HWY_INLINE Floats operator-(const Floats& a, const Floats& b) {
  OGIVE_FOR_EACH_VECTOR(hn::Sub(a.v[i], b.v[i]));
}
HWY_INLINE Floats operator*(const Floats& a, const Floats& b) {
  OGIVE_FOR_EACH_VECTOR(hn::Mul(a.v[i], b.v[i]));
}
HWY_INLINE Floats operator/(const Floats& a, const Floats& b) {
  OGIVE_FOR_EACH_VECTOR(hn::Div(a.v[i], b.v[i]));
}

// a * b + c
HWY_INLINE Floats MulAdd(const Floats& a, const Floats& b, const Floats& c) {
  OGIVE_FOR_EACH_VECTOR(hn::MulAdd(a.v[i], b.v[i], c.v[i]));
}

// c - a * b
HWY_INLINE Floats NegMulAdd(const Floats& a, const Floats& b, const Floats& c) {
  OGIVE_FOR_EACH_VECTOR(hn::NegMulAdd(a.v[i], b.v[i], c.v[i]));
}

HWY_INLINE Floats Abs(const Floats& x) { OGIVE_FOR_EACH_VECTOR(hn::Abs(x.v[i])); }

// `value`, negated where x has its sign bit set.
HWY_INLINE Floats TimesSignOf(const Floats& value, const Floats& x) {
  OGIVE_FOR_EACH_VECTOR(hn::Xor(value.v[i], hn::And(x.v[i], hn::SignBit(FloatTag()))));
}

// x where its sign bit is clear, and -0 elsewhere. As an integer operation it leaves the
// multipliers free.
HWY_INLINE Floats PositivePart(const Floats& x) {
  const auto minus_zero = hn::Set(BitsTag(), 0x80000000u);
  OGIVE_FOR_EACH_VECTOR(
      hn::BitCast(FloatTag(), hn::Min(hn::BitCast(BitsTag(), x.v[i]), minus_zero)));
}

// Moves the low nine bits into the sign and exponent fields.
HWY_INLINE Floats LowBitsAsExponent(const Floats& x) {
  OGIVE_FOR_EACH_VECTOR(hn::BitCast(FloatTag(), hn::ShiftLeft<23>(hn::BitCast(BitsTag(), x.v[i]))));
}

// a > limit ? above : otherwise
HWY_INLINE Floats IfAbove(const Floats& a, const Floats& limit, const Floats& above,
                          const Floats& otherwise) {
  OGIVE_FOR_EACH_VECTOR(hn::IfThenElse(hn::Gt(a.v[i], limit.v[i]), above.v[i], otherwise.v[i]));
}

// a > limit ? 0 : otherwise
HWY_INLINE Floats ZeroIfAbove(const Floats& a, const Floats& limit, const Floats& otherwise) {
  OGIVE_FOR_EACH_VECTOR(hn::IfThenZeroElse(hn::Gt(a.v[i], limit.v[i]), otherwise.v[i]));
}

// min(a, limit), keeping NaN. Only x86's minimum does that, by returning its second operand.
HWY_INLINE Floats AtMost(const Floats& a, const Floats& limit) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  OGIVE_FOR_EACH_VECTOR(hn::Min(limit.v[i], a.v[i]));
#else
  return IfAbove(a, limit, limit, a);
#endif
}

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

HWY_INLINE Floats WideProduct(const Floats& a, const Floats& b, const Floats& c) {
  OGIVE_FOR_EACH_VECTOR(WideProduct(a.v[i], b.v[i], c.v[i]));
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

HWY_INLINE Floats LoadFloats(const std::byte* from) {
  OGIVE_FOR_EACH_VECTOR(LoadBytes(FloatTag(), from + i * kLanes * sizeof(float)));
}

HWY_INLINE void StoreFloats(const Floats& x, std::byte* to) {
  for (int i = 0; i < kVectors; ++i)
    StoreBytes(x.v[i], FloatTag(), to + i * kLanes * sizeof(float));
}

HWY_INLINE void StreamFloats(const Floats& x, std::byte* to) {
  for (int i = 0; i < kVectors; ++i) {
    hn::Stream(x.v[i], FloatTag(), reinterpret_cast<float*>(to) + i * kLanes);
  }
}

#undef OGIVE_FOR_EACH_VECTOR

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
