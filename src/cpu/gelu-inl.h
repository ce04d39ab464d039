// Both forms of GELU and their slopes in float32, with a = abs(x).
//
// Either form is x * (1 - Q(x)) for a tail Q with Q(-x) = 1 - Q(x). So
//   gelu(x)  = max(x, 0) - a * Q(a)
//   gelu'(x) = D(a) for negative x, and 1 - D(a) for positive x, with D = (a * Q(a))'
// and nothing cancels on the negative side. Past a formula's end, a is replaced by 0: that gives
// the limits exactly, and an infinity never meets a factor of zero.
//
// Each measured error is the worst over all 2^32 inputs on a machine with FMA. A mixed error is
// divided by max(1, abs(y)).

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
template <class Coefficients, class Steps>
HWY_INLINE Floats LadderGelu(const Floats& x, float end, const Coefficients& polynomial,
                             const Steps& steps) {
  const Floats a = ZeroIfAbove(Abs(x), end, Abs(x));
  return NegMulAdd(a, Ladder(a, polynomial, steps), PositivePart(x));
}

// D changes sign once, at `root`; what is left of it is a ladder in a.
template <class Coefficients, class Steps>
HWY_INLINE Floats LadderSlope(const Floats& x, float end, float root,
                              const Coefficients& polynomial, const Steps& steps) {
  const Floats a = ZeroIfAbove(Abs(x), end, Abs(x));
  const Floats factor = ZeroIfAbove(Abs(x), end, root - a);
  return TimesSignOf(NegMulAdd(factor, Ladder(a, polynomial, steps), 0.5f), x) + 0.5f;
}

// The slope from D, keeping the relative accuracy of the negative tail.
HWY_INLINE Floats ReflectedSlope(const Floats& x, float end, const Floats& near_d) {
  const Floats d = ZeroIfAbove(Abs(x), end, near_d);
  return IfAbove(x, 0.0f, 1.0f - d, d);
}

struct GeluFast {
  // Degree 3 and 2 steps, up to a = 4.1.
  // @gelu-fast
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kGeluFastEnd, kGeluFastPolynomial, kGeluFastSteps);
  }

  // Degree 5 and 2 steps, up to a = 4.6.
  // @gelu-backward-fast
  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kGeluSlopeFastEnd, kGeluSlopeFastRoot, kGeluSlopeFastPolynomial,
                       kGeluSlopeFastSteps);
  }
};

struct GeluStandard {
  // Degree 5 and 4 steps, up to a = 5.3.
  // @gelu-standard
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kGeluStandardEnd, kGeluStandardPolynomial, kGeluStandardSteps);
  }

  // Degree 7 and 3 steps, up to a = 5.9.
  // @gelu-backward-standard
  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kGeluSlopeStandardEnd, kGeluSlopeStandardRoot,
                       kGeluSlopeStandardPolynomial, kGeluSlopeStandardSteps);
  }
};

// Q = exp(-a^2 / 2) / H(a). H is nearly a straight line, so only a small part of it is left to a
// rational function, whose rounding errors shrink in proportion.
struct GeluPrecise {
  static constexpr float kEnd = 14.5f;  // a * Q is 0 in float32 from 14.36.

  static HWY_INLINE Floats Hazard(const Floats& a) {
    const Floats bend = Polynomial(a, kHazardAbove) / Polynomial(a, kHazardBelow);
    return MulAdd(a, kHazardAsymptote, NegMulAdd(a, bend, 2.0f));
  }

  // @gelu-precise
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    const Floats ratio = a / Hazard(a);
    return PositivePart(x) - ExpOfMinus(a, a * 0.5f).Times(ratio);
  }

  // @gelu-backward-precise
  static HWY_INLINE Floats Slope(const Floats& x) {
    constexpr float kDensityAtZero = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    const Floats factor = NegMulAdd(a, kDensityAtZero, 1.0f / Hazard(a));
    return ReflectedSlope(x, kEnd, ExpOfMinus(a, a * 0.5f).Times(factor));
  }
};

struct GeluTanhFast {
  // Degree 3 and 2 steps, up to a = 4.05.
  // @gelu-tanh-fast
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kTanhFastEnd, kTanhFastPolynomial, kTanhFastSteps);
  }

  // Degree 5 and 2 steps, up to a = 4.5.
  // @gelu-tanh-backward-fast
  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kTanhSlopeFastEnd, kTanhSlopeFastRoot, kTanhSlopeFastPolynomial,
                       kTanhSlopeFastSteps);
  }
};

struct GeluTanhStandard {
  // Degree 8 and 3 steps, up to a = 5.
  // @gelu-tanh-standard
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderGelu(x, kTanhStandardEnd, kTanhStandardPolynomial, kTanhStandardSteps);
  }

  // Degree 9 and 3 steps, up to a = 5.4.
  // @gelu-tanh-backward-standard
  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kTanhSlopeStandardEnd, kTanhSlopeStandardRoot,
                       kTanhSlopeStandardPolynomial, kTanhSlopeStandardSteps);
  }
};

// Q = E / (1 + E), with E = exp(-a * w) and w = linear + cubic * a^2.
struct GeluTanhPrecise {
  static constexpr float kEnd = 10.8f;  // a * Q is 0 in float32 from 10.78.

  // a * w reaches 107 and must be right to 1e-8, so w carries its own rounding errors along.
  static HWY_INLINE Exponential Decay(const Floats& a) {
    const Floats square = a * a;
    const Floats w = MulAdd(square, kTanhCubicHigh, kTanhLinearHigh);
    Floats w_low = MulAdd(square, kTanhCubicHigh, kTanhLinearHigh - w);
    w_low = NegMulAdd(NegMulAdd(a, a, square), kTanhCubicHigh, w_low);
    w_low = w_low + MulAdd(square, kTanhCubicLow, kTanhLinearLow);
    return ExpOfMinus(a, w, a * w_low);
  }

  // @gelu-tanh-precise
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    const Exponential e = Decay(a);
    return PositivePart(x) - e.Times(a / (1.0f + e.Times(1.0f)));
  }

  // D = Q * (1 - a * (a * w)' * (1 - Q))
  // @gelu-tanh-backward-precise
  static HWY_INLINE Floats Slope(const Floats& x) {
    const Floats a = ZeroIfAbove(Abs(x), kEnd, Abs(x));
    const Exponential e = Decay(a);
    const Floats sum = 1.0f + e.Times(1.0f);
    const Floats growth = MulAdd(a * a, 3 * kTanhCubicHigh, kTanhLinearHigh + kTanhLinearLow);
    return ReflectedSlope(x, kEnd, e.Times(NegMulAdd(a / sum, growth, 1.0f) / sum));
  }
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
