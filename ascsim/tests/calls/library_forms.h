// The library calls' other forms: with and without scratch, and with a count or a whole tensor.
// The calls of one row write 64 elements each, one after the other, from the same sources.
#pragma once

#include "library_layers.h"

template <class T>
__aicore__ inline LocalTensor<T> Part(LocalTensor<T> y, int number) {
  LocalTensor<T> part = y[64 * number];
  part.SetSize(64);
  return part;
}

#define Y(number) Part(y, number)
#define IN_PARTS(setup, Listed, parts, statements, ...)                                \
  ROW_WITH(setup, Listed, (PIPE; a.SetSize(64); b.SetSize(64); UNWRAP statements),     \
           BELOW(64 * parts, Near(at, [=, i = i % 64, a = a, b = b, d = d]() -> Real { \
                   static_cast<void>(a), static_cast<void>(b), static_cast<void>(d);   \
                   return __VA_ARGS__;                                                 \
                 }())))
#define WITH_COUNT(setup, Name, sources, ...) \
  IN_PARTS(setup, Float, 2,                   \
           (Name(Y(0), UNWRAP sources, SCRATCH, 64); Name(Y(1), UNWRAP sources, 64)), __VA_ARGS__)
#define FOUR_FORMS(setup, Name, sources, ...)                                        \
  IN_PARTS(setup, Float, 4,                                                          \
           (Name(Y(0), UNWRAP sources, SCRATCH, 64); Name(Y(1), UNWRAP sources, 64); \
            Name(Y(2), UNWRAP sources, SCRATCH); Name(Y(3), UNWRAP sources)),        \
           __VA_ARGS__)

// clang-format off
FOUR_FORMS(kWithinOne, Sin, (a), sinl(a[i]));
FOUR_FORMS(kWithinOne, Cos, (a), cosl(a[i]));
FOUR_FORMS(kWithinOne, Tan, (a), tanl(a[i]));
FOUR_FORMS(kWithinOne, Asin, (a), asinl(a[i]));
FOUR_FORMS(kWithinOne, Acos, (a), acosl(a[i]));
FOUR_FORMS(kWithinOne, Atan, (a), atanl(a[i]));
FOUR_FORMS(kWithinOne, Sinh, (a), sinhl(a[i]));
FOUR_FORMS(kWithinOne, Cosh, (a), coshl(a[i]));
FOUR_FORMS(kWithinOne, Asinh, (a), asinhl(a[i]));
FOUR_FORMS(kFromOne, Acosh, (a), acoshl(a[i]));
FOUR_FORMS(kWithinOne, Atanh, (a), atanhl(a[i]));
FOUR_FORMS(kFromOne, Log2, (a), log2l(a[i]));
FOUR_FORMS(kSmall, Trunc, (a), truncl(a[i]));
FOUR_FORMS(kSmall, Frac, (a), a[i] - truncl(a[i]));
FOUR_FORMS(kSmall, Sign, (a), (a[i] > 0) - (a[i] < 0));
FOUR_FORMS(Setup(), Fmod, (a, b), fmodl(a[i], b[i]));
FOUR_FORMS(kFromOne.B(Ramp(-1, 0.0625, 37)), Power, (a, b), powl(a[i], b[i]));
FOUR_FORMS(kFromOne, Power, (a, T(0.5)), sqrtl(a[i]));
FOUR_FORMS(kSmall, Power, (T(2), a), powl(2, a[i]));
FOUR_FORMS(kSmall, GeGLU, (b, a), b[i] * TanhGelu(a[i]));
FOUR_FORMS(kSmall, SwiGLU, (b, a, 1.5F), b[i] * a[i] * Logistic(1.5 * a[i]));
WITH_COUNT(kSmall, Floor, (a), floorl(a[i]));
WITH_COUNT(kSmall, Ceil, (a), ceill(a[i]));
WITH_COUNT(kSmall, Round, (a), rintl(a[i]));
WITH_COUNT(kSmall, ReGlu, (a, b), a[i] * fmaxl(b[i], 0));
WITH_COUNT(kFromOne, Lgamma, (a), lgammal(a[i]));
// Digamma of 1 is minus Euler's constant, and grows by 1 / x from x to x + 1.
WITH_COUNT(Setup().A({1, 2}), Digamma, (a), a[i] - 1 - 0.5772156649);
IN_PARTS(kFromOne, Float, 1, (Log(Y(0), a)), logl(a[i]));
IN_PARTS(Setup(), Float, 1, (ClampMin(y, a, T(2), 64)), fmaxl(a[i], 2));
IN_PARTS(Setup(), Float, 1, (ClampMax(y, a, SCRATCH, T(2), 64)), fminl(a[i], 2));

ROW(Float, (PIPE; AscendC::Sum(y, a, {3, 208, 201})), BELOW(3, calls::Sum(a + i % 3 * 208, 201)));
ROW(Float, (PIPE; Mean(y, a, {3, 208, 201})), BELOW(3, Near(at, calls::Sum(a + i % 3 * 208, 201) / 201)));
ROW(OF(int16_t), (PIPE; ReduceXorSum(y, a, b, 2)), BELOW(1, (int(a[0]) ^ int(b[0])) + (int(a[1]) ^ int(b[1]))));
ROW(Float, (PIPE; CumSum(y, b, a, {5, 32})), BELOW(160, calls::Sum(a + i / 32 * 32, i % 32 + 1)));
ROW(Float, (SHAPE(to, 3, 32); SHAPE(from, 1, 32); auto spare = SCRATCH; BroadCast<T, 2, 0>(y, a, to, from, spare)), BELOW(96, a[i % 32]));
ROW(Float, (UnPad(y, a, UnPadParams(0, 3), SCRATCH, {4, 16})), BELOW(52, a[i / 13 * 16 + i % 13]));
ROW(Half, (ConfusionTranspose(y, a, SCRATCH, TransposeType::TRANSPOSE_ND2ND_ONLY, {0, 16, 48})), BELOW(768, a[i % 16 * 48 + i / 16]));
ROW_WITH(kSomeFlags, OF(To<float, uint8_t>), (Select(y, T(9), y, b, SCRATCH, {3, 32, 32})), WHERE(i < 96 && b[i] == 0, 9));
ROW_WITH(kSomeFlags, OF(To<float, uint8_t>), (SelectWithBytesMask(y, y, T(9), b, SCRATCH, {3, 32, 32})), WHERE(i < 96 && b[i] != 0, 9));
ROW(Float, (PIPE; DropOut(y, a, Local<uint8_t>(kBits), 0.25F, {3, 32, 4})), BELOW(96, Bit(i) ? 4 * a[i] : 0));

LAYER(Float, (SimpleSoftMax(y, twos, twos, a, SCRATCH, {}, shape)), 96, expl(a[i] - 2) / 2);
LAYER(Float, (SoftmaxFlash(y, p, q, a, b, twos, twos, SCRATCH, {}, true, shape)), 96, expl(a[i] - FlashMax(a, i / 32)) / FlashSum(a, i / 32));
LAYER(Float, (SoftmaxFlashV2(y, p, q, a, b, p, q, SCRATCH, {}, shape)), 96, expl(a[i] - RowOf(a, i / 32).max()));
LAYER(Float, (SoftmaxFlashV2<T, true, false, false, false, kDenseSums>(a, y, p, q, a, b, twos, twos, SCRATCH, {}, shape)), 3, RowOf(a, i).max());
// Where each eighth of a row has the row's mean, nothing shifts.
ROW_WITH(Setup().A({1, 3, -4, 0}), OF(To<float, half>), (auto p = Local<T>(kIndices); SoftmaxFlashV3<U, T>(b, p, p[8], y, a, b, p, p, p, SCRATCH, {}, {1, 512, 1, 512, 1, 8, 0.5})), BELOW(8, 3));
LAYER(Float, (SoftmaxGrad(y, b, a, SCRATCH, {}, false, shape)), 96, (b[i] - RowOf(a, i / 32).Dot(b + i / 32 * 32)) * a[i]);
LAYER(Float, (SoftmaxGradFront(y, b, a, SCRATCH, {}, shape)), BLOCKS, RowOf(a, IN_BLOCK).Dot(b + IN_BLOCK * 32));
LAYER(Float, (LayerNormSeparateTiling planned; planned.oneTmpSize = 96; LayerNorm<T, T, false, kNoBeta>(y, p, q, a, b, twos, 0.5F, SCRATCH, {3, 29, 32}, planned)), 96, i % 32 < 29 ? RowOf(a, i / 32).Standard(i % 32) * b[i % 32] : d[i]);
LAYER(Float, (Normalize(y, p, twos, twos, a, b, b, SCRATCH, 0.25F, {3, 32, 32})), 96, (a[i] - 2) / 1.5 * b[i % 32] + b[i % 32]);
LAYER(Float, (PLANNED(DeepNormTiling, oneTmpSize); DeepNorm(p, y, q, a, b, twos, twos, SCRATCH, 3.0F, 0.5F, planned)), 3, 3 * RowOf(a, i).mean() + RowOf(b, i).mean());
LAYER(Float, (PLANNED(RmsNormTiling, mainBshLength); RmsNorm(y, a, b, SCRATCH, T(0.5), planned)), 96, a[i] * b[i % 32] / sqrtl(RowOf(a, i / 32).Dot(a + i / 32 * 32) / 29 + 0.5));
LAYER(Float, (BatchNormTiling planned{2, 16}; planned.oneTmpSize = 32; BatchNorm(y, p, q, a, b, twos, SCRATCH, T(3), planned)), 32, (i < 16 ? -0.5 : 0.5) * b[i / 16] + 2);
LAYER(Float, (GroupNormTiling planned{2, 2, 16, 1, 2, 16}; planned.oneTmpSize = 32; GroupNorm(y, p, q, a, b, twos, SCRATCH, T(0.5), planned)), 64, RowOf(a, i / 32, 32).Standard(i % 32) * b[i / 16 % 2] + 2);
LAYER(Float, (PLANNED(LayerNormGradTiling, oneCalSize); LayerNormGrad(y, p, b, a, twos, twos, b, SCRATCH, T(0.5), planned)), 96, GradOfX(a, b, i));
LAYER(Float, (PLANNED(LayerNormGradBetaTiling, oneCalSize); LayerNormGradBeta(y, p, a, b, SCRATCH, planned)), 32, a[i] * b[i] + a[i + 32] * b[i + 32] + a[i + 64] * b[i + 64]);
LAYER(Float, (WelfordUpdate<T, T, false, kCopiesRest>(p, y, twos, b, a, SCRATCH, {1, 32, 29, 0.25F})), 32, b[i] + (i < 29 ? 0.75 * (a[i] - 2) * (a[i] - 2) : 0));
// Each lane has seen 4 samples, whose squared deviations add up to 2.
#define FINALIZED(...)                                                              \
  LAYER(Float, (auto counts = Local<int32_t>(kBits); Duplicate(counts, 4, 32);      \
                WelfordFinalize(p, y, a, twos, __VA_ARGS__, {4, 32, 0, 0, 0, 0, 1.0F / 32, 1.0F / 128})), \
        1, RowOf(a, 0, 32).variance() + 0.5)
FINALIZED(SCRATCH);
FINALIZED(counts);
FINALIZED(counts, SCRATCH);

// Each with the source's type alone as a template argument, and with both types.
#define QUANTIZED(value, ...)                                                                   \
  IN_PARTS(Setup(), OF(To<int8_t, half>), 4,                                                    \
           (b.SetSize(32); AscendQuant(Y(0), a, SCRATCH, __VA_ARGS__); AscendQuant(Y(1), a, __VA_ARGS__); \
            AscendQuant<T, U>(Y(2), a, SCRATCH, __VA_ARGS__); AscendQuant<T, U>(Y(3), a, __VA_ARGS__)), \
           fminl(value, 127))
QUANTIZED(a[i] * 3 + 1, 3.0F, 1.0F, 64);
QUANTIZED(a[i] * 3 + 1, 3.0F, 1.0F);
QUANTIZED(a[i] * b[i % 32] + 1, b, U(1), 32, 64);
QUANTIZED(a[i] * b[i % 32] + 1, b, U(1));
QUANTIZED(fmaxl((a[i] + 1) * b[i % 32], -128), b, b, 32, 32, 64);
QUANTIZED(fmaxl((a[i] + 1) * b[i % 32], -128), b, b);
#define FACTORS auto factors = Part(Local<T>(kD), 0)
IN_PARTS(Setup(), OF(To<float, int32_t>), 1, (AscendDequant(y, a, 0.5F, {2, 32, 32})), a[i] / 2);
IN_PARTS(Setup(), OF(To<float, int32_t>), 5,
         (FACTORS; factors.SetSize(32); AscendDequant(Y(0), a, factors, SCRATCH, {2, 32, 32}); AscendDequant(Y(1), a, factors, SCRATCH, 32U);
          AscendDequant(Y(2), a, factors, 32U); AscendDequant(Y(3), a, factors, SCRATCH); AscendDequant(Y(4), a, factors)),
         a[i] * d[i % 32]);
#define WIDENED OF(To<half, int8_t>)
IN_PARTS(Setup(), WIDENED, 1, (AscendAntiQuant<U, T, false>(y, a, T(1), T(3), SCRATCH, 2)), (a[i] + 1) * 3);
IN_PARTS(Setup(), WIDENED, 1, (AscendAntiQuant<U, T, false>(y, a, T(3), SCRATCH, 2)), a[i] * 3);
IN_PARTS(Setup(), WIDENED, 1, (FACTORS; AscendAntiQuant<U, T, false>(y, a, factors, factors[32], 2, {1, 32, 1, 32})), (a[i] + d[i % 32]) * d[32 + i % 32]);
IN_PARTS(Setup(), WIDENED, 1, (FACTORS; AscendAntiQuant<U, T, false>(y, a, factors, SCRATCH, 2, {0, 0, 1, 32})), a[i] * d[i % 32]);

#if CHIP == 950
FOUR_FORMS(Setup(), Hypot, (a, b), hypotl(a[i], b[i]));
WITH_COUNT(kSmall, Rint, (a), rintl(a[i]));
WITH_COUNT(Setup(), Fma, (a, b, b), a[i] * b[i] + b[i]);
WITH_COUNT(kEdges, IsNan, (a), std::isnan(a[i]));
WITH_COUNT(kEdges, IsInf, (a), std::isinf(a[i]));
ROW(Float, (PIPE; Sort(y, a, 100)), BELOW(100, a[Ranked(a, 100, i, false)]));
ROW(OF(To<uint32_t, float>), (Sort(b, y, a, SCRATCH, 100)), BELOW(100, Ranked(a, 100, i, false)));
ROW(OF(To<int64_t, half>), (PIPE; Sort(b, y, a, Local<T>(kD), 100)), BELOW(100, d[Ranked(a, 100, i, false)]));

constexpr AscendDeQuantConfig kScaleAlone = {false};
constexpr AscendAntiQuantConfig kOffsetToo = {true, false};
constexpr AscendDeQuantPolicy kSumsByToken = AscendDeQuantPolicy::PER_TOKEN;
constexpr AscendAntiQuantPolicy kBytesByToken = AscendAntiQuantPolicy::PER_TOKEN;
ROW(ToInt8, (Quantize<kFloorByToken>(y, a, SCRATCH, b, U(0.75), {3, 32})), BELOW(96, a[i] * b[i / 32]));
ROW(ToInt8, (AscendQuant<T, U, U, false, kWithoutOffset, kByGroup>(y, a, SCRATCH, b, b, {3, 64, 192, 32})), BELOW(192, a[i] * b[i / 32]));
ROW(Float, (Dequantize<kByGroupsOfRows>(y, a, b, 0, SCRATCH, {40, 8, 32})), BELOW(320, a[i] * b[i / 256 * 8 + i % 8]));
ROW(WIDENED, (FACTORS; AntiQuantize<kByChannel>(y, a, factors, factors[32], SCRATCH, {3, 32})), BELOW(96, (a[i] + d[32 + i % 32]) * d[i % 32]));
IN_PARTS(Setup(), OF(To<float, int32_t>), 2,
         (FACTORS; AscendDequant<T, U, T, kScaleAlone, kSumsByToken>(Y(0), a, factors, factors, SCRATCH, {2, 32, 64});
          AscendDequant<T, U, T, kScaleAlone, kSumsByToken>(Y(1), a, factors, factors, {2, 32, 64})),
         a[i] * d[i / 32]);
IN_PARTS(Setup(), WIDENED, 2,
         (FACTORS; AscendAntiQuant<T, U, T, kOffsetToo, kBytesByToken>(Y(0), a, factors, factors[32], SCRATCH, {2, 32, 64});
          AscendAntiQuant<T, U, T, kOffsetToo, kBytesByToken>(Y(1), a, factors, factors[32], {2, 32, 64})),
         (a[i] + d[32 + i / 32]) * d[i / 32]);
#endif
// clang-format on
