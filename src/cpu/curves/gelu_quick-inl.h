// x * sigmoid(1.702 x).

#if defined(OGIVE_CPU_CURVES_GELU_QUICK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CURVES_GELU_QUICK_INL_H
#undef OGIVE_CPU_CURVES_GELU_QUICK_INL_H
#else
#define OGIVE_CPU_CURVES_GELU_QUICK_INL_H
#endif

#include "cpu/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats>
struct GeluQuickArgument {
  static constexpr double kScale = float64::kQuickScaleHigh;
  static constexpr float kEnd = ForType<Floats>(64, 443);

  static HWY_INLINE Exponential<Floats> Decay(const Floats& a) {
    return ExpOfMinus(a, kScale, ForType<Floats>(kQuickScaleLow, float64::kQuickScaleLow));
  }
  static HWY_INLINE Floats Growth(const Floats& /*a*/) { return kScale; }
};

template <Subnormals kMode>
struct Formulas<Curve::kGeluQuick, kMode> {
  using Standard = LogisticStandard<SmallPack<kMode>, GeluQuickArgument<SmallPack<kMode>>>;
  using Fast = Standard;
  using Precise = WithFma<LogisticPrecise<LargePack<kMode>, GeluQuickArgument<LargePack<kMode>>>>;
  using Float64 = WithFma<
      LogisticPrecise<LargePack<kMode, double>, GeluQuickArgument<LargePack<kMode, double>>>>;
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
