// x * sigmoid(x * (linear + cubic * x^2)), which is the tanh form of GELU.

#if defined(OGIVE_CPU_CURVES_GELU_TANH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CURVES_GELU_TANH_INL_H
#undef OGIVE_CPU_CURVES_GELU_TANH_INL_H
#else
#define OGIVE_CPU_CURVES_GELU_TANH_INL_H
#endif

#include "cpu/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats>
struct GeluTanhFast {
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderUpTo(x, kTanhFastEnd, kTanhFastSteps, kTanhFast);
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kTanhSlopeFastEnd, kTanhSlopeFastRoot, kTanhSlopeFastSteps,
                       kTanhSlopeFast);
  }
};

template <class Floats>
struct GeluTanhStandard {
  static HWY_INLINE Floats Value(const Floats& x) {
    return LadderUpTo(x, kTanhStandardEnd, kTanhStandardSteps, kTanhStandard);
  }

  static HWY_INLINE Floats Slope(const Floats& x) {
    return LadderSlope(x, kTanhSlopeStandardEnd, kTanhSlopeStandardRoot, kTanhSlopeStandardSteps,
                       kTanhSlopeStandard);
  }
};

template <class Floats>
struct GeluTanhArgument {
  static constexpr float kEnd = ForType<Floats>(10.8f, 21.7f);
  static constexpr auto kLinear = ForType<Floats>(kTanhLinearHigh, float64::kTanhLinearHigh);
  static constexpr auto kLinearLow = ForType<Floats>(kTanhLinearLow, float64::kTanhLinearLow);
  static constexpr auto kCubic = ForType<Floats>(kTanhCubicHigh, float64::kTanhCubicHigh);
  static constexpr auto kCubicLow = ForType<Floats>(kTanhCubicLow, float64::kTanhCubicLow);

  // u = a * w reaches the hundreds and must be right to the last bit of 1, so w carries its own
  // rounding errors along.
  static HWY_INLINE Exponential<Floats> Decay(const Floats& a) {
    const Floats square = a * a;
    const Floats w = MulAdd(square, kCubic, kLinear);
    Floats w_low = MulAdd(square, kCubic, kLinear - w);
    w_low = NegMulAdd(NegMulAdd(a, a, square), kCubic, w_low);
    return ExpOfMinus(a, w, w_low + MulAdd(square, kCubicLow, kLinearLow));
  }

  static HWY_INLINE Floats Growth(const Floats& a) {
    return MulAdd(a * a, 3 * kCubic, kLinear + kLinearLow);
  }
};

template <class Floats>
using GeluTanhPrecise = LogisticPrecise<Floats, GeluTanhArgument<Floats>>;

template <Subnormals kMode>
struct Formulas<Curve::kGeluTanh, kMode> {
  using Fast = GeluTanhFast<SmallPack<kMode>>;
  using FastFloat16 = RampFromLines<SmallPack<kMode>, avx512::kGeluTanhLines>;
  using Standard = std::conditional_t<kHasFma, GeluTanhStandard<SmallPack<kMode>>,
                                      GeluTanhPrecise<SmallPack<kMode>>>;
  using Precise = WithFma<GeluTanhPrecise<LargePack<kMode>>>;
  using Float64 = WithFma<GeluTanhPrecise<LargePack<kMode, double>>>;
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
