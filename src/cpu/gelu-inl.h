// Both forms of GELU and their slopes in float32, with a = abs(x).
//
// Either form is x * (1 - Q(x)) for a tail Q with Q(-x) = 1 - Q(x). So
//   gelu(x)  = max(x, 0) - a * Q(a)
//   gelu'(x) = D(a) for negative x, and 1 - D(a) for positive x, with D = (a * Q(a))'
// and nothing cancels on the negative side. Past a formula's end, a is replaced by 0: that gives
// the limits exactly, and an infinity never meets a factor of zero.
//
// docs/accuracy.md has each formula's measured error.

#if defined(OGIVE_CPU_GELU_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_GELU_INL_H
#undef OGIVE_CPU_GELU_INL_H
#else
#define OGIVE_CPU_GELU_INL_H
#endif

#include <numbers>

#include "cpu/pieces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

// Q is a ladder in a.
template <class Floats, class Steps, class Constants>
HWY_INLINE Floats LadderGelu(const Floats& x, float end, const Steps& steps,
                             const Constants& constants) {
  const Floats a = ZeroIfAbove(Abs(x), end, Abs(x));
  return NegMulAdd(a, Ladder(a, steps, constants), PositivePart(x));
}

// D changes sign once, at `root`; what is left of it is a ladder in a. Here a is clamped to `end`,
// where the fit is so near zero that 1/2 - D rounds to 1/2.
template <class Floats, class Steps, class Constants>
HWY_INLINE Floats LadderSlope(const Floats& x, float end, float root, const Steps& steps,
                              const Constants& constants) {
  const Floats a = AtMost(Abs(x), end);
  return TimesSignOf(NegMulAdd(root - a, Ladder(a, steps, constants), 0.5f), x) + 0.5f;
}

// max(x, 0) - a * e / divisor. The headroom is undone last, so that the division never sees a
// subnormal, and a subnormal result is rounded only once.
template <class Floats>
HWY_INLINE Floats LessTail(const Floats& x, const Floats& a, const Exponential<Floats>& e,
                           const Floats& divisor) {
  const Floats ratio = TinyProduct(a, e.raised_power) / divisor;
  return NegMulAdd(MulAdd(ratio, e.excess, ratio), kUndoHeadroom, PositivePart(x));
}

// The slope from D, keeping the relative accuracy of the negative tail.
template <class Floats>
HWY_INLINE Floats ReflectedSlope(const Floats& x, float end, const Floats& near_d) {
  const Floats d = ZeroIfAbove(Abs(x), end, near_d);
  return IfAbove(x, 0.0f, 1.0f - d, d);
}

template <class Floats>
struct GeluFast {
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kGeluFastEnd, kGeluFastSteps, kGeluFast);
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kGeluSlopeFastEnd, kGeluSlopeFastRoot, kGeluSlopeFastSteps,
                       kGeluSlopeFast);
  }
};

template <class Floats>
struct GeluStandard {
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kGeluStandardEnd, kGeluStandardSteps, kGeluStandard);
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kGeluSlopeStandardEnd, kGeluSlopeStandardRoot, kGeluSlopeStandardSteps,
                       kGeluSlopeStandard);
  }
};

// Q = exp(-a^2 / 2) / H(a). H is nearly a straight line, so only a small part of it is left to a
// rational function, whose rounding errors shrink in proportion.
template <class Floats>
struct GeluPrecise {
  static constexpr float kEnd = 14.5f;  // a * Q is 0 in float32 from 14.36.

  static HWY_INLINE Exponential<Floats> Gaussian(const Floats& a) {
    return ExpOfMinus(a, MulAdd(a, 0.5f, kNudge));
  }

  static HWY_INLINE Floats Hazard(const Floats& a) {
    const Floats bend = Polynomial(a, kHazardAbove) / Polynomial(a, kHazardBelow);
    return MulAdd(a, kHazardAsymptote, NegMulAdd(a, bend, 2.0f));
  }

  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    return LessTail(x, a, Gaussian(a), Hazard(a));
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    constexpr float kDensityAtZero = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    const Floats factor = NegMulAdd(a, kDensityAtZero, 1.0f / Hazard(a));
    return ReflectedSlope(x, kEnd, Gaussian(a).Times(factor));
  }
};

template <class Floats>
struct GeluTanhFast {
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kTanhFastEnd, kTanhFastSteps, kTanhFast);
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kTanhSlopeFastEnd, kTanhSlopeFastRoot, kTanhSlopeFastSteps,
                       kTanhSlopeFast);
  }
};

template <class Floats>
struct GeluTanhStandard {
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kTanhStandardEnd, kTanhStandardSteps, kTanhStandard);
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kTanhSlopeStandardEnd, kTanhSlopeStandardRoot, kTanhSlopeStandardSteps,
                       kTanhSlopeStandard);
  }
};

// Q = E / (1 + E), with E = exp(-a * w) and w = linear + cubic * a^2.
template <class Floats>
struct GeluTanhPrecise {
  static constexpr float kEnd = 10.8f;  // a * Q is 0 in float32 from 10.78.

  // a * w reaches 107 and must be right to 1e-8, so w carries its own rounding errors along.
  static HWY_INLINE Exponential<Floats> Decay(const Floats& a) {
    const Floats square = MulAdd(a, a, kNudge);
    const Floats w = MulAdd(square, kTanhCubicHigh, kTanhLinearHigh);
    Floats w_low = MulAdd(square, kTanhCubicHigh, kTanhLinearHigh - w);
    w_low = NegMulAdd(NegMulAdd(a, a, square), kTanhCubicHigh, w_low);
    w_low = w_low + MulAdd(square, kTanhCubicLow, kTanhLinearLow);
    return ExpOfMinus(a, w, w_low);
  }

  static HWY_INLINE Floats OnePlus(const Exponential<Floats>& e) {
    return MulAdd(MulAdd(e.raised_power, e.excess, e.raised_power), kUndoHeadroom, 1.0f);
  }

  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    const Exponential<Floats> e = Decay(a);
    return LessTail(x, a, e, OnePlus(e));
  }

  // D = Q * (1 - a * (a * w)' * (1 - Q))
  static HWY_INLINE Floats Slope(const Floats& x) {
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    const Exponential<Floats> e = Decay(a);
    const Floats rest = 1.0f / OnePlus(e);
    const Floats growth =
        MulAdd(MulAdd(a, a, kNudge), 3 * kTanhCubicHigh, kTanhLinearHigh + kTanhLinearLow);
    return ReflectedSlope(x, kEnd, e.Times(NegMulAdd(TinyProduct(a, rest), growth, 1.0f) * rest));
  }
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
