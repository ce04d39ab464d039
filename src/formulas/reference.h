// The true values that every result is judged against. They come from the C library, share
// nothing with the SIMD kernels, and are themselves tested against MPFR. curves/ has each
// definition.
#pragma once

#include "core/curves.h"

namespace ogive::reference {

// f(x), with the limits at the infinities and the sign of a vanishing result.
double Value(Curve curve, double x);

// The same through long double, for float64 results. It is several times slower, but a tail
// magnifies the rounding of its argument a thousandfold, which double cannot spare.
double ExtendedValue(Curve curve, double x);

// f'(x), with its limits.
double Slope(Curve curve, double x);

}  // namespace ogive::reference
