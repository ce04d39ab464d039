#include "formulas/reference.h"

#include <cmath>
#include <numbers>

namespace ogive::reference {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::sqrt2;

// Beyond this every curve has reached its limit in double; stopping keeps 0 * inf out.
constexpr double kFlatBeyond = 64;

constexpr double kTanhScale = 2 * sqrt2 * inv_sqrtpi;  // 2 sqrt(2 / pi)
constexpr double kTanhCubic = 0.044715;

// Phi by erfc, since 1 + erf cancels on the negative side.
double NormalCdf(double x) { return 0.5 * std::erfc(-x / sqrt2); }

// (1 + tanh(u / 2)) / 2, likewise without the cancellation.
double Logistic(double u) {
  const double e = std::exp(-std::abs(u));
  return (u < 0 ? e : 1) / (1 + e);
}

double TanhArgument(double x) { return kTanhScale * x * (1 + kTanhCubic * x * x); }

}  // namespace

double Value(Curve curve, double x) {
  if (curve == Curve::kErf) return std::erf(x);
  if (std::abs(x) > kFlatBeyond) return x > 0 ? x : -0.0;
  return x * (curve == Curve::kGelu ? NormalCdf(x) : Logistic(TanhArgument(x)));
}

double Slope(Curve curve, double x) {
  if (std::abs(x) > kFlatBeyond) return curve != Curve::kErf && x > 0 ? 1 : 0;
  if (curve == Curve::kErf) return 2 * inv_sqrtpi * std::exp(-x * x);
  if (curve == Curve::kGelu) return NormalCdf(x) + x * inv_sqrtpi / sqrt2 * std::exp(-x * x / 2);
  const double u = TanhArgument(x);
  const double du = kTanhScale * (1 + 3 * kTanhCubic * x * x);
  return Logistic(u) * (1 + x * du * Logistic(-u));
}

}  // namespace ogive::reference
