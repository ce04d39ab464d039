#include <cmath>

#include "ascsim/library/exponential.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

// exp(y ln|x|), with the signs and special cases of C's pow.
Values FloatingPower(const Values& x, const Values& y) {
  const Values base = Abs(x);
  const Values size = Select(Equal(base, 1) | Equal(y, 0), 1, Exp(y * Ln(base)));
  const Values is_whole = Equal(Floor(y), y);
  const Values is_odd = is_whole & Unequal(Floor(y * 0.5) * 2, y);
  const Values is_negative = x < 0;
  // The reciprocal tells -0 from 0.
  const Values power = Select(is_odd & (is_negative | (1 / x < 0)), -size, size);
  return Select(is_negative & (base < HUGE_VAL) & !is_whole, NAN, power);
}

// Whether any exponent has bits left. Without values, all may have.
bool HasBits(const Values& exponents) {
  const std::byte* first = exponents.begin();
  return !exponents.has_data() ||
         std::any_of(first, first + exponents.size() * SizeOf(exponents.type),
                     [](std::byte byte) { return byte != std::byte{0}; });
}

// By repeated squaring, and wrapped. A negative exponent leaves a fraction, which is cut to 0,
// unless the base is 1 or -1.
Values IntegerPower(const Values& x, const Values& y, uint32_t count) {
  const Values is_negative = y < 0;
  Values bits = Select(is_negative, y & 1, y);
  Values square = x;
  Values power = Spread(ScalarLike(x, 1), 1, count);
  for (size_t bit = 0; bit < 8 * SizeOf(x.type) && HasBits(bits); ++bit) {
    power = Select(Equal(bits & 1, 0), power, power * square);
    square = square * square;
    bits = Apply(Operation::kShiftRight, bits, 1);
  }
  return Select(is_negative & Unequal(x, 1) & Unequal(x, -1), 0, power);
}

}  // namespace

// exp(floor(x)) times the series of the rest.
void ExpBySeries(const Arguments& arguments, uint32_t terms, bool reuses_source) {
  RequireTypes(arguments, kFloats);
  const ScratchTiles tiles = terms == 0 ? ScratchTiles{} : kExpTiles;
  Map(arguments, InPlace::kSurvived, tiles.Reusing(reuses_source), [&](Sources sources) {
    const Values& x = sources[0];
    SpoilIfReused(*x.routine, arguments, tiles, reuses_source);
    if (terms == 0) return Exp(x);
    // Past these limits the result is 0 or infinite, and x - floor(x) must stay finite.
    const Values limited = Min(Max(x, -200), 200);
    const Values whole = Floor(limited);
    const Values rest = limited - whole;
    Values term = rest;
    Values sum = rest + 1;
    for (uint32_t power = 2; power <= terms; ++power) {
      term = term * rest * (1.0 / power);
      sum = sum + term;
    }
    return Exp(whole) * sum;
  });
}

void Power(const Arguments& arguments, bool in_double_floats) {
  const Type type = arguments.dst.type;
  if (in_double_floats) {
    constexpr uint32_t kInstructions = 90;
    RequireRegisters(arguments);
    RequireTypes(arguments, kFloats | kBfloats);
    return Map(arguments, InPlace::kSurvived, {}, [&](Sources x) {
      x[0].routine->NeedScratch(DoubleFloatPowerBytes(arguments.count));
      return InDoubles(std::pow, x[0], x[1], kInstructions);
    });
  }
  RequireTypes(arguments, type, kFloats | SetOf(Type::kInt32),
               kFloats | (kIntegers & ~kIntegers64));
  const bool has_scalar = arguments.sources[0].is_scalar() || arguments.sources[1].is_scalar();
  Map(arguments, type == Type::kFloat ? InPlace::kSurvivedInRegisters : InPlace::kSurvived,
      PowerTiles(!IsFloating(type), has_scalar), [&](Sources sources) {
        const Values x = Spread(sources[0], 1, arguments.count);
        const Values y = Spread(sources[1], 1, arguments.count);
        return IsFloating(type) ? FloatingPower(x, y) : IntegerPower(x, y, arguments.count);
      });
}

}  // namespace ascsim::library
