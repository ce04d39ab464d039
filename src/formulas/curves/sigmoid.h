#pragma once

#include <cmath>

namespace ogive::reference {

// 1 / (1 + exp(-u)), without overflow.
template <class Real>
Real Sigmoid(Real u) {
  const Real e = std::exp(-std::abs(u));
  return (u < 0 ? e : 1) / (1 + e);
}

}  // namespace ogive::reference
