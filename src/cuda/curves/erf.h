#pragma once

#include "cuda/coefficients.h"
#include "cuda/curves/common.h"

namespace ogive::cuda {

struct ErfCurve {
  static constexpr bool kTakesBias = false;
  static constexpr bool kGates = false;
  static constexpr double kSlopeAtZero = 1.1283791670955126;  // 2 / sqrt(pi)

  OGIVE_DEVICE static float Value(float x) {
    const float a = MinKeepingNan(std::fabs(x), kErfClamp);
    const float large = 1 - Exp2(a * Horner(a, kErfTail1, kErfTail2, kErfTail3, kErfTail4,
                                            kErfTail5, kErfTail6, kErfTail7));
    // 1 - erfc cancels near zero. The series' next term is below 1.6e-6 of the sum.
    const float small = a * Horner(a * a, kSlopeAtZero, -kSlopeAtZero / 3);
    return std::copysign(a < kErfSeriesEnd ? small : large, x);
  }

  OGIVE_DEVICE static float Slope(float x) {
    return float{kSlopeAtZero} * Exp2(x * x * float{-kLog2E});
  }

  OGIVE_DEVICE static double Value(double x) { return std::erf(x); }
  OGIVE_DEVICE static double Slope(double x) { return kSlopeAtZero * std::exp(-x * x); }
};

}  // namespace ogive::cuda
