// The tails of ndtr, erfc and GELU, as a Gaussian over a function H that is nearly a straight line.
// Only a small part of H is left to a rational function, whose rounding errors shrink in
// proportion.

#if defined(OGIVE_CPU_GAUSSIAN_TAIL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_GAUSSIAN_TAIL_INL_H
#undef OGIVE_CPU_GAUSSIAN_TAIL_INL_H
#else
#define OGIVE_CPU_GAUSSIAN_TAIL_INL_H
#endif

#include "cpu/pieces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats, class T, class Above, class Below>
HWY_INLINE Floats Hazard(const Floats& a, float at_zero, T asymptote, const Above& above,
                         const Below& below) {
  return MulAdd(a, asymptote, NegMulAdd(a, Rational(a, above, below), at_zero));
}

// Phi(-a) = Gaussian(a) / Divisor(a)
template <class Floats>
struct NormalTail {
  // Even a * Phi(-a) rounds to 0 from 14.36, and in float64 from 38.6.
  static constexpr auto kEnd = ForType<Floats>(14.5f, 38.7);

  static HWY_INLINE Exponential<Floats> Gaussian(const Floats& a) {
    return ExpOfMinus(a, a * 0.5f);
  }

  static HWY_INLINE Floats Divisor(const Floats& a) {
    return Hazard(a, 2, ForType<Floats>(kHazardAsymptote, float64::kHazardAsymptote),
                  ForType<Floats>(kHazardAbove, float64::kHazardAbove),
                  ForType<Floats>(kHazardBelow, float64::kHazardBelow));
  }
};

// The tail, with gradual underflow, where x is positive; elsewhere `height` less the tail.
template <class Floats>
HWY_INLINE Floats FallingStep(const Floats& x, float height, const Floats& raised_tail) {
  const Floats tail = raised_tail * Headroom<Floats>::kUndo;
  const Floats y = IfAbove(x, 0, tail, height - tail);
  if (!Floats::kFlushes || HWY_LIKELY(!AnyZero(y))) return y;
  return FillZeros(y, LoweredSubnormal(raised_tail));
}

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
