#pragma once

#include "formulas/curves/sigmoid.h"

namespace ogive::reference {

// x * sigmoid(x).
template <class Real>
struct Silu {
  static Real Value(Real x) { return x * Sigmoid(x); }
  static Real Slope(Real x) { return Sigmoid(x) * (1 + x * Sigmoid(-x)); }
};

}  // namespace ogive::reference
