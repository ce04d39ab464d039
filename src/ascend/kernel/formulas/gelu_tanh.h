// gelu-tanh(x) = x / (1 + exp(g(x))), where g(x) = -2 * sqrt(2 / pi) * (x + 0.044715 * x^3).
#pragma once

#include "gelu.h"

namespace ogive::ascend {

struct TanhExponent {
  static constexpr float kLinear = static_cast<float>(-1.5957691216057308);
  static constexpr float kCubic = static_cast<float>(-1.5957691216057308 * 0.044715);
};

// gelu-tanh(x) = x / (1 + exp(g(x))) with g(x) = -2 * sqrt(2 / pi) * (x + 0.044715 * x^3), which is
// the definition rearranged.
struct GeluTanh {
  using Fit = void;
  static constexpr Needs kNeeds = {false, 0, false, 8, 12};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Maxs(u, u.x, u.x, -16.0f);  // exp has overflowed; -inf / inf is NaN.
    Mul(u, u.y, u.x, u.x);
    Muls(u, u.y, u.y, TanhExponent::kCubic);
    Adds(u, u.y, u.y, TanhExponent::kLinear);
    Mul(u, u.y, u.y, u.x);  // g(x)
    Exp(u, u.y, u.y);
    Adds(u, u.y, u.y, 1.0f);
    Div(u, u.y, u.x, u.y);
  }
};

// With g(x) = -2 * sqrt(2 / pi) * (x + 0.044715 * x^3) and e = exp(g(x)), gelu-tanh'(x) is
// (1 + e - x * g'(x) * e) / (1 + e)^2. Nothing is subtracted from 1. At x = -9 the denominator has
// overflowed and the numerator has not, which gives 0.
struct GeluTanhSlope {
  using Fit = void;
  static constexpr Needs kNeeds = {false, 2, false, 15, 19};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Maxs(u, u.x, u.x, -9.0f);
    Mins(u, u.x, u.x, 9.0f);
    Mul(u, u.square, u.x, u.x);
    Muls(u, u.t, u.square, TanhExponent::kCubic);
    Muls(u, u.y, u.square, -3 * TanhExponent::kCubic);
    Adds(u, u.t, u.t, TanhExponent::kLinear);
    Adds(u, u.y, u.y, -TanhExponent::kLinear);  // -g'(x)
    Mul(u, u.t, u.t, u.x);                      // g(x)
    Mul(u, u.x, u.x, u.y);
    Exp(u, u.t, u.t);  // e
    Mul(u, u.x, u.x, u.t);
    Adds(u, u.t, u.t, 1.0f);
    Add(u, u.x, u.x, u.t);
    Mul(u, u.t, u.t, u.t);
    Div(u, u.y, u.x, u.t);
  }
};

struct GeluTanhFormulas {
  using Half = GeluFromTail<HalfGeluTanhFit>;
  using Fast = GeluTanh;
  using Standard = GeluTanh;
  using FastSlope = GeluTanhSlope;
  using StandardSlope = GeluTanhSlope;
  using SlopeAndValue = void;
  static constexpr bool kTakesBias = true;
  static constexpr bool kGates = true;
};

}  // namespace ogive::ascend
