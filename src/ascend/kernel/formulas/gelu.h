// gelu(x) = x * Phi(x).
#pragma once

#include <cstdint>

#include "../coefficients.h"
#include "../steps.h"

namespace ogive::ascend {

// gelu(x) = max(x, 0) + gelu(-a) with a = |x|, and gelu(-a) is close to c * a * exp(P(a)) for a
// fitted polynomial P. There is no division, and nothing cancels.
template <class F>
struct GeluFromTail {
  using Fit = F;
  static constexpr uint32_t kSteps = 6 + kPolynomialSteps<Fit>;
  static constexpr Needs kNeeds = {Fit::kInHalf, Fit::kDegree < 4 ? 1 : 2, false, kSteps,
                                   kSteps + (Fit::kInHalf ? 3 : 1)};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Relu(u, u.y, u.x);
    Abs(u, u.x, u.x);
    Mins(u, u.x, u.x, Fit::kLimit);  // Further out, gelu(-a) is 0.
    Polynomial<Fit>(u, u.t, u.x);
    Exp(u, u.t, u.t);  // exp(P(a))
    Mul(u, u.x, u.x, u.t);
    Axpy(u, u.y, u.x, Fit::kScale);  // y += c * x
  }
};

// gelu(x) = max(x, 0) + gelu(-a) with a = |x|, and gelu(-a) is close to c * a * exp(P(a)). The
// cubic P is fitted with one parameter fewer than usual, which saves a step.
struct GeluFromTiedTail {
  using Fit = FastGeluFit;
  static constexpr Needs kNeeds = {false, 2, false, 10, 11};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    Relu(u, u.y, u.x);
    Abs(u, u.x, u.x);
    Mins(u, u.x, u.x, Fit::kLimit);  // Further out, gelu(-a) is 0.
    if constexpr (Unit::kFuses) {
      Muls(u, u.x, u.x, Fit::kStretch);  // Makes P's leading coefficient 1.
      Polynomial<Fit>(u, u.t, u.x);
      Exp(u, u.t, u.t);
      MulAddDst(u, u.y, u.x, u.t);  // y += x * t
    } else {
      Adds(u, u.t, u.x, Fit::kShift);  // t = a + shift
      Mul(u, u.square, u.x, u.t);
      Mul(u, u.square, u.square, u.t);
      Axpy(u, u.t, u.square, Fit::kCubic);  // P(a) = t + k * a * t^2
      Exp(u, u.t, u.t);
      Mul(u, u.x, u.x, u.t);
      Axpy(u, u.y, u.x, Fit::kScale);  // y += c * x
    }
  }
};

// gelu'(x) - 1/2 is odd. With a = |x|, gelu'(-a) is close to a line through its one zero, times
// exp(P(a)) for a fitted polynomial P.
template <class F>
struct GeluSlope {
  using Fit = F;
  static constexpr uint32_t kSteps = 10 + kPolynomialSteps<Fit>;
  static constexpr Needs kNeeds = {false, 2, true, kSteps, kSteps + 1};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    SaveSign(u, u.y, u.x);
    Abs(u, u.x, u.x);
    Mins(u, u.x, u.x, Fit::kLimit);
    Polynomial<Fit>(u, u.t, u.x);
    Exp(u, u.t, u.t);  // exp(P(a))
    Muls(u, u.x, u.x, Fit::kTilt);
    Adds(u, u.x, u.x, 0.5f);
    Mul(u, u.x, u.x, u.t);  // gelu'(-a)
    Adds(u, u.x, u.x, -0.5f);
    RestoreSign(u, u.y, u.x);
    Adds(u, u.y, u.y, 0.5f);
  }
};

struct GeluFormulas {
  using Half = GeluFromTail<HalfGeluFit>;
  using Fast = GeluFromTiedTail;
  using Standard = GeluFromTail<StandardGeluFit>;
  using FastSlope = GeluSlope<FastGeluSlopeFit>;
  using StandardSlope = GeluSlope<StandardGeluSlopeFit>;
  using SlopeAndValue = void;
  static constexpr bool kTakesBias = true;
  static constexpr bool kGates = true;
};

}  // namespace ogive::ascend
