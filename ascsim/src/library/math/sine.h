#pragma once

#include "library/coefficients.h"
#include "library/common/values.h"

namespace ascsim::library {

// Up to a little past pi/2 from zero.
inline Values SineNearZero(const Values& x) { return x * Polynomial(x * x, kSine); }

}  // namespace ascsim::library
