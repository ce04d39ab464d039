#include "formulas/reference.h"

#include <cmath>

#include "formulas/curves/erf.h"
#include "formulas/curves/erfc.h"
#include "formulas/curves/gelu.h"
#include "formulas/curves/gelu_quick.h"
#include "formulas/curves/gelu_tanh.h"
#include "formulas/curves/ndtr.h"
#include "formulas/curves/silu.h"

namespace ogive::reference {
namespace {

// Beyond this every curve has reached its limit in double; stopping keeps 0 * inf out.
constexpr double kFlatBeyond = 768;

template <class Real, class Visit>
double WithDefinition(Curve curve, Visit visit) {
  switch (curve) {
    case Curve::kErf:
      return visit(Erf<Real>());
    case Curve::kGelu:
      return visit(Gelu<Real>());
    case Curve::kGeluTanh:
      return visit(GeluTanh<Real>());
    case Curve::kGeluQuick:
      return visit(GeluQuick<Real>());
    case Curve::kSilu:
      return visit(Silu<Real>());
    case Curve::kErfc:
      return visit(Erfc<Real>());
    case Curve::kNdtr:
      return visit(Ndtr<Real>());
  }
  __builtin_unreachable();
}

template <class Real>
double ValueIn(Curve curve, double x) {
  if (std::abs(x) > kFlatBeyond) {
    const CurveInfo& info = Describe(curve);
    return x < 0 ? info.at_minus_infinity : info.symmetry == Symmetry::kRamp ? x : info.at_infinity;
  }
  return WithDefinition<Real>(curve, [x](auto f) { return f.Value(x); });
}

}  // namespace

double Value(Curve curve, double x) { return ValueIn<double>(curve, x); }

double ExtendedValue(Curve curve, double x) { return ValueIn<long double>(curve, x); }

double Slope(Curve curve, double x) {
  if (std::abs(x) > kFlatBeyond)
    return Describe(curve).symmetry == Symmetry::kRamp && x > 0 ? 1 : 0;
  return WithDefinition<double>(curve, [x](auto f) { return f.Slope(x); });
}

}  // namespace ogive::reference
