// erf and its slope in float32, with a = abs(x).
//
// docs/accuracy.md has each formula's measured error.

#if defined(OGIVE_CPU_ERF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_ERF_INL_H
#undef OGIVE_CPU_ERF_INL_H
#else
#define OGIVE_CPU_ERF_INL_H
#endif

#include <numbers>

#include "cpu/pieces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats>
struct ErfFast {
  // 1 - P5(a)^4 up to a = 3.4, where it has rounded to 1. P5(0) is 1, so zero gives zero.
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats square = Ladder(AtMost(Abs(x), kErfFastEnd), kErfFastSteps, kErfFast);
    return TimesSignOf(NegMulAdd(square, square, 1.0f), x);
  }

  // A ladder in a^2 up to a = 3.3, and 0 beyond.
  static HWY_INLINE Floats Slope(const Floats& x) {
    const Floats a = Abs(x);
    const Floats near = ZeroIfAbove(a, kErfSlopeFastEnd, a);
    const Floats v = Ladder(MulAdd(near, near, kNudge), kErfSlopeFastSteps, kErfSlopeFast);
    return ZeroIfAbove(a, kErfSlopeFastEnd, v * v);
  }
};

template <class Floats>
struct ErfPrecise {
  // a + a * P6(a^2) up to a = 1, then 1 minus a ladder up to a = 4, where it has rounded to 1.
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = AtMost(Abs(x), kErfFarEnd);
    const Floats v = Ladder(a, kErfFarSteps, kErfFar);
    const Floats far = NegMulAdd(v, v, 1.0f);
    const Floats near = MulAdd(a, Polynomial(MulAdd(a, a, kNudge), kErfNear), a);
    return TimesSignOf(IfAbove(a, kErfFarStart, far, near), x);
  }

  // 2 / sqrt(pi) * exp(-a^2), which is 0 in float32 beyond a = 10.25.
  static HWY_INLINE Floats Slope(const Floats& x) {
    constexpr float kEnd = 10.25f;
    const Floats a = Abs(x);
    const Floats near = ZeroIfAbove(a, kEnd, a);
    return ZeroIfAbove(a, kEnd,
                       ExpOfMinus(near, near).Times(2 * std::numbers::inv_sqrtpi_v<float>));
  }
};

template <class Floats>
struct ErfStandard {
  // A ladder for 1 - erf, rewritten for erf itself: squaring 1 - v turns v into v * (2 - v). That
  // keeps relative accuracy near zero, and does not magnify rounding errors. The last step is
  // 1 - (1 - v)^2 rounded once, so the result never passes 1, and is 1 at the clamp a = 4.
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats v = Ladder(AtMost(Abs(x), kErfStandardEnd), kErfStandardSteps, kErfStandard);
    return TimesSignOf(MulAdd(v, 1.0f - v, v), x);
  }

  // The slope is above 1 near zero, where a ladder's rounding would use up the whole bound.
  static HWY_INLINE Floats Slope(const Floats& x) { return ErfPrecise<Floats>::Slope(x); }
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
