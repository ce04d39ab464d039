#pragma once

#include <cmath>
#include <numbers>

namespace ogive::reference {

// Phi(x), the normal distribution function. It uses erfc, since 1 + erf cancels for negative x.
template <class Real>
struct Ndtr {
  static constexpr Real kRootHalf = std::numbers::sqrt2_v<Real> / 2;

  static Real Value(Real x) { return std::erfc(-x * kRootHalf) / 2; }
  static Real Slope(Real x) {
    return std::numbers::inv_sqrtpi_v<Real> * kRootHalf * std::exp(-x * x / 2);
  }
};

}  // namespace ogive::reference
