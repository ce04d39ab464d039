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
template <class Floats, std::size_t kCount>
HWY_INLINE Floats Polynomial(const Floats& x, const float (&coefficients)[kCount]) {
  Floats sum = coefficients[kCount - 1];
#pragma GCC unroll 16
  for (std::size_t k = 2; k <= kCount; ++k) sum = MulAdd(sum, x, coefficients[kCount - k]);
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
    v = step == 'r' ? TinyProduct(v, constants[k] - v)
                    : MulAdd(v, step == 'a' ? a : v, constants[k]);
  }
  return v;
}

// Powers of two are stored this much too large, which keeps them normal all the way down to a
// result of zero.
inline constexpr int kHeadroom = 32;
inline constexpr float kUndoHeadroom = 1.0f / (uint64_t{1} << kHeadroom);

// A value (1 + excess) * 2^n, left in parts so that a product with it is rounded only once.
template <class Floats>
struct Exponential {
  Floats excess;
  Floats raised_power;

  HWY_INLINE Floats Times(const Floats& factor) const {
    const Floats raised = TinyProduct(MulAdd(factor, excess, factor), raised_power);
    return TinyProduct(raised, kUndoHeadroom);
  }
};

// Too small to change a result. Adding it keeps what follows a tiny input from underflowing, which
// is slow on most processors.
inline constexpr float kNudge = 0x1p-40f;

// exp(-a * b), for a * b in [0, 109]. With FMA the product is never rounded: at 100 that alone
// would cost 60 ULP. `b_low`, if given, is a correction to b.
template <class Floats, class... Low>
HWY_INLINE Exponential<Floats> ExpOfMinus(const Floats& a, const Floats& b, const Low&... b_low) {
  // Adding this leaves an integer in the low bits, biased as an exponent field is.
  constexpr float kRounder = 0x1.8p23f + 127 + kHeadroom;
  const Floats rounded = NegMulAdd(MulAdd(a, b, kNudge), std::numbers::log2e_v<float>, kRounder);
  const Floats n = rounded - kRounder;
  Floats r = NegMulAdd(a, b, NegMulAdd(n, kLn2High, -kNudge));
  if constexpr (sizeof...(b_low) == 0) {
    r = NegMulAdd(n, kLn2Low, r);
  } else {
    r = r - MulAdd(a, b_low..., n * kLn2Low);
  }
  return {MulAdd(r * r, Polynomial(r, kExpRest), r), LowBitsAsExponent(rounded)};
}

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
