// x * sigmoid(x).

#if defined(OGIVE_CPU_CURVES_SILU_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CURVES_SILU_INL_H
#undef OGIVE_CPU_CURVES_SILU_INL_H
#else
#define OGIVE_CPU_CURVES_SILU_INL_H
#endif

#include "cpu/logistic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats>
struct SiluArgument {
  static constexpr double kScale = 1;
  static constexpr float kEnd = ForType<Floats>(109, 753);

  static HWY_INLINE Exponential<Floats> Decay(const Floats& a) { return ExpOfMinus(a, 1); }
  static HWY_INLINE Floats Growth(const Floats& /*a*/) { return 1; }
};

template <Subnormals kMode>
struct Formulas<Curve::kSilu, kMode> {
  using Standard = LogisticStandard<SmallPack<kMode>, SiluArgument<SmallPack<kMode>>>;
  using Fast = Standard;
  using Precise = WithFma<LogisticPrecise<LargePack<kMode>, SiluArgument<LargePack<kMode>>>>;
  using Float64 =
      WithFma<LogisticPrecise<LargePack<kMode, double>, SiluArgument<LargePack<kMode, double>>>>;
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
