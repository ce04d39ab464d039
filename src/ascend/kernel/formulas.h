// The formulas. Each is a few steps of a vector unit `u`, from u.x to u.y, and may spoil u.x.
// A step is one instruction over a tile on the 910B, and over a group of registers on the 950.
//
// The two sources of a step must not share memory banks on the 910B, so every step here pairs one
// of x and square with one of y, t, spare and the sign mask.
#pragma once

#include <cstdint>

#include "coefficients.h"
#include "qualifiers.h"

namespace ogive::ascend {

// What a formula asks of the vector unit.
struct Needs {
  bool in_half;          // Computes in float16 rather than float32.
  uint32_t temporaries;  // How many it uses of t, square and spare, in that order.
  bool copies_sign;      // Calls SaveSign and RestoreSign.
  uint32_t steps;        // Instructions on the 910B (0 leaves only the copies)...
  uint32_t cycles;       // ...and their cycles for 256 bytes. The host sizes tiles by these.
};

// The vector unit defines the steps. C++17 must know beforehand that these two are templates.
template <class Fit>
void Polynomial() = delete;
template <class Fit>
void Square() = delete;

// The instructions that Polynomial takes on the 910B.
template <class Fit>
constexpr uint32_t PolynomialSteps() {
  return (Fit::kDegree < 4 ? 2 * Fit::kDegree - 1 : 3 * Fit::kDegree / 2) + (Fit::kP[0] != 0);
}

// gelu(x) = max(x, 0) + gelu(-|x|), and the second term is a * exp(P(a)): no division, and nothing
// cancels. It serves the tanh form too.
template <class F>
struct GeluFromTail {
  using Fit = F;
  static constexpr uint32_t kSteps = 6 + PolynomialSteps<Fit>();
  static constexpr Needs kNeeds = {Fit::kInHalf, Fit::kDegree < 4 ? 1 : 2, false, kSteps,
                                   kSteps + (Fit::kInHalf ? 3 : 1)};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Relu(u, u.y, u.x);
    Abs(u, u.x, u.x);
    Mins(u, u.x, u.x, Fit::kLimit);
    Polynomial<Fit>(u, u.t, u.x);
    Exp(u, u.t, u.t);
    Mul(u, u.x, u.x, u.t);
    Axpy(u, u.y, u.x, Fit::kScale);
  }
};

// gelu(x) = max(x, 0) + gelu(-|x|) with a cubic exponent that has two parameters rather than three,
// and so takes a step less than Horner's rule. With fused steps, Horner's rule wins again once a is
// stretched so that the leading coefficient is 1.
struct GeluFromTiedTail {
  using Fit = FastGeluFit;
  static constexpr Needs kNeeds = {false, 2, false, 10, 11};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Relu(u, u.y, u.x);
    Abs(u, u.x, u.x);
    Mins(u, u.x, u.x, Fit::kLimit);
    if constexpr (Unit::kFuses) {
      Muls(u, u.x, u.x, Fit::kStretch);
      Polynomial<Fit>(u, u.t, u.x);
      Exp(u, u.t, u.t);
      MulAddDst(u, u.y, u.x, u.t);
    } else {
      Adds(u, u.t, u.x, Fit::kShift);
      Mul(u, u.square, u.x, u.t);
      Mul(u, u.square, u.square, u.t);
      Axpy(u, u.t, u.square, Fit::kCubic);
      Exp(u, u.t, u.t);
      Mul(u, u.x, u.x, u.t);
      Axpy(u, u.y, u.x, Fit::kScale);
    }
  }
};

// The exponent of the tanh form: -2 * sqrt(2 / pi) * (x + 0.044715 * x^3).
struct TanhExponent {
  static constexpr float kLinear = static_cast<float>(-1.5957691216057308);
  static constexpr float kCubic = static_cast<float>(-1.5957691216057308 * 0.044715);
};

// gelu-tanh(x) = x / (1 + exp(g(x))), which is the definition rearranged.
struct GeluTanh {
  using Fit = void;
  static constexpr Needs kNeeds = {false, 0, false, 8, 12};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Maxs(u, u.x, u.x, -16.0f);  // exp has overflowed by here; -inf / inf would be NaN.
    Mul(u, u.y, u.x, u.x);
    Muls(u, u.y, u.y, TanhExponent::kCubic);
    Adds(u, u.y, u.y, TanhExponent::kLinear);
    Mul(u, u.y, u.y, u.x);
    Exp(u, u.y, u.y);
    Adds(u, u.y, u.y, 1.0f);
    Div(u, u.y, u.x, u.y);
  }
};

// erf(a) = 1 - exp(P(a)), given the sign of x. The subtraction loses relative accuracy near zero.
// A fit with P(0) > 0 lies under erf there, as do the first two terms of erf's series, so the
// greater of the two is accurate everywhere.
template <class F>
struct ErfFromTail {
  using Fit = F;
  static constexpr bool kIsRelative = Fit::kP[0] != 0;
  static constexpr bool kTurnsUp = Fit::kP[Fit::kDegree] > 0;
  static constexpr uint32_t kSteps = (kIsRelative ? 9 : 5) + kTurnsUp + PolynomialSteps<Fit>();
  static constexpr Needs kNeeds = {Fit::kInHalf, (Fit::kDegree < 4 ? 1 : 2) + kIsRelative, true,
                                   kSteps, kSteps + (Fit::kInHalf ? 3 : 1)};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    SaveSign(u, u.y, u.x);
    Abs(u, u.x, u.x);
    if constexpr (kTurnsUp) Mins(u, u.x, u.x, Fit::kLimit);
    Polynomial<Fit>(u, u.t, u.x);
    Exp(u, u.t, u.t);
    if constexpr (kIsRelative) {
      constexpr float kSlopeAtZero = 1.1283791670955126f;
      Square<Fit>(u, u.x);
      Muls(u, u.spare, u.square, kSlopeAtZero / 3);
      Adds(u, u.spare, u.spare, -kSlopeAtZero);
      Mul(u, u.x, u.x, u.spare);
      Adds(u, u.t, u.t, -1.0f);
      Min(u, u.x, u.x, u.t);
    } else {
      Adds(u, u.x, u.t, -1.0f);
    }
    RestoreSign(u, u.y, u.x);
  }
};

// erf'(x) = 2 / sqrt(pi) * exp(-x^2), which is the definition.
struct ErfSlope {
  using Fit = void;
  static constexpr Needs kNeeds = {false, 0, false, 4, 5};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Mul(u, u.y, u.x, u.x);
    Muls(u, u.y, u.y, -1.0f);
    Exp(u, u.y, u.y);
    Muls(u, u.y, u.y, 1.1283791670955126f);
  }
};

// gelu'(x) - 1/2 is odd, and gelu'(-a) is a line through its one zero times exp(P(a)).
template <class F>
struct GeluSlope {
  using Fit = F;
  static constexpr uint32_t kSteps = 10 + PolynomialSteps<Fit>();
  static constexpr Needs kNeeds = {false, 2, true, kSteps, kSteps + 1};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    SaveSign(u, u.y, u.x);
    Abs(u, u.x, u.x);
    Mins(u, u.x, u.x, Fit::kLimit);
    Polynomial<Fit>(u, u.t, u.x);
    Exp(u, u.t, u.t);
    Muls(u, u.x, u.x, Fit::kTilt);
    Adds(u, u.x, u.x, 0.5f);
    Mul(u, u.x, u.x, u.t);
    Adds(u, u.x, u.x, -0.5f);
    RestoreSign(u, u.y, u.x);
    Adds(u, u.y, u.y, 0.5f);
  }
};

// With e = exp(g(x)), gelu-tanh'(x) = (1 + e - x * g'(x) * e) / (1 + e)^2. Nothing is subtracted
// from 1. At x = -9 the denominator has overflowed and the numerator has not, which gives 0.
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
    Adds(u, u.y, u.y, -TanhExponent::kLinear);
    Mul(u, u.t, u.t, u.x);
    Mul(u, u.x, u.x, u.y);
    Exp(u, u.t, u.t);
    Mul(u, u.x, u.x, u.t);
    Adds(u, u.t, u.t, 1.0f);
    Add(u, u.x, u.x, u.t);
    Mul(u, u.t, u.t, u.t);
    Div(u, u.y, u.x, u.t);
  }
};

}  // namespace ogive::ascend
