// The true values that every result is judged against. They come from the C library in double
// precision, share nothing with the kernels, and are themselves tested against MPFR.
#pragma once

#include "core/operators.h"

namespace ogive::reference {

// f(x), with the limits at the infinities and the sign of a vanishing result.
double Value(Curve curve, double x);

// f'(x), likewise.
double Slope(Curve curve, double x);

}  // namespace ogive::reference
