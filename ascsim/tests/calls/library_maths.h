// The library's elementwise calls: their forms, types, special values and misuse. Their accuracy is
// tested in ../library.
#pragma once

#include "library.h"

inline const Setup kEdges =
    Setup().A({0, -0.0, 1, -1, 2.5, -2.5, 3.5, INFINITY, -INFINITY, NAN, -3});
inline const Setup kWithinOne = Setup().A(Ramp(-0.96875, 1.0 / 32, 63));
inline const Setup kFromOne = Setup().A(Ramp(1, 0.25, 100));
inline const Setup kPowers = Setup()
                                 .A({0, -0.0, 1, -1, 2, -2, 0.5, -0.5, INFINITY, -INFINITY, NAN})
                                 .B({0, 1, -1, 2, 3, -3, 0.5, INFINITY, -INFINITY, NAN});

inline Want Near(const At& at, Real value) {
  const Real tolerance = at.out.precision == 24 ? 4e-6 : at.out.precision == 11 ? 2e-3 : 8e-3;
  return Within(value, std::isfinite(value) ? fmaxl(1, fabsl(value)) * tolerance : 0);
}

#define NEAR(setup, Listed, statements, ...) \
  ROW_WITH(setup, Listed, statements, BELOW(110, Near(at, __VA_ARGS__)))
#define EXACT(setup, Listed, statements, ...) \
  ROW_WITH(setup, Listed, statements, BELOW(110, __VA_ARGS__))
// The launch ends, with nothing copied out.
#define REFUSED(id, Listed, statements) ROW_WITH(Setup().Finds(id), Listed, statements, d[i])
__aicore__ inline LocalTensor<uint8_t> ScratchOf(uint32_t bytes) {
  LocalTensor<uint8_t> scratch = SCRATCH;
  scratch.SetSize(bytes);
  return scratch;
}

// clang-format off
NEAR(kEdges, Floats, (Log(y, a, 110)), logl(a[i]));
ROW_WITH(kFromOne, Floats, (Log10(y, a)), Near(at, log10l(a[i])));
NEAR(kFromOne, Floats, (Log2(y, a, ScratchOf(256), 110)), log2l(a[i]));
NEAR(kEdges, Floats, (Exp<T, 10>(y, a, SCRATCH, 110)), expl(a[i]));
NEAR(kEdges, Floats, (Exp<T, 0>(y, a, 110)), expl(a[i]));
NEAR(kWithinOne, Float, (Exp<T, 1>(y, a, SCRATCH, 110)), expl(floorl(a[i])) * (1 + a[i] - floorl(a[i])));
NEAR(kEdges, Floats, (Sin(y, a, SCRATCH, 110)), sinl(a[i]));
NEAR(kEdges, Floats, (PIPE; Cos(y, a, 110)), cosl(a[i]));
ROW_WITH(kWithinOne, Floats, (Tan(y, a, SCRATCH)), Near(at, tanl(a[i])));
NEAR(kEdges, Floats, (Asin(y, a, SCRATCH, 110)), asinl(a[i]));
NEAR(kEdges, Floats, (Acos(y, a, SCRATCH, 110)), acosl(a[i]));
NEAR(kEdges, Floats, (Atan(y, a, SCRATCH, 110)), atanl(a[i]));
NEAR(kEdges, Floats, (Sinh(y, a, SCRATCH, 110)), sinhl(a[i]));
NEAR(kEdges, Floats, (Cosh(y, a, SCRATCH, 110)), coshl(a[i]));
NEAR(kEdges, Floats, (Asinh(y, a, SCRATCH, 110)), asinhl(a[i]));
NEAR(kFromOne, Floats, (Acosh(y, a, SCRATCH, 110)), acoshl(a[i]));
NEAR(kWithinOne, Floats, (Atanh(y, a, SCRATCH, 110)), atanhl(a[i]));
NEAR(kEdges, Floats, (Lgamma(y, a, SCRATCH, 110)), lgammal(a[i]));
ROW_WITH(Setup().A({1, 0, -2, INFINITY}), Floats, (Digamma(y, a, SCRATCH, 4)), at.Starts({Near(at, -0.5772156649), -INFINITY, NAN, INFINITY}));

NEAR(kPowers, Floats, (Power(y, a, b, SCRATCH, 110)), powl(a[i], b[i]));
NEAR(kEdges, Floats, (Power(y, a, T(3), SCRATCH, 110)), powl(a[i], 3));
NEAR(kEdges, Floats, (Power(y, T(2), a, SCRATCH, 110)), powl(2, a[i]));
EXACT(Setup().A({0, 1, -1, 2, -3, 5, 7}).B({0, 1, 2, 3, 10}), Ints, (Power(y, a, b, SCRATCH, 110)), powl(a[i], b[i]));
EXACT(Setup().A({1, -1, 2, -3, 5}).B({-1, -2}), Ints, (Power(y, a, b, SCRATCH, 110)), truncl(powl(a[i], b[i])));

EXACT(kEdges, Floats, (Floor(y, a, SCRATCH, 110)), floorl(a[i]));
EXACT(kEdges, Float, (Ceil(y, a, 110)), ceill(a[i]));
EXACT(kEdges, Floats, (Round(y, a, ScratchOf(256), 110)), rintl(a[i]));
EXACT(kEdges, Floats, (Trunc(a, a, SCRATCH, 110); Adds(y, a, T(0), 110)), truncl(a[i]));
EXACT(kEdges, Floats, (Frac(y, a, SCRATCH, 110)), a[i] - truncl(a[i]));
EXACT(Setup(), Floats, (Fmod(y, a, b, SCRATCH, 110)), fmodl(a[i], b[i]));
EXACT(kEdges, Floats, (Sign(y, a, SCRATCH, 110)), (a[i] > 0) - (a[i] < 0));
EXACT(Setup(), Floats, (ClampMin(y, a, SCRATCH, T(2), 110)), fmaxl(a[i], 2));
EXACT(Setup(), Floats, (ClampMax(y, a, T(2), 110)), fminl(a[i], 2));
EXACT(Setup(), OF(half, float, To<float, half>), (Axpy(y, a, s, SCRATCH, 110)), d[i] + a[i] * b[0]);

NEAR(kFromMinus8To8, Floats, (Silu(y, a, 110)), a[i] * Logistic(a[i]));
NEAR(kWithinOne, Floats, (Swish(y, a, 110, T(1.5))), a[i] * Logistic(1.5 * a[i]));
NEAR(kWithinOne, Floats, (SwiGLU(y, b, a, 1.5F, SCRATCH, 110)), b[i] * a[i] * Logistic(1.5 * a[i]));
NEAR(kWithinOne, Floats, (GeGLU(y, b, a, SCRATCH, 110)), b[i] * TanhGelu(a[i]));
EXACT(Setup(), Floats::With<bfloat16_t>, (ReGlu(y, a, b, SCRATCH, 110)), a[i] * fmaxl(b[i], 0));

// The least scratch that the manual asks for is enough, and what is used of it is lost.
NEAR(kWithinOne, Float, (Sin(y, a, ScratchOf(768), 110)), sinl(a[i]));
ROW_WITH(Setup().Finds("overlap"), Float, (Sin(a, a, SCRATCH, 110)), d[i]);
ROW_WITH(Setup().Finds("overlap"), Float, (Sign(a[8], a, SCRATCH, 110)), d[i]);
REFUSED("misaligned", Float, (Atan(y[1], a, SCRATCH, 110)));
REFUSED("unsupported-on-chip", Ints, (Sin(y, a, SCRATCH, 110)));

#if CHIP == 910
ROW(Float, (Sin(b, a, y.template ReinterpretCast<uint8_t>(), 8)), i % 672 < 8 && i < 2016 ? NAN : d[i]);
ROW(Float, (Sin<T, true>(b, y, SCRATCH, 8)), BELOW(8, NAN));
REFUSED("ub-overflow", Float, (Sin(y, a, ScratchOf(256), 110)));
REFUSED("ub-overflow", Float, (Sin(y, a, 110)));
ROW_WITH(Setup().Finds("overlap"), Float, (Sin(b, a, a.template ReinterpretCast<uint8_t>(), 8)), d[i]);
#else
#define TRUTHS y.template ReinterpretCast<bool>()
using FromEvery = OF(To<uint8_t, int8_t>, To<uint8_t, uint16_t>, To<uint8_t, float>, To<uint8_t, int64_t>);
inline const Setup kSomeZeros = Setup().A({0, 3, 0, 1, 2}).B({0, 0, 5});
constexpr FmodConfig kCorrected = {FmodAlgo::ITERATION_COMPENSATION, 11};
constexpr LogicalOrsConfig kScalarComesFirst = {false, 0};

EXACT(kEdges, Floats, (Rint(y, a, 110)), rintl(a[i]));
EXACT(kEdges, Floats::With<bfloat16_t>, (Truncate<T, RoundMode::CAST_ROUND>(y, a, 110)), roundl(a[i]));
EXACT(Setup().A({1e30, -7, 3e9}), Float, (Fmod<T, false, kCorrected>(y, a, b, 110)), fmodl(a[i], b[i]));
NEAR(kEdges, Floats, (SinCos(y, b, a, 110)), sinl(a[i]));
NEAR(kEdges, Floats, (SinCos(b, y, a, SCRATCH, 110)), cosl(a[i]));
NEAR(kPowers, Floats::With<bfloat16_t>, (Hypot(y, a, b, 110)), hypotl(a[i], b[i]));
EXACT(Setup(), Floats, (Fma(y, a, b, b, 110)), a[i] * b[i] + b[i]);
EXACT(Setup(), OF(int64_t), (Sign(y, a, 110)), a[i] > 0 ? 1 : -1);
EXACT(Setup(), Every, (Clamp(y, a, T(3), b, 110)), fminl(fmaxl(a[i], 3), b[i]));
EXACT(Setup(), Integers, (BitwiseAnd(y, a, b, 110)), int(a[i]) & int(b[i]));
EXACT(Setup(), Ints, (BitwiseOr(y, a, b, 110)), int(a[i]) | int(b[i]));
EXACT(Setup(), Ints, (BitwiseXor(y, a, b, 110)), int(a[i]) ^ int(b[i]));
EXACT(Setup(), Ints, (BitwiseNot(y, a, 110)), ~int(a[i]));
EXACT(kSomeZeros, FromEvery, (LogicalAnd(TRUTHS, a, b, 110)), a[i] != 0 && b[i] != 0);
EXACT(kSomeZeros, FromEvery, (LogicalOr(TRUTHS, a, b, 110)), a[i] != 0 || b[i] != 0);
EXACT(kSomeZeros, FromEvery, (LogicalXor(TRUTHS, a, b, 110)), (a[i] != 0) != (b[i] != 0));
EXACT(kSomeZeros, FromEvery, (LogicalNot(TRUTHS, a, 110)), a[i] == 0);
EXACT(kSomeZeros, FromEvery, (LogicalAnds(TRUTHS, U(2), a, 110)), a[i] != 0);
EXACT(kSomeZeros, FromEvery, (LogicalOrs<kScalarComesFirst>(TRUTHS, b[1], a, 110)), a[i] != 0);
EXACT(kEdges, OF(half, To<uint8_t, float>), (IsNan(y, a, 110)), std::isnan(a[i]));
EXACT(kEdges, OF(float, To<uint8_t, half>), (IsInf(y, a, SCRATCH, 110)), std::isinf(a[i]));
EXACT(kEdges, OF(bfloat16_t, To<uint8_t, float>), (IsFinite(y, a, 110)), std::isfinite(a[i]));
EXACT(kSomeZeros, Every, (auto is_set = Local<bool>(kScratch); LogicalNot(is_set, b, 110); Where(y, a, T(9), is_set, 110)), b[i] == 0 ? a[i] : 9);
#endif
// clang-format on
