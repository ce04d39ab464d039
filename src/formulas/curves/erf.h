#pragma once

#include <cmath>
#include <numbers>

namespace ogive::reference {

// 2 / sqrt(pi) times the integral of exp(-t^2) from 0 to x.
template <class Real>
struct Erf {
  static Real Value(Real x) { return std::erf(x); }
  static Real Slope(Real x) { return 2 * std::numbers::inv_sqrtpi_v<Real> * std::exp(-x * x); }
};

}  // namespace ogive::reference
