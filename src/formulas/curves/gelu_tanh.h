#pragma once

#include "formulas/curves/sigmoid.h"

namespace ogive::reference {

// x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 x^3))) / 2, where (1 + tanh(u / 2)) / 2 is sigmoid(u).
template <class Real>
struct GeluTanh {
  static constexpr Real kScale = 1.595769121605730711759784239737527474L;  // 2 sqrt(2 / pi)
  static constexpr Real kCubic = 0.044715L;

  static Real Argument(Real x) { return kScale * x * (1 + kCubic * x * x); }
  static Real Value(Real x) { return x * Sigmoid(Argument(x)); }

  static Real Slope(Real x) {
    const Real u = Argument(x);
    const Real du = kScale * (1 + 3 * kCubic * x * x);
    return Sigmoid(u) * (1 + x * du * Sigmoid(-u));
  }
};

}  // namespace ogive::reference
