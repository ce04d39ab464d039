// The yardsticks themselves: the reference against MPFR, and the contract against its wording.
#include "formulas/reference.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "core/elements.h"
#include "formulas/contract.h"
#include "mpfr_curves.h"

namespace ogive {
namespace {

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The slope is a difference quotient, so it owes nothing to the reference's own derivation.
std::pair<double, double> ValueAndSlope(Curve curve, double at) {
  constexpr int kStepExponent = 80;
  mpfr_t x, y, next;
  mpfr_inits2(320, x, y, next, static_cast<mpfr_ptr>(nullptr));
  mpfr_set_d(x, at, MPFR_RNDN);
  Define(curve, y, x);
  mpfr_add_d(x, x, std::ldexp(1, -kStepExponent), MPFR_RNDN);
  Define(curve, next, x);
  mpfr_sub(next, next, y, MPFR_RNDN);
  const std::pair result(mpfr_get_d(y, MPFR_RNDN),
                         std::ldexp(mpfr_get_d(next, MPFR_RNDN), kStepExponent));
  mpfr_clears(x, y, next, static_cast<mpfr_ptr>(nullptr));
  return result;
}

TEST(Reference, AgreesWithMpfr) {
  std::vector<double> inputs;
  for (int i = -1300; i <= 1300; ++i) inputs.push_back(i * 0.01);
  for (int exponent = -149; exponent < 4; ++exponent) inputs.push_back(std::ldexp(-1.3, exponent));
  for (int exponent = -149; exponent < 128; ++exponent) inputs.push_back(std::ldexp(1.7, exponent));
  for (int i = 0; i < 200; ++i)
    inputs.insert(inputs.end(), {13 + i * 0.131, -13 - i * 0.131, -40 - i * 3.7});
  for (const CurveInfo& info : kCurves) {
    const Curve curve = info.curve;
    for (const double x : inputs) {
      const auto [value, slope] = ValueAndSlope(curve, x);
      const double error = std::abs(reference::Value(curve, x) - value);
      ASSERT_LE(std::abs(reference::ExtendedValue(curve, x) - value),
                2 * UlpAt(DType::kFloat64, value))
          << info.name << " at " << x;
      ASSERT_LE(error, 1e-13 * std::max(std::abs(value), 1e-80)) << info.name << " at " << x;
      ASSERT_LE(error, 5e-16 * std::max(1.0, std::abs(value))) << info.name << " at " << x;
      ASSERT_NEAR(reference::Slope(curve, x), slope, 1e-15) << info.name << " at " << x;
    }
  }
}

// Rounded to odd, so that rounding it again to a short type is still correct.
double ValueRoundedToOdd(Curve curve, double at) {
  mpfr_t x, y;
  mpfr_inits2(192, x, y, static_cast<mpfr_ptr>(nullptr));
  mpfr_set_d(x, at, MPFR_RNDN);
  Define(curve, y, x);
  const double cut = mpfr_get_d(y, MPFR_RNDZ);
  const uint64_t is_inexact = mpfr_cmp_d(y, cut) != 0 ? 1 : 0;
  mpfr_clears(x, y, static_cast<mpfr_ptr>(nullptr));
  return std::bit_cast<double>(std::bit_cast<uint64_t>(cut) | is_inexact);
}

TEST(Cpu, RoundsEvery16BitResultCorrectly) {
  std::vector<uint16_t> inputs(1 << 16);
  std::iota(inputs.begin(), inputs.end(), 0);
  std::vector<uint16_t> got(inputs.size());
  for (const OperatorInfo& info : kOperators) {
    if (info.form != Form::kForward) continue;
    for (const DType dtype : {DType::kFloat16, DType::kBFloat16}) {
      const ConstView x(inputs.data(), dtype, std::ssize(inputs));
      const View y(got.data(), dtype, std::ssize(got));
      ogive::Run(info.op, {&x, 1}, {&y, 1});
      for (const uint16_t bits : inputs) {
        const double at = LoadElement(dtype, inputs.data(), bits);
        if (!std::isfinite(at)) continue;
        const double value = ValueRoundedToOdd(info.curve, at);
        const uint16_t want = dtype == DType::kFloat16 ? ToFloat16(value) : ToBFloat16(value);
        ASSERT_EQ(got[bits], want) << info.name << " at " << at;
      }
    }
  }
}

TEST(Contract, DrawsEachLineWhereItIsWritten) {
  using enum Curve;
  using enum Form;
  using enum DType;
  using enum Accuracy;
  constexpr double kGeluOf1 = 0.8413447460685429;
  constexpr double kErfOfMilli = 1.1283787909692365e-3;
  constexpr double kGeluOfMinus6 = -5.919525870226189e-9;
  constexpr double kErfcOf5 = 1.537459794428035e-12;
  constexpr double kSlopeAt1 = 1.0833154705876863;
  constexpr struct {
    const char* why;
    Curve curve;
    Form form;
    DType dtype;
    Accuracy accuracy;
    double x, second, allowed, refused;
  } kCases[] = {
      {"fast is absolute", kGelu, kForward, kFloat32, kFast, 1, 0, kGeluOf1 + 9.9e-5,
       kGeluOf1 + 1.01e-4},
      {"and scales above 1", kGelu, kForward, kFloat32, kFast, 100, 0, 100.0099, 100.0101},
      {"standard", kGelu, kForward, kFloat32, kStandard, 1, 0, kGeluOf1 - 4.9e-7,
       kGeluOf1 - 5.1e-7},
      {"standard erf is relative", kErf, kForward, kFloat32, kStandard, 1e-3, 0,
       kErfOfMilli * 1.0000099, kErfOfMilli * 1.0000101},
      {"standard may lose the tail", kGelu, kForward, kFloat32, kStandard, -6, 0, 0, 5.1e-7},
      {"precise may not", kGelu, kForward, kFloat32, kPrecise, -6, 0, kGeluOfMinus6 + 3.9 * 0x1p-51,
       kGeluOfMinus6 + 4.1 * 0x1p-51},
      {"subnormals may flush", kErf, kForward, kFloat32, kPrecise, 1e-40, 0, 0, 2e-38},
      {"half a unit more", kGelu, kForward, kBFloat16, kStandard, 1, 0, kGeluOf1 + 0x1p-9,
       kGeluOf1 + 0x1.01p-9},
      {"the contest's rule", kGelu, kForward, kFloat16, kFast, 1, 0, kGeluOf1 + 1.8e-3,
       kGeluOf1 + 1.9e-3},
      {"erf stays in range", kErf, kForward, kFloat32, kFast, 5, 0, 1, 1.0000001},
      {"zero gives zero", kGelu, kForward, kFloat32, kFast, 0, 0, -0.0, 1e-30},
      {"precise keeps its sign", kGelu, kForward, kFloat32, kPrecise, -0.0, 0, -0.0, 0},
      {"the lower limit", kGelu, kForward, kFloat32, kFast, -kInf, 0, 0, -1e-9},
      {"is not NaN", kGeluTanh, kForward, kFloat32, kFast, -kInf, 0, 0, kNan},
      {"the largest value", kGelu, kForward, kFloat16, kFast, 65504, 0, 65504, kInf},
      {"NaN stays", kErf, kForward, kFloat32, kFast, kNan, 0, kNan, 1},
      {"per unit of dy", kGelu, kBackward, kFloat32, kStandard, 1, 4, 4 * kSlopeAt1 + 3.9e-6,
       4 * kSlopeAt1 + 4.1e-6},
      {"the slope's limit", kGelu, kBackward, kFloat32, kFast, kInf, 1, 1, 1.00001},
      {"bias adds in float32", kGelu, kBias, kFloat32, kStandard, 3, -2, kGeluOf1,
       kGeluOf1 + 5.1e-7},
      {"a gate scales the bound", kGelu, kGate, kFloat32, kFast, 1, -2, -2 * kGeluOf1 + 1.9e-4,
       -2 * kGeluOf1 + 2.1e-4},
      {"silu has GELU's bounds", kSilu, kForward, kFloat32, kStandard, -20, 0, 0, 5e-7},
      {"erfc keeps its tail in every tier", kErfc, kForward, kFloat32, kFast, 5, 0,
       kErfcOf5 + 3.9 * 0x1p-63, kErfcOf5 + 4.1 * 0x1p-63},
      {"ndtr stays in range", kNdtr, kForward, kFloat32, kFast, 9, 0, 1, 1.0000001},
      {"float64 keeps the tail", kGelu, kForward, kFloat64, kFast, -6, 0,
       kGeluOfMinus6 + 7 * 0x1p-80, kGeluOfMinus6 + 10 * 0x1p-80},
      {"a product may overflow", kGelu, kGate, kFloat16, kStandard, 60000, 2, kInf, 65504},
  };
  for (const auto& test : kCases) {
    const Contract contract(test.curve, test.form, test.dtype, test.accuracy);
    const double both[] = {test.x, test.second};
    const std::span inputs(both, test.form == kForward ? 1 : 2);
    EXPECT_TRUE(contract.Holds(inputs, contract.Expect(inputs), test.allowed)) << test.why;
    EXPECT_FALSE(contract.Holds(inputs, contract.Expect(inputs), test.refused)) << test.why;
  }
}

TEST(Elements, SixteenBitTypesRoundToNearestEven) {
  EXPECT_EQ(Float16ToFloat(0x3c00), 1.0f);
  EXPECT_EQ(Float16ToFloat(0x8001), -0x1p-24f);
  EXPECT_EQ(BFloat16ToFloat(0xc040), -3.0f);
  const auto check = [](auto widen, auto round, uint16_t infinity) {
    for (uint16_t bits = 0; bits < infinity; ++bits) {
      const double value = widen(bits);
      const double gap = bits + 1 < infinity ? widen(bits + 1) - value : value - widen(bits - 1);
      const double tie = value + gap / 2;
      ASSERT_EQ(round(-value), bits | 0x8000);
      ASSERT_EQ(round(std::nextafter(tie, 0)), bits);
      ASSERT_EQ(round(tie), bits + bits % 2);
      ASSERT_EQ(round(std::nextafter(tie, kInf)), bits + 1);
    }
    EXPECT_EQ(round(1e300), infinity);
    EXPECT_TRUE(std::isnan(widen(round(kNan))));
  };
  check(Float16ToFloat, ToFloat16, 0x7c00);
  check(BFloat16ToFloat, ToBFloat16, 0x7f80);
}

}  // namespace
}  // namespace ogive
