// The tiers, and the forms that operators build from a curve, for one element.
#pragma once

#include "core/operators.h"
#include "cuda/curves/erf.h"
#include "cuda/curves/gelu.h"
#include "cuda/curves/gelu_quick.h"
#include "cuda/curves/gelu_tanh.h"
#include "cuda/curves/silu.h"

namespace ogive::cuda {

// Calls `visit` with the curve's struct. Returns false if there is none.
OGIVE_CALLS_EITHER_SIDE
template <class Visit>
OGIVE_HOST_DEVICE bool VisitCurve(Curve curve, Visit visit) {
  switch (curve) {
    case Curve::kErf:
      visit(ErfCurve{});
      return true;
    case Curve::kGelu:
      visit(GeluCurve{});
      return true;
    case Curve::kGeluTanh:
      visit(GeluTanhCurve{});
      return true;
    case Curve::kGeluQuick:
      visit(GeluQuickCurve{});
      return true;
    case Curve::kSilu:
      visit(SiluCurve{});
      return true;
    case Curve::kErfc:
    case Curve::kNdtr:
      break;
  }
  return false;
}

inline bool HasFormula(Curve curve) {
  return VisitCurve(curve, [](auto) {});
}

// The standard tier, which is cheap enough to serve as the fast one too.
template <class F>
struct Standard : F {
  using Real = float;

  OGIVE_DEVICE explicit Standard(Curve) {}
};

// The precise tier and float64: the math library in double, rounded once. Arithmetic limits these,
// not memory, so one copy of each function serves every kernel and curve.
class Precise {
 public:
  using Real = double;
  static constexpr bool kTakesBias = true;
  static constexpr bool kGates = true;

  OGIVE_DEVICE explicit Precise(Curve curve) : curve_(curve) {}
  OGIVE_DEVICE double Value(double x) const { return ValueOf(curve_, x); }
  OGIVE_DEVICE double Slope(double x) const { return SlopeOf(curve_, x); }

 private:
  OGIVE_DEVICE_CALL static double ValueOf(Curve curve, double x) {
    VisitCurve(curve, [&](auto f) { x = f.Value(x); });
    return x;
  }

  OGIVE_DEVICE_CALL static double SlopeOf(Curve curve, double x) {
    VisitCurve(curve, [&](auto f) { x = f.Slope(x); });
    return x;
  }

  Curve curve_;
};

// One element of an operator. `in` holds widened elements; dbias, being a sum, is not in `out`.
template <Form kForm, class Tier, class In>
OGIVE_DEVICE void Evaluate(const Tier& f, const In* in, typename Tier::Real* out) {
  if constexpr (kForm == Form::kForward) out[0] = f.Value(in[0]);
  if constexpr (kForm == Form::kBackward) out[0] = f.Slope(in[0]) * in[1];
  if constexpr (kForm == Form::kBias) out[0] = f.Value(in[0] + in[1]);
  if constexpr (kForm == Form::kGate) out[0] = f.Value(in[0]) * in[1];
  if constexpr (kForm == Form::kBiasBackward) out[0] = f.Slope(in[0] + in[1]) * in[2];
  if constexpr (kForm == Form::kGateBackward) {
    out[0] = f.Slope(in[0]) * in[1] * in[2];
    out[1] = f.Value(in[0]) * in[2];
  }
}

}  // namespace ogive::cuda
