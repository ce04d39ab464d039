#pragma once

#include <cmath>

#include "formulas/curves/erf.h"

namespace ogive::reference {

// 1 - erf(x).
template <class Real>
struct Erfc {
  static Real Value(Real x) { return std::erfc(x); }
  static Real Slope(Real x) { return -Erf<Real>::Slope(x); }
};

}  // namespace ogive::reference
