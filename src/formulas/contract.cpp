#include "formulas/contract.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "formulas/reference.h"

namespace ogive {
namespace {

struct Format {
  double epsilon;
  double smallest_normal;
  double largest;
};

constexpr Format FormatOf(DType dtype) {
  using Double = std::numeric_limits<double>;
  constexpr Format kFormats[] = {{0x1p-23, 0x1p-126, 0x1.fffffep127},
                                 {0x1p-10, 0x1p-14, 0x1.ffcp15},
                                 {0x1p-7, 0x1p-126, 0x1.fep127},
                                 {Double::epsilon(), Double::min(), Double::max()}};
  return kFormats[static_cast<int>(dtype)];
}

constexpr double kFloat64SlopeBound = 4e-15;

constexpr double kSteepestSlope = 1.13;  // Of either form of GELU.

// A relative or ULP bound, which gives way to an absolute one among the subnormals.
double DownToNormal(DType dtype, double bound, double y) {
  return std::abs(y) < SmallestNormal(dtype) ? SmallestNormal(dtype) : bound;
}

Expectation WithinUlps(DType dtype, int ulps, double y) {
  return {y, DownToNormal(dtype, ulps * UlpAt(dtype, y), y)};
}

bool IsInRange(const CurveInfo& curve, double y) {
  // A ramp dips below its lower limit; the others lie between their two.
  if (curve.symmetry == Symmetry::kRamp) return true;
  const auto [lowest, highest] = std::minmax(curve.at_minus_infinity, curve.at_infinity);
  return lowest <= y && y <= highest;
}

// The factor may be a product of two doubles, which needs the wider range.
template <class Real>
Expectation Times(const Expectation& value, Real factor) {
  return {static_cast<double>(value.want * factor),
          static_cast<double>(value.tolerance * std::abs(factor))};
}

}  // namespace

std::array<double, 2> LinearSum(DType dtype, std::span<const double> x,
                                std::span<const double> weight, double bias) {
  double sum = bias;
  double magnitude = std::abs(bias);
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum += x[i] * weight[i];
    magnitude += std::abs(x[i] * weight[i]);
  }
  // A whole unit for each step rather than half, since matrix units may truncate, or flush.
  const Format format = FormatOf(dtype == DType::kFloat64 ? dtype : DType::kFloat32);
  const double step = format.epsilon * magnitude + format.smallest_normal;
  return {sum, std::isfinite(sum) ? static_cast<double>(x.size() + 1) * step : 0};
}

double UlpAt(DType dtype, double value) {
  const Format format = FormatOf(dtype);
  const double magnitude = std::clamp(std::abs(value), format.smallest_normal, format.largest);
  constexpr uint64_t kExponentBits = 0x7ff0'0000'0000'0000;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) & kExponentBits) * format.epsilon;
}

double SmallestNormal(DType dtype) { return FormatOf(dtype).smallest_normal; }

double LargestFinite(DType dtype) { return FormatOf(dtype).largest; }

Expectation Contract::ValueAt(double x) const {
  const CurveInfo& curve = Describe(curve_);
  if (dtype_ == DType::kFloat64) {
    return WithinUlps(dtype_, curve.float64_ulps, reference::ExtendedValue(curve_, x));
  }
  const double y = reference::Value(curve_, x);
  if (accuracy_ == Accuracy::kPrecise || curve.symmetry == Symmetry::kStep) {
    return WithinUlps(DType::kFloat32, curve.precise_ulps, y);
  }
  const double scale = std::max(1.0, std::abs(y));
  if (accuracy_ == Accuracy::kFast) return {y, 1e-4 * scale};
  if (curve.symmetry == Symmetry::kRamp && x < -1) return {y, 5e-7 * scale};
  return {y, std::min(5e-7 * scale, DownToNormal(DType::kFloat32, 1e-5 * std::abs(y), y))};
}

Expectation Contract::SlopeAt(double x) const {
  const double bound = dtype_ == DType::kFloat64          ? kFloat64SlopeBound
                       : accuracy_ == Accuracy::kFast     ? 1e-4
                       : accuracy_ == Accuracy::kStandard ? 1e-6
                                                          : 3e-7;
  return {reference::Slope(curve_, x), bound};
}

// Adds half a unit of the output type, at the largest magnitude that the bound allows. In float64,
// `want` is itself rounded by as much.
Expectation Contract::Rounded(Expectation exact) const {
  const double unit = UlpAt(dtype_, std::abs(exact.want) + exact.tolerance);
  exact.tolerance += dtype_ == DType::kFloat64 ? unit : unit / 2;
  return exact;
}

double Contract::Sum(double x, double bias) const {
  if (dtype_ == DType::kFloat64) return x + bias;
  return static_cast<float>(x) + static_cast<float>(bias);
}

Expectation Contract::Expect(std::span<const double> inputs, std::size_t output) const {
  const double x = inputs[0];
  Expectation expected{};
  switch (form_) {
    case Form::kForward:
      expected = ValueAt(x);
      break;
    case Form::kBias:
      expected = ValueAt(Sum(x, inputs[1]));
      break;
    case Form::kGate:
      expected = Times(ValueAt(x), inputs[1]);
      break;
    case Form::kBackward:
      expected = Times(SlopeAt(x), inputs[1]);
      break;
    case Form::kBiasBackward:
      expected = Times(SlopeAt(Sum(x, inputs[1])), inputs[2]);
      break;
    case Form::kGateBackward:
      expected = output == 0 ? Times(SlopeAt(x), static_cast<long double>(inputs[1]) * inputs[2])
                             : Times(ValueAt(x), inputs[2]);
      break;
    case Form::kLinear:
      expected = ValueAt(x);
      expected.tolerance += kSteepestSlope * inputs[1];
      break;
  }
  // A backward bound already holds its product's rounding, unless that product is subnormal.
  const bool has_own_rounding =
      SizeOf(dtype_) == 2 || form_ == Form::kGate || form_ == Form::kGateBackward;
  const bool is_product = form_ != Form::kForward && form_ != Form::kBias && form_ != Form::kLinear;
  if (has_own_rounding || (is_product && std::abs(expected.want) < SmallestNormal(dtype_))) {
    expected = Rounded(expected);
  }
  if (dtype_ == DType::kFloat16 && accuracy_ == Accuracy::kFast) {
    expected.tolerance = std::max(expected.tolerance, 1e-3 + 1e-3 * std::abs(expected.want));
  }
  return expected;
}

bool Contract::Holds(std::span<const double> inputs, const Expectation& expected,
                     double got) const {
  const double x = inputs[0];
  const double want = expected.want;
  // The bounds are for finite factors: an infinite one magnifies any error, even an underflow.
  for (const double factor : inputs.subspan(1)) {
    if (std::isinf(factor) && form_ != Form::kBias && !std::isnan(x)) return !std::isfinite(got);
  }
  if (std::isnan(want) || std::isnan(got)) return std::isnan(want) && std::isnan(got);
  if (std::isinf(want)) return got == want;
  const bool is_ramp = Describe(curve_).symmetry == Symmetry::kRamp;
  if (form_ == Form::kForward) {
    if (!IsInRange(Describe(curve_), got)) return false;
    const bool is_limit = std::isinf(x) || (is_ramp && x == LargestFinite(dtype_));
    if (x == 0 || is_limit) {
      const bool sign_counts = accuracy_ == Accuracy::kPrecise;
      return got == want && (!sign_counts || std::signbit(got) == std::signbit(want));
    }
  }
  if (form_ == Form::kBackward && is_ramp && std::isinf(x)) return got == want;
  if (std::isinf(got)) {
    return (got > 0) == (want > 0) && std::abs(want) + expected.tolerance > LargestFinite(dtype_);
  }
  return std::abs(got - want) <= expected.tolerance;
}

[[gnu::flatten]] bool Contract::HoldsAtEach(std::span<const double> x, double second,
                                            const double* got, Expectation* expected) const {
  const auto check = [=](Contract contract, std::size_t input_count) {
    bool all_hold = true;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double inputs[kMaxInputs] = {x[i], second};
      const Expectation here = contract.Expect({inputs, input_count});
      all_hold &= contract.Holds({inputs, input_count}, here, got[i]);
      expected[i] = here;
    }
    return all_hold;
  };
  // The long sweeps get loops of their own, from which the compiler drops the other cases.
  if (dtype_ == DType::kFloat32 && form_ == Form::kForward) {
    return check({curve_, Form::kForward, DType::kFloat32, accuracy_}, 1);
  }
  if (dtype_ == DType::kFloat32 && form_ == Form::kBackward) {
    return check({curve_, Form::kBackward, DType::kFloat32, accuracy_}, 2);
  }
  return check(*this, form_ == Form::kForward ? 1 : 2);
}

}  // namespace ogive
