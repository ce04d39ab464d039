// 1 - erf(x). It has fits of its own, since rounding x * sqrt(2) for ndtr would cost accuracy.

#if defined(OGIVE_CPU_CURVES_ERFC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CURVES_ERFC_INL_H
#undef OGIVE_CPU_CURVES_ERFC_INL_H
#else
#define OGIVE_CPU_CURVES_ERFC_INL_H
#endif

#include "cpu/gaussian_tail-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats>
struct ErfcPrecise {
  static HWY_INLINE Floats Value(const Floats& x) {
    const Floats a = AtMost(Abs(x), ForType<Floats>(10.25f, 27.4));  // erfc rounds to 0 before.
    const Floats divisor =
        Hazard(a, 1, ForType<Floats>(kErfcHazardAsymptote, float64::kErfcHazardAsymptote),
               ForType<Floats>(kErfcHazardAbove, float64::kErfcHazardAbove),
               ForType<Floats>(kErfcHazardBelow, float64::kErfcHazardBelow));
    return FallingStep(x, 2, ExpOfMinus(a, a).RaisedOver(divisor));
  }
};

template <Subnormals kMode>
struct Formulas<Curve::kErfc, kMode> {
  using Precise = WithFma<ErfcPrecise<LargePack<kMode>>>;
  using Standard = Precise;
  using Fast = Precise;
  using Float64 = WithFma<ErfcPrecise<LargePack<kMode, double>>>;
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
