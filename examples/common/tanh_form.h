// The tanh form of GELU is a logistic curve in disguise, which spares it a tanh:
//   x/2 * (1 + tanh(sqrt(2/pi) * u)) = x / (1 + exp(-2 sqrt(2/pi) * u)),  u = x + 0.044715 x^3.
// It is off from the exact GELU by up to 4.7e-4, and gives NaN at minus infinity.
#pragma once

namespace examples {

constexpr float kCubicWeight = 0.044715f;
constexpr float kExponentScale = -1.5957691f;

}  // namespace examples
