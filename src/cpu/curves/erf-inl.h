// erf, with a = abs(x).

#if defined(OGIVE_CPU_CURVES_ERF_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CURVES_ERF_INL_H
#undef OGIVE_CPU_CURVES_ERF_INL_H
#else
#define OGIVE_CPU_CURVES_ERF_INL_H
#endif

#include <limits>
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
    const Floats v = Ladder(near * near, kErfSlopeFastSteps, kErfSlopeFast);
    return ZeroIfAbove(a, kErfSlopeFastEnd, v * v);
  }
};

template <class Floats>
struct ErfPrecise {
  using T = typename Floats::Lane;

  static constexpr T kSteepest = 2 * std::numbers::inv_sqrtpi_v<T>;

  // a + a * P(a^2) up to a = 1, then 1 - erfc(a) up to where that has rounded to 1.
  static HWY_INLINE Floats OfMagnitude(const Floats& a) {
    if constexpr (sizeof(T) == 4) {
      const Floats v = Ladder(a, kErfFarSteps, kErfFar);
      const Floats far = NegMulAdd(v, v, 1);
      return IfAbove(a, kErfFarStart, far, MulAdd(a, Polynomial(a * a, kErfNear), a));
    } else if constexpr (HWY_TARGET <= HWY_AVX3) {
      constexpr double kRounder = 0x1.8p52;
      const Floats piece = MulAdd(a, 1 / avx512::kErfPieceWidth, kRounder);
      const Floats t = NegMulAdd(piece - kRounder, avx512::kErfPieceWidth, a);
      return AtMost(a, 1) + Piecewise(t, piece, avx512::kErfPieces);
    } else {
      const Floats ratio = Rational(a, float64::kErfFarAbove, float64::kErfFarBelow);
      const Floats far = NegMulAdd(ExpOfMinus(a, a).RaisedTimes(ratio), Headroom<Floats>::kUndo, 1);
      return IfAbove(a, float64::kErfFarStart, far,
                     MulAdd(a, Polynomial(a * a, float64::kErfNear), a));
    }
  }

  // Gives the magnitude y the sign of x. Where x is so small that a part of y may have been
  // flushed, y is redone as kSteepest * a.
  static HWY_INLINE Floats Finished(const Floats& x, const Floats& y) {
    constexpr T kTiny = 16 * std::numeric_limits<T>::min();
    const Floats a = Abs(x);
    if (!Floats::kFlushes || HWY_LIKELY(!AnyBelow(a, kTiny))) return TimesSignOf(y, x);
    // A subnormal's bits are the fraction of a number between 1 and 2, where (kSteepest - 1) * a
    // can be formed.
    const Floats gain = SubtractBits(MulAdd(AddBits(a, 1), kSteepest - 1, 2 - kSteepest), 1);
    const Floats linear = IfAbove(a, 0, a * kSteepest, AddBits(a, gain));
    return TimesSignOf(IfAbove(kTiny, a, linear, y), x);
  }

  static HWY_INLINE Floats Value(const Floats& x) {
    return Finished(x,
                    OfMagnitude(AtMost(Abs(x), ForType<Floats>(kErfFarEnd, float64::kErfFarEnd))));
  }

  // 2 / sqrt(pi) * exp(-a^2), which rounds to 0 before the clamp.
  static HWY_INLINE Floats Slope(const Floats& x) {
    const Floats a = AtMost(Abs(x), ForType<Floats>(10.25f, 27.4));
    return ExpOfMinus(a, a).Times(kSteepest);
  }
};

template <class Floats>
struct ErfStandard {
  // A ladder for 1 - erf, rewritten for erf itself: squaring 1 - v turns v into v * (2 - v). That
  // keeps relative accuracy near zero, and does not magnify rounding errors. The last step is
  // 1 - (1 - v)^2 rounded once, so the result never passes 1, and is 1 at the clamp a = 4.
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats v = Ladder(AtMost(Abs(x), kErfStandardEnd), kErfStandardSteps, kErfStandard);
    return ErfPrecise<Floats>::Finished(x, MulAdd(v, 1.0f - v, v));
  }

  // The slope is above 1 near zero, where a ladder's rounding would use up the whole bound.
  static HWY_INLINE Floats Slope(const Floats& x) { return ErfPrecise<Floats>::Slope(x); }
};

template <Subnormals kMode>
struct Formulas<Curve::kErf, kMode> {
  // Beside the side path for subnormals, four vectors would spill.
  using StandardPack =
      std::conditional_t<kMode == Subnormals::kKept, LargePack<kMode>, SmallPack<kMode>>;

  using Fast = ErfFast<SmallPack<kMode>>;
  using Standard =
      std::conditional_t<kHasFma, ErfStandard<StandardPack>, ErfPrecise<SmallPack<kMode>>>;
  using Precise = WithFma<ErfPrecise<SmallPack<kMode>>>;
  using Float64 = WithFma<ErfPrecise<PiecewisePack<kMode, double>>>;
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
