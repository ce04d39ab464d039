// gelu-quick(x) = x * sigmoid(1.702 * x).
#pragma once

#include "silu.h"

namespace ogive::ascend {

struct QuickSteepness {
  static constexpr float kValue = 1.702f;
};

struct GeluQuickFormulas {
  using Half = SwishFromTail<QuickSteepness>;
  using Fast = Swish<QuickSteepness>;
  using Standard = Fast;
  using FastSlope = SwishSlope<QuickSteepness>;
  using StandardSlope = FastSlope;
  using SlopeAndValue = void;
  static constexpr bool kTakesBias = false;
  static constexpr bool kGates = false;
};

}  // namespace ogive::ascend
