// silu(x) = x * sigmoid(x). The formulas take the sigmoid's steepness b, for gelu-quick's sake.
#pragma once

#include <cstdint>

#include "../steps.h"

namespace ogive::ascend {

// x * sigmoid(b * x) = x / (1 + exp(-b * x)), which is the definition rearranged.
template <class Steepness>
struct Swish {
  using Fit = void;
  static constexpr Needs kNeeds = {false, 0, false, 5, 9};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Maxs(u, u.x, u.x, -128.0f);  // exp has overflowed; -inf / inf is NaN.
    Muls(u, u.y, u.x, -Steepness::kValue);
    Exp(u, u.y, u.y);
    Adds(u, u.y, u.y, 1.0f);
    Div(u, u.y, u.x, u.y);
  }
};

// x * sigmoid(b * x) = max(x, 0) - a / (1 + exp(b * a)) with a = |x|. The quotient is small, so
// float16's rounding of it does little harm.
template <class Steepness>
struct SwishFromTail {
  using Fit = void;
  static constexpr uint32_t kSteps = Steepness::kValue == 1 ? 7 : 8;
  static constexpr Needs kNeeds = {true, 1, false, kSteps, kSteps + 6};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Relu(u, u.y, u.x);
    Abs(u, u.x, u.x);
    Mins(u, u.x, u.x, 16.0f);  // exp has overflowed; inf / inf is NaN.
    if constexpr (Steepness::kValue == 1) {
      Exp(u, u.t, u.x);
    } else {
      Muls(u, u.t, u.x, Steepness::kValue);
      Exp(u, u.t, u.t);
    }
    Adds(u, u.t, u.t, 1.0f);
    Div(u, u.x, u.x, u.t);
    Axpy(u, u.y, u.x, -1.0f);  // y -= x
  }
};

// With z = b * x and e = exp(-z), the slope of x * sigmoid(z) is (1 + e + z * e) / (1 + e)^2.
// Nothing is subtracted from 1. At z = -64 the denominator has overflowed and the numerator has
// not, which gives 0.
template <class Steepness>
struct SwishSlope {
  using Fit = void;
  static constexpr uint32_t kSteps = Steepness::kValue == 1 ? 9 : 10;
  static constexpr Needs kNeeds = {false, 0, false, kSteps, kSteps + 4};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    if constexpr (Steepness::kValue != 1) Muls(u, u.x, u.x, Steepness::kValue);
    Maxs(u, u.x, u.x, -64.0f);
    Mins(u, u.x, u.x, 64.0f);  // z
    Muls(u, u.y, u.x, -1.0f);
    Exp(u, u.y, u.y);  // e
    Mul(u, u.x, u.x, u.y);
    Adds(u, u.y, u.y, 1.0f);
    Add(u, u.x, u.x, u.y);
    Mul(u, u.y, u.y, u.y);
    Div(u, u.y, u.x, u.y);
  }
};

// With e = exp(-x) and s = sigmoid(x), silu'(x) = s * (1 + x * e * s) and silu(x) = x * s.
// s is (1 + e) / (1 + e)^2, whose denominator overflows before e does: so at x = -64 it is 0.
struct SiluSlopeAndValue {
  using Fit = void;
  static constexpr Needs kNeeds = {false, 2, false, 12, 16};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Maxs(u, u.x, u.x, -64.0f);
    Mins(u, u.square, u.x, 64.0f);  // inf * e would not be small.
    Muls(u, u.t, u.square, -1.0f);
    Exp(u, u.t, u.t);  // e
    Mul(u, u.square, u.square, u.t);
    Adds(u, u.t, u.t, 1.0f);
    Mul(u, u.y, u.t, u.t);
    Div(u, u.t, u.t, u.y);  // s
    Mul(u, u.square, u.square, u.t);
    Adds(u, u.square, u.square, 1.0f);
    Mul(u, u.y, u.square, u.t);  // silu'(x)
    Mul(u, u.t, u.x, u.t);       // silu(x)
  }
};

struct SiluSteepness {
  static constexpr float kValue = 1.0f;
};

struct SiluFormulas {
  using Half = SwishFromTail<SiluSteepness>;
  using Fast = Swish<SiluSteepness>;
  using Standard = Fast;
  using FastSlope = SwishSlope<SiluSteepness>;
  using StandardSlope = FastSlope;
  using SlopeAndValue = SiluSlopeAndValue;
  static constexpr bool kTakesBias = false;
  static constexpr bool kGates = true;
};

}  // namespace ogive::ascend
