#pragma once

#include "cuda/curves/common.h"

namespace ogive::cuda {

// The logistic function of x times a steepness, which is given in thousandths.
template <int kThousandths>
struct Logistic {
  static constexpr float kClamp = 128;
  static constexpr double kSteepness = kThousandths / 1000.0;

  OGIVE_DEVICE static float Tail(float a) {
    return TailWithOdds(Exp2(a * float{-kLog2E * kSteepness}));
  }

  OGIVE_DEVICE static float Density(float /*a*/, float tail) {
    return float{kSteepness} * std::fma(-tail, tail, tail);
  }

  OGIVE_DEVICE static double Tail(double a) { return TailWithOdds(std::exp(-a * kSteepness)); }

  OGIVE_DEVICE static double Density(double /*a*/, double tail) {
    return kSteepness * tail * (1 - tail);
  }
};

struct SiluCurve : Ramp<Logistic<1000>> {
  static constexpr bool kTakesBias = false;
  static constexpr bool kGates = true;
};

}  // namespace ogive::cuda
