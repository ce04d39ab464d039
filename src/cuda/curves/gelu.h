#pragma once

#include "cuda/coefficients.h"
#include "cuda/curves/common.h"

namespace ogive::cuda {

struct Normal {
  static constexpr float kClamp = kGeluClamp;
  static constexpr double kOneOverSqrt2 = 0.7071067811865476;
  static constexpr double kPeak = 0.3989422804014327;  // 1 / sqrt(2 * pi)

  OGIVE_DEVICE static float Tail(float a) {
    return Exp2(Horner(a, kGeluTail0, kGeluTail1, kGeluTail2, kGeluTail3, kGeluTail4, kGeluTail5,
                       kGeluTail6));
  }

  OGIVE_DEVICE static float Density(float a, float /*tail*/) {
    return float{kPeak} * Exp2(a * a * float{-kLog2E / 2});
  }

  OGIVE_DEVICE static double Tail(double a) { return std::erfc(a * kOneOverSqrt2) / 2; }

  OGIVE_DEVICE static double Density(double a, double /*tail*/) {
    return kPeak * std::exp(-a * a / 2);
  }
};

struct GeluCurve : Ramp<Normal> {
  static constexpr bool kTakesBias = true;
  static constexpr bool kGates = true;
};

}  // namespace ogive::cuda
