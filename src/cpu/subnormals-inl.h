// Subnormal numbers without subnormal arithmetic.
//
// Intel's processors take a microcode assist, of a hundred cycles or more, for each instruction
// that reads or makes a subnormal. So there the kernels run in a mode that takes them for zero
// (float_mode.h). Where one matters, a cheap test finds it and a side path redoes those lanes: it
// scales them up into the normal range, and moves between the two ranges by integer operations.
// The other lanes keep their bits, so no result depends on its neighbours.

#if defined(OGIVE_CPU_SUBNORMALS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_SUBNORMALS_INL_H
#undef OGIVE_CPU_SUBNORMALS_INL_H
#else
#define OGIVE_CPU_SUBNORMALS_INL_H
#endif

#include <limits>

#include "cpu/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

// The constant or table for the type of a pack's lanes.
template <class Floats, class Single, class Double>
constexpr const auto& ForType(const Single& in_float32, const Double& in_float64) {
  if constexpr (sizeof(typename Floats::Lane) == 4) {
    return in_float32;
  } else {
    return in_float64;
  }
}

// A raised number is stored 2^kBits too large, which keeps it normal down to where it rounds to 0.
template <class Floats, class T = typename Floats::Lane>
struct Headroom {
  static constexpr int kBits = ForType<Floats>(32, 128);
  static constexpr T kUndo = ForType<Floats>(0x1p-32f, 0x1p-128);
  static constexpr T kRaisedLeastNormal = std::numeric_limits<T>::min() / kUndo;
  // A subnormal is too small to change a sum with this, or a slope's product with it.
  static constexpr T kAbsorbs = ForType<Floats>(0x1p-100f, 0x1p-960);
  static constexpr T kRootOfLeastNormal = ForType<Floats>(0x1p-63f, 0x1p-511);
};

// For a small, positive a. Adding to the exponent field raises a normal number. It gives a
// subnormal a leading 1, which the second term takes away.
template <class Floats>
HWY_INLINE Floats Raised(const Floats& a) {
  constexpr auto kLeast = Headroom<Floats>::kRaisedLeastNormal;
  const Floats moved = AddBits(a, kLeast / 2);
  return AtMost(MulAdd(moved, 2, -kLeast), moved);
}

// The subnormal that a positive, raised number stands for. The sum rounds it at the right place.
template <class Floats>
HWY_INLINE Floats LoweredSubnormal(const Floats& raised) {
  constexpr auto kLeast = Headroom<Floats>::kRaisedLeastNormal;
  return SubtractBits(raised + kLeast, kLeast);
}

// The inverse of Raised, for any finite, positive number.
template <class Floats>
HWY_INLINE Floats Lowered(const Floats& raised) {
  constexpr auto kHalf = Headroom<Floats>::kRaisedLeastNormal / 2;
  return SubtractBits(AtLeast(MulAdd(raised, 0.5f, kHalf), raised), kHalf);
}

// Redoes the lanes of plain = value * factor that flushing has spoilt.
template <bool kMayBeInfinite, class Floats>
HWY_INLINE Floats Restored(const Floats& plain, const Floats& value, const Floats& factor) {
  const auto lost = plain.template LostInFlush<kMayBeInfinite>(value, factor);
  if (!Any(lost)) return plain;
  const Floats y = OrBits(lost, plain, Lowered(Abs(value) * Raised(Abs(factor))));
  if (!kMayBeInfinite || HWY_LIKELY(!AnyNan(plain))) return y;
  // An infinity may have met a subnormal, which any normal number of that sign can stand for.
  constexpr auto kLeastNormal = std::numeric_limits<typename Floats::Lane>::min();
  return IfAbove(Abs(plain), -1, y, value * OrBits(lost, factor, kLeastNormal));
}

// Without mask registers the exact test of Restored is dear, so a rough one goes before it.
inline constexpr bool kTestsRoughly = HWY_TARGET > HWY_AVX3;

// slope * dy. The bound is per unit of dy, so only a tiny dy makes an underflow matter.
template <class Floats>
HWY_INLINE Floats SlopeTimes(const Floats& slope, const Floats& dy) {
  constexpr auto kLimit = Headroom<Floats>::kAbsorbs;
  const Floats plain = slope * dy;
  if (!Floats::kFlushes || (kTestsRoughly && HWY_LIKELY(!AnyTiny(dy, kLimit)))) return plain;
  return Restored<false>(plain, slope, kTestsRoughly ? IfAbove(kLimit, Abs(dy), dy, 0) : dy);
}

// value * factor, with gradual underflow. A subnormal `value` counts as zero, as its bound allows.
template <class Floats>
HWY_INLINE Floats ValueTimes(const Floats& value, const Floats& factor) {
  constexpr auto kLimit = Headroom<Floats>::kRootOfLeastNormal;
  const Floats plain = value * factor;
  if (!Floats::kFlushes ||
      (kTestsRoughly && HWY_LIKELY(!AnyTiny(value, kLimit) && !AnyTiny(factor, kLimit)))) {
    return plain;
  }
  return Restored<true>(plain, value, factor);
}

// slope * a * b, in an order in which no partial product overflows or underflows to any effect.
template <class Floats>
HWY_INLINE Floats SlopeTimes(const Floats& slope, const Floats& a, const Floats& b) {
  constexpr auto kHuge = 1 / Headroom<Floats>::kAbsorbs;
  const Floats larger = IfAbove(Abs(a), Abs(b), a, b);
  const Floats smaller = IfAbove(Abs(a), Abs(b), b, a);
  const Floats product =
      ValueTimes(slope * (larger * IfAbove(Abs(larger), kHuge, 0.5f, 1)), smaller);
  const Floats restored = product * IfAbove(Abs(larger), kHuge, 2, 1);
  return Floats::kFlushes ? FillZeros(restored, Abs(product)) : restored;  // Even * 1 flushes.
}

// x + bias, unless that is subnormal.
template <class Floats>
HWY_INLINE Floats Sum(const Floats& x, const Floats& bias) {
  constexpr auto kLimit = Headroom<Floats>::kAbsorbs;
  const Floats plain = x + bias;
  if (!Floats::kFlushes || HWY_LIKELY(!AnyTiny(bias, kLimit)) || !AnyTiny(plain, kLimit)) {
    return plain;
  }
  const Floats raised = TimesSignOf(Raised(Abs(x)), x) + TimesSignOf(Raised(Abs(bias)), bias);
  const Floats a = Abs(plain);
  return IfAbove(ZeroIfAbove(a, kLimit, a), 0, raised * Headroom<Floats>::kUndo, plain);
}

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
