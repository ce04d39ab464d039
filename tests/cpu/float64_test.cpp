// float64 against MPFR: at random points, at the joins between pieces, and in the tails.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <random>
#include <utility>

#include "../core/mpfr_curves.h"
#include "core/operators.h"
#include "formulas/contract.h"
#include "formulas/reference.h"
#include "targets.h"

namespace ogive {
namespace {

// Where the tail of a curve that has one falls to `value`.
double InputGiving(const CurveInfo& curve, double value) {
  double inside = 1;
  double outside = 800;
  const double side = curve.at_infinity == 0 ? 1 : -1;
  for (int step = 0; step < 60; ++step) {
    const double middle = (inside + outside) / 2;
    const bool is_inside = std::abs(reference::ExtendedValue(curve.curve, side * middle)) > value;
    (is_inside ? inside : outside) = middle;
  }
  return inside;
}

// OGIVE_RANDOM_POINTS sets how many are drawn from each of three distributions.
std::vector<double> Inputs(const CurveInfo& curve) {
  const char* given = std::getenv("OGIVE_RANDOM_POINTS");
  const long count = given == nullptr ? 1000 : std::strtol(given, nullptr, 10);
  const bool has_tail = curve.symmetry != Symmetry::kOdd;
  const double end = has_tail ? InputGiving(curve, 0) : 6;
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> unit;
  std::vector<double> magnitudes;
  for (long i = 0; i < count; ++i) {
    magnitudes.insert(magnitudes.end(), {unit(random) * 4, unit(random) * end * 1.02,
                                         std::exp2(-std::pow(1074.0, unit(random)))});
  }
  // erf's pieces meet at odd multiples of 0.2, and subnormals have a path of their own.
  const double normal = SmallestNormal(DType::kFloat64);
  std::vector<double> joins = {0,      normal / 2, normal * 0.5 / std::numbers::inv_sqrtpi,
                               normal, 2 * normal, end};
  for (int k = 1; k <= 31; k += 2) joins.push_back(k * 0.2);
  if (has_tail) joins.push_back(InputGiving(curve, normal));
  for (double join : joins) {
    for (int i = 0; i < 16; ++i) join = std::nextafter(join, 0);
    for (int i = 0; i < 32; ++i)
      magnitudes.push_back(std::exchange(join, std::nextafter(join, 1e9)));
  }
  std::vector<double> inputs;
  for (const double magnitude : magnitudes) inputs.insert(inputs.end(), {magnitude, -magnitude});
  return inputs;
}

class Float64 : public OnEveryTarget {};

// Here a subnormal result must be within so many ULP too, which is more than the contract asks.
TEST_P(Float64, IsWithinItsUlpsOfMpfr) {
  for (const OperatorInfo& info : kOperators) {
    if (info.form != Form::kForward) continue;
    const std::vector<double> x = Inputs(Describe(info.curve));
    std::vector<double> y(x.size());
    const ConstView input(x);
    const View output(y);
    ogive::Run(info.op, {&input, 1}, {&output, 1});
    double worst = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      BigFloat want(80);
      Define(info.curve, want, BigFloat(53, x[i]));
      const double ulp = UlpAt(DType::kFloat64, mpfr_get_d(want, MPFR_RNDZ));
      ASSERT_EQ(std::signbit(y[i]), mpfr_signbit(mpfr_ptr{want}) != 0)
          << info.name << " at " << x[i];
      mpfr_sub_d(want, want, y[i], MPFR_RNDN);
      mpfr_div_d(want, want, ulp, MPFR_RNDN);
      const double ulps = std::abs(mpfr_get_d(want, MPFR_RNDN));
      ASSERT_LE(ulps, Describe(info.curve).float64_ulps)
          << info.name << " at " << std::hexfloat << x[i];
      worst = std::max(worst, ulps);
    }
    std::printf("%-10s %.2f ULP at worst, in %zu points\n", info.name.data(), worst, x.size());
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Float64, testing::ValuesIn(OnEveryTarget::Here()),
                         OnEveryTarget::NameOf);

}  // namespace
}  // namespace ogive
