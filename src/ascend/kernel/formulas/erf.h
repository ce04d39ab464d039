// The error function.
#pragma once

#include <cstdint>

#include "../coefficients.h"
#include "../steps.h"

namespace ogive::ascend {

// With a = |x|, erf(a) is close to 1 - exp(P(a)) for a fitted polynomial P, and erf is odd.
template <class F>
struct ErfFromTail {
  using Fit = F;
  // The subtraction loses relative accuracy near zero. A fit with P(0) > 0 lies under erf there, as
  // do the first two terms of erf's series, so the greater of the two is accurate everywhere.
  static constexpr bool kIsRelative = Fit::kP[0] != 0;
  static constexpr bool kTurnsUp = Fit::kP[Fit::kDegree] > 0;
  static constexpr uint32_t kSteps = (kIsRelative ? 9 : 5) + kTurnsUp + kPolynomialSteps<Fit>;
  static constexpr Needs kNeeds = {Fit::kInHalf, (Fit::kDegree < 4 ? 1 : 2) + kIsRelative, true,
                                   kSteps, kSteps + (Fit::kInHalf ? 3 : 1)};

  template <class Unit>
  static OGIVE_VECTOR void Apply(Unit& u) {
    SaveSign(u, u.y, u.x);
    Abs(u, u.x, u.x);
    if constexpr (kTurnsUp) Mins(u, u.x, u.x, Fit::kLimit);  // Further out, P rises again.
    Polynomial<Fit>(u, u.t, u.x);
    Exp(u, u.t, u.t);  // exp(P(a))
    if constexpr (kIsRelative) {
      constexpr float kSlopeAtZero = 1.1283791670955126f;
      Square<Fit>(u, u.x);
      Muls(u, u.spare, u.square, kSlopeAtZero / 3);
      Adds(u, u.spare, u.spare, -kSlopeAtZero);
      Mul(u, u.x, u.x, u.spare);  // -erf(a) by its series, for small a.
      Adds(u, u.t, u.t, -1.0f);   // -erf(a) by the fit.
      Min(u, u.x, u.x, u.t);      // Each is too small outside its range.
    } else {
      Adds(u, u.x, u.t, -1.0f);  // -erf(a)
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

struct ErfFormulas {
  using Half = ErfFromTail<HalfErfFit>;
  using Fast = ErfFromTail<FastErfFit>;
  using Standard = ErfFromTail<StandardErfFit>;
  using FastSlope = ErfSlope;
  using StandardSlope = ErfSlope;
  using SlopeAndValue = void;
  static constexpr bool kTakesBias = false;
  static constexpr bool kGates = false;
};

}  // namespace ogive::ascend
