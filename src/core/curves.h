// The table of curves: the functions f of one variable that the operators apply.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

namespace ogive {

// Code that depends on the curve reads its row, or switches over it with no default. A curve that
// such a switch lacks does not compile.
enum class Curve : uint8_t { kErf, kGelu, kGeluTanh, kGeluQuick, kSilu, kErfc, kNdtr };

enum class Symmetry : uint8_t {
  kOdd,   // f(-x) = -f(x)
  kRamp,  // f(-x) = f(x) - x, as for x times a distribution function
  kStep,  // f(-x) = 2 f(0) - f(x), with a tail that falls to zero
};

struct CurveInfo {
  Curve curve;
  std::string_view name;
  Symmetry symmetry;
  double at_minus_infinity;
  double at_infinity;
  int precise_ulps;  // The bound in float32. A kStep curve keeps it in every tier.
  int float64_ulps;
  bool has_tanh_form;  // Takes Approximate::kTanh.
  bool is_cpu_only;
};

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

// clang-format off
inline constexpr CurveInfo kCurves[] = {
  {Curve::kErf,       "erf",        Symmetry::kOdd,  -1,   1,          2, 2, false, false},
  {Curve::kGelu,      "gelu",       Symmetry::kRamp, -0.0, kUnbounded, 4, 8, true,  false},
  {Curve::kGeluTanh,  "gelu-tanh",  Symmetry::kRamp, -0.0, kUnbounded, 4, 8, true,  false},
  {Curve::kGeluQuick, "gelu-quick", Symmetry::kRamp, -0.0, kUnbounded, 4, 8, false, false},
  {Curve::kSilu,      "silu",       Symmetry::kRamp, -0.0, kUnbounded, 4, 8, false, false},
  {Curve::kErfc,      "erfc",       Symmetry::kStep, 2,    0,          4, 8, false, true},
  {Curve::kNdtr,      "ndtr",       Symmetry::kStep, 0,    1,          4, 8, false, true},
};
// clang-format on

constexpr const CurveInfo& Describe(Curve curve) {
  return kCurves[static_cast<std::size_t>(curve)];
}

static_assert(
    [] {
      for (const CurveInfo& info : kCurves) {
        if (&Describe(info.curve) != &info) return false;
      }
      return true;
    }(),
    "each row of kCurves must stand at its enumerator's value");

}  // namespace ogive
