// The pieces that the formulas are built from. docs/accuracy.md has each formula's measured error.

#if defined(OGIVE_CPU_PIECES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_PIECES_INL_H
#undef OGIVE_CPU_PIECES_INL_H
#else
#define OGIVE_CPU_PIECES_INL_H
#endif

#include <cstddef>
#include <numbers>
#include <type_traits>

#include "core/curves.h"
#include "cpu/subnormals-inl.h"
#include "formulas/cpu_avx512_coefficients.h"
#include "formulas/cpu_coefficients.h"
#include "formulas/cpu_float64_coefficients.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

// Each curve's file defines this, and names four formulas in it: Fast, Standard, Precise and
// Float64. A formula has Value(x) and, if a backward operator needs it, Slope(x).
template <Curve kCurve, Subnormals kMode>
struct Formulas;

// Leaves the work to the reference, on an instruction set without FMA.
template <class Formula>
using WithFma = std::conditional_t<kHasFma, Formula, void>;

// Lowest power first.
template <class Floats, std::size_t kCount>
HWY_INLINE Floats Polynomial(const Floats& x, const float (&coefficients)[kCount]) {
  Floats sum = coefficients[kCount - 1];
#pragma GCC unroll 16
  for (std::size_t k = 2; k <= kCount; ++k) sum = MulAdd(sum, x, coefficients[kCount - k]);
  return sum;
}

// The two polynomials advance together, so that one's steps fill the other's latency.
template <class Floats, class T, std::size_t kAbove, std::size_t kBelow>
HWY_INLINE Floats Rational(const Floats& x, const T (&above)[kAbove], const T (&below)[kBelow]) {
  static_assert(kAbove <= kBelow);
  Floats numerator = above[kAbove - 1];
  Floats denominator = below[kBelow - 1];
#pragma GCC unroll 16
  for (std::size_t k = 2; k <= kBelow; ++k) {
    if (k <= kAbove) numerator = MulAdd(numerator, x, above[kAbove - k]);
    denominator = MulAdd(denominator, x, below[kBelow - k]);
  }
  return numerator / denominator;
}

// A long polynomial as its even and its odd part, for the same reason.
template <class Floats, std::size_t kCount>
HWY_INLINE Floats Polynomial(const Floats& x, const double (&coefficients)[kCount]) {
  static_assert(kCount % 2 == 0);
  const Floats square = x * x;
  Floats even = coefficients[kCount - 2];
  Floats odd = coefficients[kCount - 1];
#pragma GCC unroll 16
  for (int k = kCount - 4; k >= 0; k -= 2) {
    even = MulAdd(even, square, coefficients[k]);
    odd = MulAdd(odd, square, coefficients[k + 1]);
  }
  return MulAdd(odd, x, even);
}

// On AVX-512: in each lane, the polynomial that the low bits of `piece` pick.
template <class Floats, class T, std::size_t kCount>
HWY_INLINE Floats Piecewise(const Floats& x, const Floats& piece, const T (&coefficients)[kCount]) {
  constexpr int kRow = Floats::kTableSize;
  Floats sum = LookUp(&coefficients[kCount - kRow], piece);
#pragma GCC unroll 16
  for (int at = kCount - 2 * kRow; at >= 0; at -= kRow) {
    sum = MulAdd(sum, x, LookUp(&coefficients[at], piece));
  }
  return sum;
}

// Starts at the first constant, and takes one step for each further constant c:
//   'a': v = v * a + c      'v': v = v * v + c      'r': v = v * (c - v)
// A squaring doubles the degree for one instruction, which follows a Gaussian tail far more cheaply
// than exp or a division would. It also doubles the rounding error so far, which limits their use.
template <class Floats, std::size_t kCount>
HWY_INLINE Floats Ladder(const Floats& a, const char (&steps)[kCount],
                         const float (&constants)[kCount]) {
  Floats v = constants[0];
#pragma GCC unroll 16
  for (std::size_t k = 1; k < kCount; ++k) {
    const char step = steps[k - 1];
    v = step == 'r' ? v * (constants[k] - v) : MulAdd(v, step == 'a' ? a : v, constants[k]);
  }
  return v;
}

// Adding this leaves an integer in the low bits, biased as an exponent field is.
template <class Floats>
constexpr auto kRoundsToExponent = ForType<Floats>(0x1.8p23f + 127, 0x1.8p52 + 1023);

// A value (1 + excess) * 2^n, left in parts so that a product with it is rounded only once.
template <class Floats>
struct Exponential {
  Floats excess;
  Floats raised_power;

  HWY_INLINE Floats RaisedTimes(const Floats& factor) const {
    return MulAdd(factor, excess, factor) * raised_power;
  }

  HWY_INLINE Floats Times(const Floats& factor) const {
    return RaisedTimes(factor) * Headroom<Floats>::kUndo;
  }

  HWY_INLINE Floats RaisedOver(const Floats& divisor, const Floats& factor = 1) const {
    const Floats ratio = factor * raised_power / divisor;
    return MulAdd(ratio, excess, ratio);
  }
};

// exp(-a * b), for a * b from 0 to 109, or to 790 in float64. With FMA the product is never
// rounded: at 100 that alone would cost 60 ULP. `b_low`, if given, is a correction to b.
template <class Floats, class... Low>
HWY_INLINE Exponential<Floats> ExpOfMinus(const Floats& a, const std::type_identity_t<Floats>& b,
                                          const Low&... b_low) {
  constexpr auto kRounder = kRoundsToExponent<Floats> + Headroom<Floats>::kBits;
  constexpr auto kLow = ForType<Floats>(kLn2Low, float64::kLn2Low);
  const Floats rounded = NegMulAdd(a * b, std::numbers::log2e_v<typename Floats::Lane>, kRounder);
  const Floats n = rounded - kRounder;
  Floats r = NegMulAdd(a, b, n * -ForType<Floats>(kLn2High, float64::kLn2High));
  if constexpr (sizeof...(b_low) == 0) {
    r = NegMulAdd(n, kLow, r);
  } else {
    r = r - MulAdd(a, b_low..., n * kLow);
  }
  const Floats rest = Polynomial(r, ForType<Floats>(kExpRest, float64::kExpRest));
  return {MulAdd(r * r, rest, r), LowBitsAsExponent(rounded)};
}

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
