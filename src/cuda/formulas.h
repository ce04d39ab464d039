// The curves, and the forms that operators build from them, for one element.
//
// A GELU is x * F(x) with F(-a) = 1 - F(a). All of them work from the tail q = F(-a) at a = |x|,
// so nothing cancels on the negative side:
//   f(x) = max(x, 0) - a * q        f'(-a) = q - a * F'(a)        f'(a) = 1 - f'(-a)
// a is clamped where q has reached zero, so that an infinity never meets that zero.
#pragma once

#include <cmath>

#include "core/operators.h"
#include "cuda/coefficients.h"
#include "cuda/instructions.h"

namespace ogive::cuda {

constexpr double kLog2E = 1.4426950408889634;
constexpr double kTwoOverSqrtPi = 1.1283791670955126;
constexpr double kOneOverSqrt2 = 0.7071067811865476;
constexpr double kOneOverSqrt2Pi = 0.3989422804014327;
// The tanh form's F is the logistic function of kTanhLinear * x + kTanhCubic * x^3.
constexpr double kTanhLinear = 1.5957691216057308;  // sqrt(8 / pi)
constexpr double kTanhCubic = 0.044715 * kTanhLinear;

OGIVE_DEVICE float Horner(float, float last) { return last; }

// Coefficients from the lowest power up.
template <class... Rest>
OGIVE_DEVICE float Horner(float x, float first, float second, Rest... rest) {
  return std::fma(Horner(x, second, rest...), x, first);
}

// The standard tier, which is cheap enough to serve as the fast one too.
template <Curve kCurve>
struct Standard {
  using Real = float;

  OGIVE_DEVICE explicit Standard(Curve) {}

  OGIVE_DEVICE float Value(float x) const {
    if constexpr (kCurve == Curve::kErf) {
      const float a = MinKeepingNan(std::fabs(x), kErfClamp);
      const float large = 1 - Exp2(a * Horner(a, kErfTail1, kErfTail2, kErfTail3, kErfTail4,
                                              kErfTail5, kErfTail6, kErfTail7));
      // 1 - erfc cancels near zero. The series' next term is below 1.6e-6 of the sum.
      const float small = a * Horner(a * a, kTwoOverSqrtPi, -kTwoOverSqrtPi / 3);
      return std::copysign(a < kErfSeriesEnd ? small : large, x);
    } else {
      const float a = MinKeepingNan(std::fabs(x), kGeluClamp);
      return std::fma(-a, Tail(a), std::fmax(x, 0.0f));
    }
  }

  OGIVE_DEVICE float Slope(float x) const {
    if constexpr (kCurve == Curve::kErf) {
      return float{kTwoOverSqrtPi} * Exp2(x * x * float{-kLog2E});
    } else {
      const float a = MinKeepingNan(std::fabs(x), kGeluClamp);
      const float q = Tail(a);
      const float density = kCurve == Curve::kGelu
                                ? float{kOneOverSqrt2Pi} * Exp2(a * a * float{-kLog2E / 2})
                                : Horner(a * a, kTanhLinear, 3 * kTanhCubic) * std::fma(-q, q, q);
      const float negative_side = std::fma(-a, density, q);
      return x < 0 ? negative_side : 1 - negative_side;
    }
  }

 private:
  OGIVE_DEVICE static float Tail(float a) {
    if constexpr (kCurve == Curve::kGelu) {
      return Exp2(Horner(a, kGeluTail0, kGeluTail1, kGeluTail2, kGeluTail3, kGeluTail4, kGeluTail5,
                         kGeluTail6));
    } else {
      const float odds = Exp2(a * Horner(a * a, -kLog2E * kTanhLinear, -kLog2E * kTanhCubic));
      return odds * Reciprocal(1 + odds);
    }
  }
};

// The precise tier and float64: the math library in double, rounded once. Arithmetic limits these,
// not memory, so one copy of each function serves every kernel and curve.
class Precise {
 public:
  using Real = double;

  OGIVE_DEVICE explicit Precise(Curve curve) : curve_(curve) {}
  OGIVE_DEVICE double Value(double x) const { return ValueOf(curve_, x); }
  OGIVE_DEVICE double Slope(double x) const { return SlopeOf(curve_, x); }

 private:
  // Every tail has underflowed by 40.
  OGIVE_DEVICE static double Magnitude(double x) { return std::fabs(x) > 40 ? 40 : std::fabs(x); }

  OGIVE_DEVICE_CALL static double Tail(Curve curve, double a) {
    if (curve == Curve::kGelu) return std::erfc(a * kOneOverSqrt2) / 2;
    const double odds = std::exp(-a * (kTanhLinear + kTanhCubic * a * a));
    return odds / (1 + odds);
  }

  OGIVE_DEVICE_CALL static double ValueOf(Curve curve, double x) {
    if (curve == Curve::kErf) return std::erf(x);
    const double a = Magnitude(x);
    const double below = a * Tail(curve, a);
    return std::signbit(x) ? -below : x - below;
  }

  OGIVE_DEVICE_CALL static double SlopeOf(Curve curve, double x) {
    if (curve == Curve::kErf) return kTwoOverSqrtPi * std::exp(-x * x);
    const double a = Magnitude(x);
    const double q = Tail(curve, a);
    const double density = curve == Curve::kGelu
                               ? kOneOverSqrt2Pi * std::exp(-a * a / 2)
                               : (kTanhLinear + 3 * kTanhCubic * a * a) * q * (1 - q);
    return x < 0 ? q - a * density : 1 - (q - a * density);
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
