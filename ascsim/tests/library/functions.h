// The library's functions of real numbers: where each is defined, and how accurate it is there.
//
// y is the result, and a and b are the sources. The bounds, for float and for half, are in units in
// the last place of the true value, or of `floor` where that is larger: a formula that cancels near
// one of its zeros is accurate there only in absolute terms, as is one that flushes subnormals.
#pragma once

#include <cstdint>

// clang-format off
#define ON_BOTH_CHIPS(ROW)                                                                         \
  /*  name       call                    truth         from       to        floor  float  half */  \
  ROW(Log,       (Log(y, a, n)),         mpfr_log,     kNormal,   kHuge,    0,     1,     1)       \
  ROW(Log2,      (Log2(y, a, n)),        mpfr_log2,    kNormal,   kHuge,    0,     2,     0.51)    \
  ROW(Log10,     (Log10(y, a, n)),       mpfr_log10,   kNormal,   kHuge,    0,     2.5,   2)       \
  ROW(Exp,       (Exp<T, 12>(y, a, n)),  mpfr_exp,     -80,       88,       0,     5,     0.51)    \
  ROW(Sin,       (Sin(y, a, n)),         mpfr_sin,     -65504,    65504,    0,     4,     0.51)    \
  ROW(Cos,       (Cos(y, a, n)),         mpfr_cos,     -65504,    65504,    0,     4,     0.51)    \
  ROW(Tan,       (Tan(y, a, n)),         mpfr_tan,     -65504,    65504,    1e-30, 6,     0.51)    \
  ROW(Asin,      (Asin(y, a, n)),        mpfr_asin,    -1,        1,        0,     3,     0.51)    \
  ROW(Acos,      (Acos(y, a, n)),        mpfr_acos,    -1,        1,        0,     3,     0.51)    \
  ROW(Atan,      (Atan(y, a, n)),        mpfr_atan,    -kHuge,    kHuge,    0,     3,     0.51)    \
  ROW(Sinh,      (Sinh(y, a, n)),        mpfr_sinh,    -86,       87,       1,     70,    0.51)    \
  ROW(Cosh,      (Cosh(y, a, n)),        mpfr_cosh,    -86,       87,       0,     70,    0.51)    \
  ROW(Asinh,     (Asinh(y, a, n)),       mpfr_asinh,   -65504,    65504,    1,     2,     0.51)    \
  ROW(Acosh,     (Acosh(y, a, n)),       mpfr_acosh,   1,         65504,    1,     2,     0.51)    \
  ROW(Atanh,     (Atanh(y, a, n)),       mpfr_atanh,   -1,        1,        1,     2,     0.51)    \
  ROW(Lgamma,    (Lgamma(y, a, n)),      LogGamma,     kNormal,   1e36,     0,     8,     0.51)    \
  ROW(LgammaOfNegatives, (Lgamma(y, a, n)), LogGamma,  -1e7,      -1e-30,   8,     4,     0.51)    \
  ROW(Digamma,   (Digamma(y, a, n)),     mpfr_digamma, kNormal,   kHuge,    1,     4,     0.51)    \
  ROW(DigammaOfNegatives, (Digamma(y, a, n)), mpfr_digamma, -1e4, -1e-30,   8,     6,     0.51)    \
  ROW(Silu,      (Silu(y, a, n)),        Silu,         -10,       kHuge,    1,     3,     3)       \
  ROW(Floor,     (Floor(y, a, n)),       mpfr_rint_floor, -kHuge, kHuge,    0,     0,     0)       \
  ROW(Ceil,      (Ceil(y, a, n)),        mpfr_rint_ceil,  -kHuge, kHuge,    0,     0,     0)       \
  ROW(Round,     (Round(y, a, n)),       mpfr_rint,       -kHuge, kHuge,    0,     0,     0)       \
  ROW(Trunc,     (Trunc(y, a, n)),       mpfr_rint_trunc, -kHuge, kHuge,    0,     0,     0)       \
  ROW(Frac,      (Frac(y, a, n)),        mpfr_frac,       -kHuge, kHuge,    0,     0,     0)       \
  ROW(Power,     (Power(y, a, b, n)),    mpfr_pow,     0x1p-14,   65504,    0,     100,   0.52)

#define ON_950(ROW)                                                                                \
  ROW(SinOfAnyAngle, (Sin<T, false, kAnySine>(y, a, n)),   mpfr_sin, -kHuge, kHuge, 0, 0.51, 0.51) \
  ROW(CosOfAnyAngle, (Cos<T, false, kAnyCosine>(y, a, n)), mpfr_cos, -kHuge, kHuge, 0, 0.51, 0.51) \
  ROW(PowerInDoubleFloats, (Power<T, false, kDoubleFloats>(y, a, b, n)), mpfr_pow, 0x1p-14, 65504, \
      0, 0.51, 0.51)                                                                               \
  ROW(Hypot,     (Hypot(y, a, b, n)),    mpfr_hypot,   -kHuge,    kHuge,    0,     2,     0.51)
// clang-format on

#if CHIP == 950
#define FUNCTIONS(ROW) ON_BOTH_CHIPS(ROW) ON_950(ROW)
#else
#define FUNCTIONS(ROW) ON_BOTH_CHIPS(ROW)
#endif

#define ENUMERATOR(name, ...) k##name,
enum class Function : uint8_t { FUNCTIONS(ENUMERATOR) };
#undef ENUMERATOR

constexpr uint32_t kInputs = 8192;

// The memory holds y, a and b, of kInputs elements each.
void Launch(Function function, bool is_half, uint8_t* memory);
