#pragma once

#include "formulas/curves/ndtr.h"

namespace ogive::reference {

// x * Phi(x).
template <class Real>
struct Gelu {
  static Real Value(Real x) { return x * Ndtr<Real>::Value(x); }
  static Real Slope(Real x) { return Ndtr<Real>::Value(x) + x * Ndtr<Real>::Slope(x); }
};

}  // namespace ogive::reference
