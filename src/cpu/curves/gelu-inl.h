// x * Phi(x).

#if defined(OGIVE_CPU_CURVES_GELU_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CURVES_GELU_INL_H
#undef OGIVE_CPU_CURVES_GELU_INL_H
#else
#define OGIVE_CPU_CURVES_GELU_INL_H
#endif

#include <numbers>

#include "cpu/gaussian_tail-inl.h"
#include "cpu/ramp-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats>
struct GeluFast {
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderUpTo(x, kGeluFastEnd, kGeluFastSteps, kGeluFast);
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kGeluSlopeFastEnd, kGeluSlopeFastRoot, kGeluSlopeFastSteps,
                       kGeluSlopeFast);
  }
};

template <class Floats>
struct GeluStandard {
  static HWY_INLINE Floats Value(const Floats& x) {
    if constexpr (HWY_TARGET <= HWY_AVX3) {
      // This fit is exactly 0 at its end, so one clamp does the work of three instructions. It is a
      // little less accurate, and only pays where all instructions share two ports.
      const Floats a = MagnitudeUpTo(x, kGeluRootedEnd);
      return NegMulAdd(a, Ladder(a, kGeluRootedSteps, kGeluRooted), PositivePart(x));
    } else {
      return LadderUpTo(x, kGeluStandardEnd, kGeluStandardSteps, kGeluStandard);
    }
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kGeluSlopeStandardEnd, kGeluSlopeStandardRoot, kGeluSlopeStandardSteps,
                       kGeluSlopeStandard);
  }
};

template <class Floats>
struct GeluPrecise {
  using Tail = NormalTail<Floats>;

  // For AVX-512, where division is slow and permutes are not:
  //   a * Phi(-a) = P(a) * 2^(-a^2 / period) = P(a) * 2^(-r / period) * 2^n
  // with r = a^2 + n * period, rounded once, and a polynomial P for each of 32 pieces.
  static HWY_INLINE Floats RaisedTailFromPieces(const Floats& a) {
    static_assert(Headroom<Floats>::kBits == 32, "the coefficients hold this factor");
    constexpr float kRounder = 0x1.8p23f;
    const Floats rounded = NegMulAdd(a * a, 1 / avx512::kGeluPeriod, kRounder);
    const Floats r =
        MulAdd(a, a, MulAdd(rounded, avx512::kGeluPeriod, -kRounder * avx512::kGeluPeriod));
    // The exponent field of 2 (a + 1) starts at 128, so its low bits count binades from 0.
    const Floats piece = MulAdd(a, 2, 2).template LeadingBits<3>();
    const Floats p = Piecewise(a, piece, avx512::kGeluPieces);
    return AddBits(MulAdd(p * r, Polynomial(r, avx512::kGeluPower), p), LowBitsAsExponent(rounded));
  }

  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = MagnitudeUpTo(x, Tail::kEnd);
    if constexpr (HWY_TARGET <= HWY_AVX3 && sizeof(typename Floats::Lane) == 4) {
      return LessTail(x, RaisedTailFromPieces(a));
    } else {
      return LessTail(x, Tail::Gaussian(a).RaisedOver(Tail::Divisor(a), a));
    }
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    constexpr double kDensityAtZero = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    const Floats a = AtMost(Abs(x), Tail::kEnd);
    const Floats d = Tail::Gaussian(a).Times(NegMulAdd(a, kDensityAtZero, 1 / Tail::Divisor(a)));
    return ReflectedSlope(x, ZeroIfAbove(Abs(x), Tail::kEnd, d));
  }
};

template <Subnormals kMode>
struct Formulas<Curve::kGelu, kMode> {
  using Fast = GeluFast<SmallPack<kMode>>;
  using FastFloat16 = RampFromLines<SmallPack<kMode>, avx512::kGeluLines>;
  using Standard =
      std::conditional_t<kHasFma, GeluStandard<SmallPack<kMode>>, GeluPrecise<SmallPack<kMode>>>;
  using Precise = WithFma<GeluPrecise<PiecewisePack<kMode>>>;
  using Float64 = WithFma<GeluPrecise<SmallPack<kMode, double>>>;
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
