#pragma once

#include "cuda/curves/common.h"

namespace ogive::cuda {

// The logistic function of kLinear * x + kCubic * x^3.
struct CubicLogistic {
  static constexpr float kClamp = 16;
  static constexpr double kLinear = 1.5957691216057308;  // sqrt(8 / pi)
  static constexpr double kCubic = 0.044715 * kLinear;

  OGIVE_DEVICE static float Tail(float a) {
    return TailWithOdds(Exp2(a * Horner(a * a, -kLog2E * kLinear, -kLog2E * kCubic)));
  }

  OGIVE_DEVICE static float Density(float a, float tail) {
    return Horner(a * a, kLinear, 3 * kCubic) * std::fma(-tail, tail, tail);
  }

  OGIVE_DEVICE static double Tail(double a) {
    return TailWithOdds(std::exp(-a * (kLinear + kCubic * a * a)));
  }

  OGIVE_DEVICE static double Density(double a, double tail) {
    return (kLinear + 3 * kCubic * a * a) * tail * (1 - tail);
  }
};

struct GeluTanhCurve : Ramp<CubicLogistic> {
  static constexpr bool kTakesBias = true;
  static constexpr bool kGates = true;
};

}  // namespace ogive::cuda
