// What the curves x * (1 - Q(x)) share, for a tail Q with Q(-x) = 1 - Q(x). With a = abs(x),
//   f(x)  = max(x, 0) - a * Q(a)
//   f'(x) = D(a) for negative x, and 1 - D(a) for positive x, with D = (a * Q(a))'
// and nothing cancels on the negative side. Past a formula's end, a * Q is made exactly 0: that
// gives the limits, and an infinity never meets a factor of zero.

#if defined(OGIVE_CPU_RAMP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_RAMP_INL_H
#undef OGIVE_CPU_RAMP_INL_H
#else
#define OGIVE_CPU_RAMP_INL_H
#endif

#include "cpu/pieces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

// Q is a ladder in a, and a is replaced by 0 past the end.
template <class Floats, class Steps, class Constants>
HWY_INLINE Floats LadderUpTo(const Floats& x, float end, const Steps& steps,
                             const Constants& constants) {
  const Floats a = ZeroIfAbove(Abs(x), end, Abs(x));
  return NegMulAdd(a, Ladder(a, steps, constants), PositivePart(x));
}

// On AVX-512, for float16: a * Q is one of 32 straight lines, of which the last is zero.
template <class Floats, const auto& kLines>
struct RampFromLines {
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = MagnitudeUpTo(x, 31 / avx512::kLinesPerUnit);
    const Floats line = MulAdd(a, avx512::kLinesPerUnit, 0x1.8p23f);
    return PositivePart(x) - Piecewise(a, line, kLines);
  }
};

// D changes sign once, at `root`; what is left of it is a ladder in a. Here a is clamped to `end`,
// where the fit is so near zero that 1/2 - D rounds to 1/2.
template <class Floats, class Steps, class Constants>
HWY_INLINE Floats LadderSlope(const Floats& x, float end, float root, const Steps& steps,
                              const Constants& constants) {
  const Floats a = AtMost(Abs(x), end);
  return TimesSignOf(NegMulAdd(root - a, Ladder(a, steps, constants), 0.5f), x) + 0.5f;
}

// max(x, 0) - a * Q, with gradual underflow in the tail and near zero, where f(x) is x / 2.
template <class Floats>
HWY_INLINE Floats LessTail(const Floats& x, const Floats& raised_tail) {
  const Floats y = NegMulAdd(raised_tail, Headroom<Floats>::kUndo, PositivePart(x));
  if (!Floats::kFlushes || HWY_LIKELY(!AnyZero(y))) return y;
  return FillZeros(y, IfAbove(x, -1, HalveBits(Abs(x)), LoweredSubnormal(raised_tail)));
}

// The slope from D, keeping the relative accuracy of the negative tail.
template <class Floats>
HWY_INLINE Floats ReflectedSlope(const Floats& x, const Floats& d) {
  return IfAbove(x, 0, 1 - d, d);
}

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
