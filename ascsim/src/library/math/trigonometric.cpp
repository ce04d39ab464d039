#include "ascsim/library/trigonometric.h"

#include <cmath>
#include <numbers>

#include "library/math/sine.h"

namespace ascsim::library {
namespace {

using std::numbers::inv_pi;
using std::numbers::pi;

constexpr uint32_t kAnyAngleInstructions = 70;

// The sine of x - turns * pi, negated where `whole` is odd. All parts of pi but the last are short
// enough for their products to be exact, as long as x is within 65504 of zero.
Values ReducedSine(const Values& x, const Values& turns, const Values& whole) {
  Values rest = x;
  for (const float part : kPiParts) rest = MulAdd(turns, -part, rest);
  return SineNearZero(rest) * (MulAdd(Floor(whole * 0.5), 4, whole * -2) + 1);
}

Values Sine(const Values& x) {
  const Values turns = Rint(x * inv_pi);
  return ReducedSine(x, turns, turns);
}

Values Cosine(const Values& x) {
  const Values whole = Rint(MulAdd(x, inv_pi, 0.5));
  return Max(Min(ReducedSine(x, whole - 0.5, whole), 1), -1);
}

Values SineOfAnyAngle(const Values& x) {
  return InDoubles([](double a, double) { return std::sin(a); }, x, x, kAnyAngleInstructions);
}

Values CosineOfAnyAngle(const Values& x) {
  return InDoubles([](double a, double) { return std::cos(a); }, x, x, kAnyAngleInstructions);
}

void MapAnyAngle(const Arguments& arguments, Values (*formula)(const Values&)) {
  RequireRegisters(arguments);
  RequireTypes(arguments, kFloats);
  Map(arguments, InPlace::kSurvived, {}, [&](Sources x) {
    x[0].routine->NeedScratch(AnyAngleBytes(arguments.count));
    return formula(x[0]);
  });
}

// Above 1/2, asin(a) = pi/2 - 2 asin(sqrt((1 - a) / 2)). This is the inner arcsine on either side.
struct FoldedArcsine {
  explicit FoldedArcsine(const Values& x) {
    const Values a = Abs(x);
    is_folded = a > 0.5;
    const Values square = Select(is_folded, MulAdd(a, -0.5, 0.5), a * a);
    const Values root = Select(is_folded, Sqrt(square), a);
    angle = MulAdd(root * square, Polynomial(square, kArcsine), root);
  }

  Values is_folded;
  Values angle;
};

Values WithSignOf(const Values& x, const Values& size) { return Select(x < 0, -size, size); }

}  // namespace

void Sin(const Arguments& arguments, bool reuses_source, bool takes_any_angle) {
  if (takes_any_angle) return MapAnyAngle(arguments, SineOfAnyAngle);
  MapFloats(arguments, InPlace::kSurvived, kSinTiles, Sine, reuses_source);
}

void Cos(const Arguments& arguments, bool reuses_source, bool takes_any_angle) {
  if (takes_any_angle) return MapAnyAngle(arguments, CosineOfAnyAngle);
  MapFloats(arguments, InPlace::kSurvived, kCosTiles, Cosine, reuses_source);
}

void SinCos(const Arguments& arguments, const Operand& cosines) {
  RequireTypes(arguments, arguments.dst.type, 0, kFloats);
  Map(arguments, InPlace::kSurvived, {}, [&](Sources x) {
    x[0].routine->Write("dst1", cosines, CosineOfAnyAngle(x[0]));
    return SineOfAnyAngle(x[0]);
  });
}

void Tan(const Arguments& arguments) {
  MapFloats(arguments, InPlace::kSurvived, kTanTiles,
            [](const Values& x) { return Sine(x) / Cosine(x); });
}

void Asin(const Arguments& arguments) {
  MapFloats(arguments, InPlace::kSurvivedInRegisters, kAsinTiles, [](const Values& x) {
    const auto [is_folded, angle] = FoldedArcsine(x);
    return WithSignOf(x, Select(is_folded, MulAdd(angle, -2, pi / 2), angle));
  });
}

void Acos(const Arguments& arguments) {
  MapFloats(arguments, InPlace::kSurvivedInRegisters, kAcosTiles, [](const Values& x) {
    const auto [is_folded, angle] = FoldedArcsine(x);
    const Values of_size = Select(is_folded, angle * 2, pi / 2 - angle);
    return Select(x < 0, pi - of_size, of_size);
  });
}

// Above 1, atan(a) = pi/2 - atan(1/a).
void Atan(const Arguments& arguments, bool is_configured) {
  if (is_configured) {
    RequireRegisters(arguments);
    RequireTypes(arguments, SetOf(Type::kFloat));
  }
  MapFloats(arguments, InPlace::kSurvived, kAtanTiles, [](const Values& x) {
    const Values a = Abs(x);
    const Values is_folded = a > 1;
    const Values t = Select(is_folded, 1 / a, a);
    const Values square = t * t;
    const Values angle = MulAdd(t * square, Polynomial(square, kArctangent), t);
    return WithSignOf(x, Select(is_folded, pi / 2 - angle, angle));
  });
}

// Scaled by the larger side, so that no square overflows.
void Hypot(const Arguments& arguments) {
  RequireTypes(arguments, arguments.dst.type, 0, kFloats | kBfloats);
  Map(arguments, InPlace::kSurvived, {}, [](Sources x) {
    const Values a = Abs(x[0]);
    const Values b = Abs(x[1]);
    const Values larger = Max(a, b);
    const Values smaller = Min(a, b);
    const Values ratio = Select(Equal(smaller, 0), smaller, smaller / larger);
    return Select(Equal(a, HUGE_VAL) | Equal(b, HUGE_VAL), HUGE_VAL,
                  larger * Sqrt(MulAdd(ratio, ratio, 1)));
  });
}

}  // namespace ascsim::library
