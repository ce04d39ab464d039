// The pieces that the formulas are built from.

#if defined(OGIVE_CPU_PIECES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_PIECES_INL_H
#undef OGIVE_CPU_PIECES_INL_H
#else
#define OGIVE_CPU_PIECES_INL_H
#endif

#include <cstddef>
#include <numbers>

#include "cpu/pack-inl.h"
#include "formulas/cpu_coefficients.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

// Lowest power first.
template <std::size_t kCount>
HWY_INLINE Floats Polynomial(const Floats& x, const float (&coefficients)[kCount]) {
  Floats sum = coefficients[kCount - 1];
#pragma GCC unroll 16
  for (std::size_t k = 2; k <= kCount; ++k) sum = MulAdd(sum, x, coefficients[kCount - k]);
  return sum;
}

// A polynomial, then v = v * v + step for each step. Each squaring doubles the degree for one
// instruction, which follows a Gaussian tail far more cheaply than exp or a division would. It also
// doubles the rounding error so far, and that is what limits the number of steps.
template <std::size_t kCount, std::size_t kSteps>
HWY_INLINE Floats Ladder(const Floats& x, const float (&polynomial)[kCount],
                         const float (&steps)[kSteps]) {
  Floats v = Polynomial(x, polynomial);
#pragma GCC unroll 16
  for (const float step : steps) v = MulAdd(v, v, step);
  return v;
}

// A value (1 + excess) * 2^n, left in parts so that a product with it is rounded only once.
struct Exponential {
  // 2^n is stored this much too large, which keeps it normal all the way down to a result of zero.
  static constexpr int kHeadroom = 32;
  static constexpr float kUndoHeadroom = 1.0f / (uint64_t{1} << kHeadroom);

  Floats excess;
  Floats raised_power;

  HWY_INLINE Floats Times(const Floats& factor) const {
    return MulAdd(factor, excess, factor) * raised_power * kUndoHeadroom;
  }
};

// exp(-(a * b + small)), for a * b in [0, 109] and abs(small) < 1e-4. With FMA the product is never
// rounded: at 100 that alone would cost 60 ULP.
HWY_INLINE Exponential ExpOfMinus(const Floats& a, const Floats& b, const Floats& small = 0.0f) {
  // Adding this leaves an integer in the low bits, biased as an exponent field is.
  constexpr float kRounder = 0x1.8p23f + 127 + Exponential::kHeadroom;
  const Floats rounded = NegMulAdd(a * b, std::numbers::log2e_v<float>, kRounder);
  const Floats n = rounded - kRounder;
  const Floats r = NegMulAdd(a, b, n * -kLn2High) - MulAdd(n, kLn2Low, small);
  return {MulAdd(r * r, Polynomial(r, kExpRest), r), LowBitsAsExponent(rounded)};
}

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
