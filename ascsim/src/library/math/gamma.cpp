// Both are fitted for positive arguments, and reflected.
#include <cmath>
#include <numbers>

#include "ascsim/library/exponential.h"
#include "library/math/sine.h"

namespace ascsim::library {
namespace {

using std::numbers::pi;

// Below 1, lgamma(a) = lgamma(a + 1) - ln(a).
Values LogGammaOfPositive(const Values& a, const Values& log_a) {
  const Values is_small = a < 1;
  const Values past_one = Select(is_small, a, a - 1);
  const Values past_two = past_one - 1;
  const Values near = past_one * past_two * Polynomial(past_two, kLogGammaNear);
  const Values inverse = 1 / a;
  const Values far =
      MulAdd(a - 0.5, log_a - 1,
             MulAdd(inverse, Polynomial(inverse * inverse, kStirling), (std::log(2 * pi) - 1) / 2));
  return Select(a < kLogGammaSplit, Select(is_small, near - log_a, near), far);
}

// gamma(-a) gamma(a) = -pi / (a sin(pi a))
Values LogGamma(const Values& x) {
  const Values a = Abs(x);
  const Values log_a = Ln(a);
  const Values positive = LogGammaOfPositive(a, log_a);
  const Values sine = SineNearZero(Abs(a - Rint(a)) * pi) * (1 / pi);
  const Values reflected = Select(Equal(sine, 0), HUGE_VAL, -(Ln(sine) + log_a + positive));
  return Select(Equal(a, HUGE_VAL), a, Select(x < 0, reflected, positive));
}

// digamma(a) = digamma(a + 1) - 1/a, until the asymptotic form holds.
Values DigammaOfPositive(const Values& a) {
  const Values shifted = a + kDigammaShift;
  const Values inverse = 1 / shifted;
  const Values square = inverse * inverse;
  Values sum = MulAdd(square, Polynomial(square, kDigammaFar), inverse * 0.5);
  for (int step = static_cast<int>(kDigammaShift) - 1; step > 0; --step) sum = sum + 1 / (a + step);
  return Ln(shifted) - sum - 1 / a;
}

// digamma(x) = digamma(1 - x) - pi cot(pi x)
Values DigammaOfAny(const Values& x) {
  const Values is_negative = x < 0;
  const Values positive = DigammaOfPositive(Select(is_negative, 1 - x, x));
  const Values rest = x - Rint(x);
  const Values cotangent = SineNearZero((0.5 - Abs(rest)) * pi) / SineNearZero(rest * pi);
  return Select(is_negative, Select(Equal(rest, 0), NAN, MulAdd(cotangent, -pi, positive)),
                positive);
}

}  // namespace

void Lgamma(const Arguments& arguments, bool reuses_source) {
  MapFloats(arguments, InPlace::kSurvived, kLgammaTiles, LogGamma, reuses_source);
}

void Digamma(const Arguments& arguments, bool reuses_source) {
  MapFloats(arguments, InPlace::kSurvived, kDigammaTiles, DigammaOfAny, reuses_source);
}

}  // namespace ascsim::library
