// float64, and the precise tier where there is no FMA: one element at a time, by the C library.
#include <cmath>
#include <cstring>
#include <numbers>

#include "cpu/kernels.h"

namespace ogive::cpu {
namespace {

// Every tail is 0 in double beyond this.
constexpr double kEnd = 40;

constexpr double kSqrtHalf = std::numbers::sqrt2 / 2;
constexpr double kDensityAtZero = std::numbers::inv_sqrtpi * kSqrtHalf;
constexpr double kTanhLinear = 4 * kDensityAtZero;
constexpr double kTanhCubic = 0.044715 * kTanhLinear;

// Q(a) of gelu-inl.h.
double Tail(Curve curve, double a) {
  if (curve == Curve::kGelu) return std::erfc(a * kSqrtHalf) / 2;
  const double decay = std::exp(-a * (kTanhLinear + kTanhCubic * a * a));
  return decay / (1 + decay);
}

double LibmSlope(Curve curve, double x) {
  const double a = std::abs(x);
  if (curve == Curve::kErf) return a > kEnd ? 0 : 2 * std::numbers::inv_sqrtpi * std::exp(-a * a);
  if (a > kEnd) return x > 0 ? 1 : 0;
  const double tail = Tail(curve, a);
  const double density = curve == Curve::kGelu
                             ? kDensityAtZero * std::exp(-a * a / 2)
                             : tail * (1 - tail) * (kTanhLinear + 3 * kTanhCubic * a * a);
  const double d = tail - a * density;
  return x > 0 ? 1 - d : d;
}

// Multiplies significands and adds exponents, so that no partial product leaves double's range.
double Product(double a, double b, double c) {
  const double partial = a * b;
  if (std::isnormal(partial) || !std::isfinite(b) || !std::isfinite(c)) return partial * c;
  int b_exponent = 0;
  int c_exponent = 0;
  const double significand = a * std::frexp(b, &b_exponent) * std::frexp(c, &c_exponent);
  return std::ldexp(significand, b_exponent + c_exponent);
}

template <class T, Curve kCurve, Form kForm>
void Loop(const Pointers& operands, int64_t count, Stores /*stores*/) {
  for (int64_t i = 0; i < count; ++i) {
    const auto read = [&](int operand) {
      T value;
      std::memcpy(&value, operands[operand] + i * sizeof value, sizeof value);
      return value;
    };
    const auto write = [&](int operand, T value) {
      std::memcpy(operands[operand] + i * sizeof value, &value, sizeof value);
    };
    const T x = read(0);
    if constexpr (kForm == Form::kForward) {
      write(1, LibmValue(kCurve, x));
    } else if constexpr (kForm == Form::kBackward) {
      write(2, LibmSlope(kCurve, x) * read(1));
    } else if constexpr (kForm == Form::kBias) {
      write(2, LibmValue(kCurve, x + read(1)));
    } else if constexpr (kForm == Form::kGate) {
      write(2, LibmValue(kCurve, x) * read(1));
    } else if constexpr (kForm == Form::kBiasBackward) {
      write(3, LibmSlope(kCurve, x + read(1)) * read(2));
    } else {
      const T dy = read(2);
      write(3, Product(LibmSlope(kCurve, x), read(1), dy));
      write(4, LibmValue(kCurve, x) * dy);
    }
  }
}

template <class T, Curve kCurve>
constexpr Kernel kForms[] = {
    Loop<T, kCurve, Form::kForward>,      Loop<T, kCurve, Form::kBackward>,
    Loop<T, kCurve, Form::kBias>,         Loop<T, kCurve, Form::kGate>,
    Loop<T, kCurve, Form::kBiasBackward>, Loop<T, kCurve, Form::kGateBackward>};

template <class T>
constexpr const Kernel* kCurves[] = {kForms<T, Curve::kErf>, kForms<T, Curve::kGelu>,
                                     kForms<T, Curve::kGeluTanh>};

}  // namespace

double LibmValue(Curve curve, double x) {
  if (curve == Curve::kErf) return std::erf(x);
  const double a = std::abs(x);
  if (a > kEnd) return x > 0 ? x : -0.0;
  const double tail = Tail(curve, a);
  return x * (x > 0 ? 1 - tail : tail);
}

Kernel LibmKernel(Curve curve, Form form, DType dtype) {
  const auto& curves = dtype == DType::kFloat64 ? kCurves<double> : kCurves<float>;
  return curves[static_cast<int>(curve)][static_cast<int>(form)];
}

}  // namespace ogive::cpu
