// The curves x * sigmoid(u(x)), whose tail is Q = E / (1 + E) with E = exp(-u(a)).

#if defined(OGIVE_CPU_LOGISTIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_LOGISTIC_INL_H
#undef OGIVE_CPU_LOGISTIC_INL_H
#else
#define OGIVE_CPU_LOGISTIC_INL_H
#endif

#include <numbers>

#include "cpu/ramp-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

// For u = Argument::kScale * a, in float32. E is 2^n times a quotient, which shares Q's division.
template <class Floats, class Argument>
struct LogisticStandard {
  static constexpr float kScale = Argument::kScale;
  static constexpr float kBinaryScale = Argument::kScale * std::numbers::log2e;
  static constexpr float kEnd = 127 / kBinaryScale;  // The exponent field of 2^n reaches 0 here.

  static HWY_INLINE Floats Tail(const Floats& a) {
    const Floats rounded = NegMulAdd(a, kBinaryScale, kRoundsToExponent<Floats>);
    const Floats f = NegMulAdd(a, kBinaryScale, kRoundsToExponent<Floats> - rounded);
    const Floats even = MulAdd(f, f, kExp2Even);
    const Floats above = MulAdd(f, kExp2Odd, even) * LowBitsAsExponent(rounded);
    return above / (above + NegMulAdd(f, kExp2Odd, even));
  }

  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = MagnitudeUpTo(x, kEnd);
    return NegMulAdd(a, Tail(a), PositivePart(x));
  }

  // D = Q - u * Q * (1 - Q)
  static HWY_INLINE Floats Slope(const Floats& x) {
    const Floats a = AtMost(Abs(x), kEnd);
    const Floats q = Tail(a);
    return ReflectedSlope(x, NegMulAdd(a * kScale, NegMulAdd(q, q, q), q));
  }
};

// Argument gives Decay(a), which is E; Growth(a), which is u'(a); and kEnd, where a * Q rounds to
// 0.
template <class Floats, class Argument>
struct LogisticPrecise {
  static HWY_INLINE Floats OnePlus(const Exponential<Floats>& e) {
    return MulAdd(MulAdd(e.raised_power, e.excess, e.raised_power), Headroom<Floats>::kUndo, 1);
  }

  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = MagnitudeUpTo(x, Argument::kEnd);
    const Exponential<Floats> e = Argument::Decay(a);
    return LessTail(x, e.RaisedOver(OnePlus(e), a));
  }

  // D = Q * (1 - a * u' * (1 - Q))
  static HWY_INLINE Floats Slope(const Floats& x) {
    const Floats a = AtMost(Abs(x), Argument::kEnd);
    const Exponential<Floats> e = Argument::Decay(a);
    const Floats rest = 1 / OnePlus(e);
    const Floats d = e.Times(NegMulAdd(a * rest, Argument::Growth(a), 1) * rest);
    return ReflectedSlope(x, ZeroIfAbove(Abs(x), Argument::kEnd, d));
  }
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
