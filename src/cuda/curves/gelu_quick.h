#pragma once

#include "cuda/curves/silu.h"

namespace ogive::cuda {

struct GeluQuickCurve : Ramp<Logistic<1702>> {
  static constexpr bool kTakesBias = false;
  static constexpr bool kGates = false;
};

}  // namespace ogive::cuda
