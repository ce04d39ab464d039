#pragma once

#include "formulas/curves/sigmoid.h"
#include "formulas/curves/silu.h"

namespace ogive::reference {

// x * sigmoid(1.702 x).
template <class Real>
struct GeluQuick {
  static constexpr Real kScale = 1.702L;

  static Real Value(Real x) { return x * Sigmoid(kScale * x); }
  static Real Slope(Real x) { return Silu<Real>::Slope(kScale * x); }
};

}  // namespace ogive::reference
