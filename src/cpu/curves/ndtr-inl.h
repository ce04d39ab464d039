// Phi(x), the normal distribution function.

#if defined(OGIVE_CPU_CURVES_NDTR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CURVES_NDTR_INL_H
#undef OGIVE_CPU_CURVES_NDTR_INL_H
#else
#define OGIVE_CPU_CURVES_NDTR_INL_H
#endif

#include "cpu/gaussian_tail-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

template <class Floats>
struct NdtrPrecise {
  static HWY_INLINE Floats Value(const Floats& x) {
    using Tail = NormalTail<Floats>;
    const Floats a = AtMost(Abs(x), Tail::kEnd);
    return FallingStep(0 - x, 1, Tail::Gaussian(a).RaisedOver(Tail::Divisor(a)));
  }
};

template <Subnormals kMode>
struct Formulas<Curve::kNdtr, kMode> {
  using Precise = WithFma<NdtrPrecise<SmallPack<kMode>>>;
  using Standard = Precise;
  using Fast = Precise;
  using Float64 = WithFma<NdtrPrecise<SmallPack<kMode, double>>>;
};

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
