// The library's softmax, normalisations and quantisation, against the manual's formulas.
#pragma once

#include "library_shapes.h"

// Each matrix here has 3 rows of 32 elements, of which 29 count.
struct RowOf {
  RowOf(const Real* matrix, int row, int length = 29, int pitch = 32)
      : x(matrix + row % 3 * pitch), n(length) {}

  template <class Term>
  Real Total(Term term) const {
    Real total = 0;
    for (int j = 0; j < n; ++j) total += term(j);
    return total;
  }
  Real max() const { return x[ArgMax(x, n)]; }
  Real SumOfExp(Real less) const {
    return Total([&](int j) { return expl(x[j] - less); });
  }
  Real Softmax(int j) const { return expl(x[j] - max()) / SumOfExp(max()); }
  Real mean() const { return calls::Sum(x, n) / n; }
  Real variance() const {
    return Total([&, m = mean()](int j) { return (x[j] - m) * (x[j] - m); }) / n;
  }
  Real Standard(int j) const { return (x[j] - mean()) / sqrtl(variance() + 0.5); }
  Real Dot(const Real* other) const {
    return Total([&](int j) { return x[j] * other[j]; });
  }

  const Real* x;
  int n;
};

// After earlier blocks with a sum and a maximum of 2.
inline Real FlashMax(const Real* a, int row) { return fmaxl(RowOf(a, row).max(), 2); }
inline Real FlashSum(const Real* a, int row) {
  return 2 * expl(2 - FlashMax(a, row)) + RowOf(a, row).SumOfExp(FlashMax(a, row));
}

// From the manual, for a mean and a variance of 2, with b as both dy and gamma.
inline Real GradOfX(const Real* a, const Real* b, int i) {
  const RowOf x(a, i / 32);
  const Real* dy = b + i / 32 % 3 * 32;
  const Real root = sqrtl(2.5);
  const Real of_variance =
      x.Total([&](int j) { return -0.5 * dy[j] * b[j] * (x.x[j] - 2); }) / (root * root * root);
  const Real of_mean =
      x.Total([&](int j) { return -dy[j] * b[j] / root - 2 * of_variance * (x.x[j] - 2) / 29; });
  return b[i] * b[i % 32] / root + (of_variance * 2 * (a[i] - 2) + of_mean) / 29;
}

inline const Setup kSmall = Setup().A(Ramp(-3, 0.125, 47)).B(Ramp(-1, 0.0625, 37));
#define LAYER(Listed, statements, count, ...)                 \
  ROW_WITH(kSmall, Listed, (PIPE; SPARES; UNWRAP statements), \
           i < count ? Near(at, __VA_ARGS__) : d[i])
// p and q take the results that a row does not look at, and `twos` holds twos.
#define SPARES                                                                  \
  UNUSED auto p = Local<T>(kIndices), q = Local<T>(kBits), twos = Local<T>(kD); \
  UNUSED constexpr SoftMaxShapeInfo shape = {3, 32, 3, 29};                     \
  Duplicate(twos, T(2), 64)
#define IN_BLOCK (i / (32 / out.bytes))
#define BLOCKS (3 * 32 / out.bytes)

template <class Tiling>
__aicore__ inline Tiling Hidden() {
  Tiling planned;
  planned.bLength = 1;
  planned.sLength = 3;
  planned.hLength = 32;
  planned.originalHLength = 29;
  return planned;
}
#define PLANNED(Tiling, pass)      \
  auto planned = Hidden<Tiling>(); \
  planned.pass = 96

constexpr SoftmaxConfig kDenseSums = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr LayerNormConfig kNoBeta = {true};
constexpr WelfordUpdateConfig kCopiesRest = {true};
static_assert(SoftMaxFlashV2TilingFunc({20, 64, 20, 64}, 4, 4, 10 * 72 * 4).splitM == 8);

// clang-format off
LAYER(Floats, (SoftMax(y, p, q, a, SCRATCH, {}, shape)), 96, RowOf(a, i / 32).Softmax(i % 32));
LAYER(Floats, (SoftMax(p, y, q, a, {}, shape)), BLOCKS, RowOf(a, IN_BLOCK).SumOfExp(RowOf(a, IN_BLOCK).max()));
LAYER(OF(To<float, half>), (SoftMax(b, p, y, a, {}, shape)), 24, RowOf(a, i / 8).max());
LAYER(Float, (SHAPE(sizes, 3, 32); a.SetShapeInfo({2, sizes}); if (a.GetShapeInfo().shape[1] == 32) SoftMax(y, a, {})), 96, RowOf(a, i / 32, 32).Softmax(i % 32));
LAYER(Float, (SoftMax<T, false, false, true>(p, q, y, a, SoftMaxTiling{}, {3, 32, 3, 32})), 24, fmaxl(RowOf(a, i / 8, 16, 16).max(), RowOf(a + 48, i / 8, 16, 16).max()));
LAYER(Float, (SimpleSoftMax<T, false, false, true>(y, twos, twos, a, {}, shape)), 96, expl(a[i] - 2) / 2);
LAYER(Floats, (LogSoftMax(y, p, q, a, SCRATCH, {}, shape)), 96, log10l(RowOf(a, i / 32).Softmax(i % 32)));
LAYER(Floats, (SoftmaxFlash(y, p, q, a, b, twos, twos, {}, true, shape)), 96, expl(a[i] - FlashMax(a, i / 32)) / FlashSum(a, i / 32));
LAYER(Float, (SoftmaxFlash(b, p, q, a, y, twos, twos, {}, true, shape)), 24, 2 * expl(2 - FlashMax(a, i / 8)) / FlashSum(a, i / 8));
LAYER(Floats, (SoftmaxFlashV2(y, p, q, a, b, p, q, {}, shape)), 96, expl(a[i] - RowOf(a, i / 32).max()));
LAYER(Floats, (SoftmaxFlashV2<T, true>(a, y, q, a, b, twos, twos, {}, shape)), BLOCKS, FlashSum(a, IN_BLOCK));
LAYER(Float, (SoftmaxFlashV2<T, true, false, false, false, kDenseSums>(a, y, p, q, a, b, twos, twos, {}, shape)), 3, RowOf(a, i).max());
// With an alpha of 1/2, each eighth of a row gains its own mean and loses the row's.
ROW_WITH(kSmall, OF(To<float, half>), (PIPE; auto p = Local<T>(kIndices); SoftmaxFlashV3<U, T>(b, p, p[8], y, a, b, p, p, p, {}, {1, 512, 1, 512, 1, 8, 0.5})), BELOW(8, Near(at, [a = a] { Real top = -INFINITY; for (int j = 0; j < 512; ++j) top = fmaxl(top, a[j] + calls::Sum(a + j / 64 * 64, 64) / 64 - calls::Sum(a, 512) / 512); return top; }())));
LAYER(Floats, (SoftmaxGrad(y, b, a, {}, false, shape)), 96, (b[i] - RowOf(a, i / 32).Dot(b + i / 32 * 32)) * a[i]);
LAYER(Floats, (SoftmaxGradFront(y, b, a, {}, shape)), BLOCKS, RowOf(a, IN_BLOCK).Dot(b + IN_BLOCK * 32));
LAYER(Float, (Duplicate(twos[8], 1.0F, 8); if (!AdjustSoftMaxRes(y, twos, 0x3F800000, 7.0F, shape) || AdjustSoftMaxRes(y, twos, 0, 9.0F, shape)) Duplicate(y, 0.0F, 8)), 64, i < 32 ? d[i] : 7);
REFUSED("out-of-bounds", Float, (SoftMax(y, a, SCRATCH, {})));
REFUSED("misaligned", Float, (SoftMax(y, a, SCRATCH, {}, {3, 29, 3, 29})));

LAYER(Floats, (PLANNED(LayerNormTiling, oneTmpSize); LayerNorm(y, p, q, a, b, twos, T(0.5), planned)), 96, RowOf(a, i / 32).Standard(i % 32) * b[i % 32] + 2);
LAYER(Floats, (PLANNED(LayerNormTiling, oneTmpSize); LayerNorm(a, p, y, a, b, twos, SCRATCH, T(0.5), planned)), 3, RowOf(a, i).variance());
LAYER(Float, (LayerNormSeparateTiling planned; planned.oneTmpSize = 96; LayerNorm<T, T, false, kNoBeta>(y, p, q, a, b, twos, 0.5F, {3, 29, 32}, planned)), 96, i % 32 < 29 ? RowOf(a, i / 32).Standard(i % 32) * b[i % 32] : d[i]);
LAYER(Float, (Normalize(y, p, twos, twos, a, b, b, 0.25F, {3, 32, 32})), 96, (a[i] - 2) / 1.5 * b[i % 32] + b[i % 32]);
LAYER(Float, (PLANNED(DeepNormTiling, oneTmpSize); DeepNorm(p, y, q, a, b, twos, twos, 3.0F, 0.5F, planned)), 3, 3 * RowOf(a, i).mean() + RowOf(b, i).mean());
LAYER(Floats, (PLANNED(RmsNormTiling, mainBshLength); RmsNorm(y, a, b, T(0.5), planned)), 96, a[i] * b[i % 32] / sqrtl(RowOf(a, i / 32).Dot(a + i / 32 * 32) / 29 + 0.5));
LAYER(Floats, (BatchNormTiling planned{2, 16}; planned.oneTmpSize = 32; BatchNorm(y, p, q, a, b, twos, T(3), planned)), 32, (i < 16 ? -0.5 : 0.5) * b[i / 16] + 2);
LAYER(Floats, (GroupNormTiling planned{2, 2, 16, 1, 2, 16}; planned.oneTmpSize = 32; GroupNorm(y, p, q, a, b, twos, T(0.5), planned)), 64, RowOf(a, i / 32, 32).Standard(i % 32) * b[i / 16 % 2] + 2);
LAYER(Floats, (PLANNED(LayerNormGradTiling, oneCalSize); LayerNormGrad(y, p, b, a, twos, twos, b, T(0.5), planned)), 96, GradOfX(a, b, i));
LAYER(Floats, (PLANNED(LayerNormGradBetaTiling, oneCalSize); LayerNormGradBeta(y, p, a, b, planned)), 32, a[i] * b[i] + a[i + 32] * b[i + 32] + a[i + 64] * b[i + 64]);
LAYER(Float, (WelfordUpdate<T, T, false, kCopiesRest>(p, y, twos, b, a, {1, 32, 29, 0.25F})), 32, b[i] + (i < 29 ? 0.75 * (a[i] - 2) * (a[i] - 2) : 0));
// Each lane has seen 4 samples, whose squared deviations add up to 2.
LAYER(Float, (WelfordFinalize(p, y, a, twos, {4, 32, 0, 0, 0, 0, 1.0F / 32, 1.0F / 128})), 1, RowOf(a, 0, 32).variance() + 0.5);
LAYER(Float, (WelfordFinalize(y, p, a, twos, {4, 16, 4, 8, 3, 8, 1.0F / 16, 1.0F / 56})), 1, (4 * calls::Sum(a, 8) + 3 * calls::Sum(a + 8, 8)) / 56);
REFUSED("ub-overflow", Float, (LayerNorm(y, b, b[8], a, a, a, SCRATCH, 0.5F, Hidden<LayerNormTiling>())));

using ToInt8 = OF(To<int8_t, half>, To<int8_t, float>);
ROW(ToInt8, (AscendQuant(y, a, SCRATCH, 12.5F, 1.0F, 100)), BELOW(100, at.Converted(a[i] * 12.5 + 1, "RINT")));
ROW(ToInt8, (PIPE; AscendQuant(y, a, b, b, 32, 32, 96)), BELOW(96, at.Converted((a[i] + 1) * b[i % 32], "RINT")));
ROW(OF(To<float, int32_t>, To<bfloat16_t, int32_t>), (AscendDequant(y, a, 0.5F, SCRATCH, {3, 16, 13})), WHERE(i < 48 && i % 16 < 13, a[i] / 2));
ROW(OF(To<float, int32_t>), (PIPE; AscendDequant(y, a, Local<T>(kD), {1, 24, 8})), BELOW(24, a[i] * d[i % 8]));
ROW(OF(To<half, int8_t>, To<bfloat16_t, int8_t>), (auto factors = Local<T>(kD); a.SetSize(128); AscendAntiQuant<U, T, false>(y, a, factors, factors[64], SCRATCH, 4, {2, 32, 2, 32})), BELOW(128, (a[i] + d[i / 64 * 32 + i % 32]) * d[64 + i / 64 * 32 + i % 32]));
ROW(OF(To<half, int8_t>), (a.SetSize(128); AscendAntiQuant<U, T, true>(y, a, T(1), T(3), 32)), BELOW(128, (a[i] + 1) * 3));

#if CHIP == 910
REFUSED("ub-overflow", Float, (SoftMax(y, a, ScratchOf(384), {}, {3, 32, 3, 29})));
#else
constexpr QuantizeConfig kFloorByToken = {QuantizePolicy::PER_TOKEN, true, RoundMode::CAST_FLOOR};
constexpr DequantizeConfig kByGroupsOfRows = {DequantizePolicy::PER_GROUP, false, 0};
constexpr AntiQuantizeConfig kByChannel = {AntiQuantizePolicy::PER_CHANNEL, true};
constexpr AscendQuantConfig kWithoutOffset = {false, 1};
constexpr AscendQuantPolicy kByGroup = AscendQuantPolicy::PER_GROUP;
ROW(ToInt8, (Quantize<kFloorByToken>(y, a, b, U(0.75), {3, 32})), BELOW(96, a[i] * b[i / 32]));
ROW(ToInt8, (AscendQuant<T, U, U, false, kWithoutOffset, kByGroup>(y, a, b, b, {3, 64, 192, 32})), BELOW(192, a[i] * b[i / 32]));
ROW(Float, (Dequantize<kByGroupsOfRows>(y, a, b, 0, {40, 8, 32})), BELOW(320, a[i] * b[i / 256 * 8 + i % 8]));
ROW(OF(To<half, int8_t>), (auto factors = Local<T>(kD); AntiQuantize<kByChannel>(y, a, factors, factors[32], {3, 32})), BELOW(96, (a[i] + d[32 + i % 32]) * d[i % 32]));
#endif
// clang-format on
