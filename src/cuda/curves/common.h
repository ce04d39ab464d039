// What the curves share. A curve is a struct with Value and Slope, each in float for the standard
// tier and in double for the precise one, and with the forms that have kernels.
#pragma once

#include <cmath>

#include "cuda/instructions.h"

namespace ogive::cuda {

constexpr double kLog2E = 1.4426950408889634;

OGIVE_DEVICE float Horner(float, float last) { return last; }

// Coefficients from the lowest power up.
template <class... Rest>
OGIVE_DEVICE float Horner(float x, float first, float second, Rest... rest) {
  return std::fma(Horner(x, second, rest...), x, first);
}

// x * F(x) for a distribution with F(-a) = 1 - F(a). It works from the tail q = F(-a) at a = |x|,
// so nothing cancels on the negative side:
//   f(x) = max(x, 0) - a * q        f'(-a) = q - a * F'(a)        f'(a) = 1 - f'(-a)
// a is clamped where q has reached zero, so that an infinity never meets that zero.
template <class Distribution>
struct Ramp {
  OGIVE_DEVICE static float Value(float x) {
    const float a = MinKeepingNan(std::fabs(x), Distribution::kClamp);
    return std::fma(-a, Distribution::Tail(a), std::fmax(x, 0.0f));
  }

  OGIVE_DEVICE static float Slope(float x) {
    const float a = MinKeepingNan(std::fabs(x), Distribution::kClamp);
    const float q = Distribution::Tail(a);
    const float negative_side = std::fma(-a, Distribution::Density(a, q), q);
    return x < 0 ? negative_side : 1 - negative_side;
  }

  OGIVE_DEVICE static double Value(double x) {
    const double a = Magnitude(x);
    const double below = a * Distribution::Tail(a);
    return std::signbit(x) ? -below : x - below;
  }

  OGIVE_DEVICE static double Slope(double x) {
    const double a = Magnitude(x);
    const double q = Distribution::Tail(a);
    const double negative_side = q - a * Distribution::Density(a, q);
    return x < 0 ? negative_side : 1 - negative_side;
  }

 private:
  // Every tail has underflowed by 1000.
  OGIVE_DEVICE static double Magnitude(double x) {
    return std::fabs(x) > 1000 ? 1000 : std::fabs(x);
  }
};

// A logistic tail, from its odds.
OGIVE_DEVICE float TailWithOdds(float odds) { return odds * Reciprocal(1 + odds); }
OGIVE_DEVICE double TailWithOdds(double odds) { return odds / (1 + odds); }

}  // namespace ogive::cuda
