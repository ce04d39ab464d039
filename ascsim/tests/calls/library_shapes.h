// The library's calls that look across elements: reductions, shapes, masks and sorting.
#pragma once

#include <algorithm>
#include <numeric>

#include "library_maths.h"

using Pattern::Reduce::AR;
using Pattern::Reduce::RA;

template <class Combine>
Real Fold(const Real* values, int count, int step, Combine combine) {
  Real result = values[0];
  for (int i = 1; i < count; ++i) result = combine(result, values[i * step]);
  return result;
}

// Where the element of this rank is. Equal elements keep their order.
inline int Ranked(const Real* values, int count, int rank, bool descends) {
  if (rank >= count) return 0;
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int x, int y) {
    return descends ? values[x] > values[y] : values[x] < values[y];
  });
  return order[rank];
}

// In NZ, the matrix has 16 rows.
constexpr int InNz(int row, int column) { return column / 16 * 256 + row * 16 + column % 16; }

#define SHAPE(name, ...) const uint32_t name[] = {__VA_ARGS__}
// A matrix of 5 by 75. On the 910B its rows are padded to 32 bytes.
#define PITCH BY_CHIP((out.bytes == 1 ? 96 : 80), 75)
#define BOTH_AXES(setup, Listed, Name, combine, of_row, of_column)                           \
  ROW_WITH(setup, Listed, (SHAPE(shape, 5, 75); Name<T, AR>(y, a, SCRATCH, shape, true)),    \
           BELOW(5, Near(at, Fold(a + i % 5 * PITCH, 75, 1, combine) * of_row)));            \
  ROW_WITH(setup, Listed, (PIPE; SHAPE(shape, 5, 75); Name<T, RA, true>(y, a, shape, true)), \
           BELOW(75, Near(at, Fold(a + i, 5, PITCH, combine) * of_column)))
inline Real Plus(Real x, Real y) { return x + y; }
inline Real Times(Real x, Real y) { return x * y; }
inline const Setup kRareOnes = Setup().A([] {
  std::vector<Real> values(161);
  values[3] = 1;
  return values;
}());
inline const Setup kRareZeros = Setup().A([] {
  std::vector<Real> values(161, 1);
  values[3] = 0;
  return values;
}());

// clang-format off
BOTH_AXES(Setup(), BY_CHIP(Float, OF(float, int32_t, int64_t)), ReduceSum, Plus, 1, 1);
BOTH_AXES(Setup(), Float, ReduceMean, Plus, 1 / 75, 1 / 5);
BOTH_AXES(Setup().A({1, -1, 2, 0.5, 1.25, 1, 0.75}), Float, ReduceProd, Times, 1, 1);
BOTH_AXES(Setup().A(Ramp(-50, 1, 101)), BY_CHIP(Floats, OF(half, bfloat16_t, int8_t)), ReduceMax, fmaxl, 1, 1);
BOTH_AXES(Setup().A(Ramp(-50, 1, 101)), BY_CHIP(Floats, OF(float, int16_t)), ReduceMin, fminl, 1, 1);
BOTH_AXES(kRareOnes, OF(uint8_t, float), ReduceAny, fmaxl, 1, 1);
BOTH_AXES(kRareZeros, OF(uint8_t, float), ReduceAll, fminl, 1, 1);
ROW(Floats, (AscendC::Sum(y, a, SCRATCH, {3, 208, 201})), BELOW(3, calls::Sum(a + i % 3 * 208, 201)));
ROW(Floats, (Mean<T, float>(y, a, SCRATCH, {3, 208, 201})), BELOW(3, Near(at, calls::Sum(a + i % 3 * 208, 201) / 201)));
ROW(OF(int16_t), (ReduceXorSum(y, a, b, SCRATCH, 3)), BELOW(1, (int(a[0]) ^ int(b[0])) + (int(a[1]) ^ int(b[1])) + (int(a[2]) ^ int(b[2]))));
ROW_WITH(Setup().A({30000}).B({1}), OF(int16_t), (ReduceXorSum(y, a, b, SCRATCH, 9)), BELOW(1, 32767));
REFUSED("misaligned", Float, (AscendC::Sum(y, a, SCRATCH, {3, 20, 20})));
REFUSED("out-of-bounds", Float, (Mean(y, a, SCRATCH, {3, 16, 17})));

constexpr CumSumConfig kDownColumns = {false, false, true};
ROW(Floats, (CumSum(y, b, a, SCRATCH, {5, 32})), BELOW(160, calls::Sum(a + i / 32 * 32, i % 32 + 1)));
ROW(Floats, (CumSum<T, kDownColumns>(y, b, a, SCRATCH, {5, 32})), BELOW(160, calls::Sum(a + i % 32, i / 32 + 1, 32)));
ROW(Floats, (CumSum<T, kDownColumns>(b, y, a, SCRATCH, {5, 32})), BELOW(32, calls::Sum(a + i, 5, 32)));

using Broadcastable = OF(int8_t, half, float);
ROW(Broadcastable, (SHAPE(to, 7, 13); SHAPE(from, 7, 1); Broadcast<T, 2, 1>(y, a, to, from, SCRATCH)), BELOW(91, a[i / 13]));
ROW(Broadcastable, (PIPE; SHAPE(to, 3, 32); SHAPE(from, 1, 32); BroadCast<T, 2, 0>(y, a, to, from)), BELOW(96, a[i % 32]));
ROW(Floats, (SHAPE(to, 50); SHAPE(from, 1); Broadcast<T, 1, 0>(y, a, to, from)), BELOW(50, a[0]));
REFUSED("out-of-bounds", Float, (SHAPE(to, 4, 8); SHAPE(from, 2, 8); Broadcast<T, 2, 0>(y, a, to, from, SCRATCH)));
REFUSED("out-of-bounds", Float, (SHAPE(to, 4, 8); SHAPE(from, 4, 1); Broadcast<T, 2, 0>(y, a, to, from, SCRATCH)));
ROW(Arithmetic, (Arange(y, T(-7), T(3), 208)), BELOW(208, 3 * i - 7));
ROW(Arithmetic, (ArithProgression(y, T(1), T(2), 5)), BELOW(5, 2 * i + 1));
GLOBAL_ROW(Arithmetic, (TPipe pipe; Fill(y, 1001, T(7))), BELOW(1001, 7));
GLOBAL_ROW(Float, (TPipe pipe; InitGlobalMemory(y, 3, T(7))), BELOW(3, 7));
GLOBAL_ROW(Float, (TPipe pipe; InitOutput(y, 3, T(7))), BELOW(3, 7));

// Two tensors, of 3 by 4 and 5 by 6, with the table in b.
#define TWO_TENSORS                                                                              \
  const uint64_t words[] = {56, 2ULL << 32 | 2, 3, 4, 1ULL << 32 | 2, 5, 6,                      \
                            (uint64_t)a.GetPhyAddr(), (uint64_t)a.GetPhyAddr(9)};                \
  for (int word = 0; word < 9; ++word) b.SetValue(word, words[word]);                            \
  ListTensorDesc list((__gm__ void*)b.GetPhyAddr());                                             \
  UNUSED TensorDesc<T> desc;                                                                     \
  UNUSED uint64_t shape[2]
GLOBAL_ROW_WITH(Setup().Unchecked(), OF(uint64_t), (TWO_TENSORS; desc.SetShapeAddr(shape); list.GetDesc(desc, 1); Note(y, list.GetSize(), desc.GetDim(), desc.GetIndex(), desc.GetShape(0), desc.GetShape(1), desc.GetDataObj().GetValue(1), *desc.GetDataPtr(), *list.GetDataPtr<T>(0))), at.Starts({2, 2, 1, 5, 6, a[10], a[9], a[0]}));
GLOBAL_ROW_WITH(Setup().Unchecked().Finds("out-of-bounds"), OF(uint64_t), (TWO_TENSORS; list.GetDataPtr<T>(2)), d[i]);

ROW(OF(half, int32_t), (Pad(y, a, PadParams(1, 2, 7), SCRATCH, {4, 13, 13})), BELOW(64, i % 16 < 1 || i % 16 > 13 ? 7 : a[i / 16 * 13 + i % 16 - 1]));
ROW(Float, (Pad(y, a, {0, 2, 7}, {4, 16, 13})), BELOW(64, i % 16 == 13 || i % 16 == 14 ? 7 : a[i]));
ROW(Floats, (UnPad(y, a, UnPadParams(0, 3), {4, 16})), BELOW(52, a[i / 13 * 16 + i % 13]));
REFUSED("out-of-bounds", Float, (Pad(y, a, {2, 2, 7}, SCRATCH, {4, 13, 13})));
// One sample of 2 heads, each with 16 rows of 24 elements, or of 32.
ROW(Floats, (Transpose(y, a, SCRATCH, TransposeType::TRANSPOSE_NZ2ND_0213, {0, 1, 2, 32, 16})), BELOW(1024, a[i / 32 % 2 * 512 + InNz(i / 64, i % 32)]));
ROW(Half, (Transpose(y, a, SCRATCH, TransposeType::TRANSPOSE_NZ2ND_012_WITH_N, {0, 1, 2, 24, 0, 0, 1})), BELOW(1024, i % 32 < 24 ? a[InNz(i / 32 % 16, i / 512 * 24 + i % 32)] : 0));
ROW(Half, (Transpose(y, a, SCRATCH, TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N, {0, 1, 2, 24, 0, 0, 1})), BELOW(768, a[(i / 256 * 16 + i % 16) / 24 * 512 + InNz(i / 16 % 16, (i / 256 * 16 + i % 16) % 24)]));
ROW(Floats, (ConfusionTranspose(y, a, TransposeType::TRANSPOSE_ND2ND_ONLY, {0, 16, 48})), BELOW(768, a[i % 16 * 48 + i / 16]));
constexpr TransDataConfig kToFractals = {DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromGroups = {DataFormat::NDC1HWC0, DataFormat::NCDHW};
#define FORMATS auto plain = MakeLayout(MakeShape(2, 3, 2, 1, 3), MakeStride()); using Plain = decltype(plain)
ROW(Half, (PIPE; FORMATS; TransData<kToFractals>(y, a, TransDataParams<Plain, Plain>{plain, {}})), BELOW(1536, i % 16 < 3 && i / 16 % 16 < 2 ? a[((i / 16 % 16 * 3 + i % 16) * 2 + i / 768) * 16 + i / 256 % 3] : 0));
ROW(Half, (FORMATS; TransData<kFromGroups>(y, a, SCRATCH, TransDataParams<Plain, Plain>{{}, plain})), WHERE(i < 192 && i % 16 < 3, a[((i / 96 * 2 + i / 16 % 2) * 3 + i % 16) * 16 + i / 32 % 3]));
ROW(Ints, (const Layout layout = MakeLayout(MakeShape(MakeShape(2, 3), 4), MakeStride(MakeStride(1, 10), 100)); Note(y, layout(MakeCoord(5, 2)), Crd2Idx(7, layout), Std::get<1>(layout.GetStride()), Std::get<1>(layout.GetShape()))), at.Starts({221, 101, 100, 4}));

inline const Setup kSomeFlags = Setup().B({0, 1, 1, 0, 1});
ROW_WITH(kSomeFlags, OF(To<half, uint8_t>, To<float, int32_t>), (Select(y, y, T(9), b, SCRATCH, {3, 16, 32})), WHERE(i < 48 && b[i / 16 * 32 + i % 16] != 0, 9));
ROW_WITH(kSomeFlags, OF(To<float, uint8_t>), (SelectWithBytesMask(y, T(9), y, b, SCRATCH, {3, 32, 32})), WHERE(i < 96 && b[i] == 0, 9));
ROW_WITH(kSomeFlags, OF(To<half, uint8_t>, To<float, uint8_t>), (DropOut(y, y, b, SCRATCH, 0.5F, {3, 16, 32})), BELOW(48, 2 * d[i] * b[i / 16 * 32 + i % 16]));
ROW(Floats, (DropOut(y, a, Local<uint8_t>(kBits), SCRATCH, 0.25F, {3, 32, 4})), BELOW(96, Bit(i) ? 4 * a[i] : 0));
ROW(Floats, (DropOut(y, a, Local<uint8_t>(kBits), SCRATCH, 0.25F, {3, 32, 6})), BELOW(96, Bit(i / 32 * 48 + i % 32) ? 4 * a[i] : 0));
REFUSED("out-of-bounds", Float, (DropOut(y, a, Local<uint8_t>(kBits), SCRATCH, 0.0F, {3, 32, 4})));

// 19 runs take three rounds of merges, with one, two, three and four lists.
#define SORTED(runs)                                                                            \
  LocalTensor<U> scores, pairs = Local<U>(kD);                                                  \
  Concat(scores, a, b, runs * 2);                                                               \
  Sort<U, true>(pairs, scores, Local<uint32_t>(kIndices), Local<U>(kScratch), runs)
ROW(Floats, (SORTED(19); Extract(y, Local<uint32_t>(kB), pairs, 19)), BELOW(608, a[Ranked(a, 608, i, true)]));
ROW(OF(To<uint32_t, half>, To<uint32_t, float>), (SORTED(6); Extract(b, y, pairs, 6)), BELOW(192, Index(Ranked(a, 192, i, true))));
ROW(Float, (Sort<U, true>(b, a, Local<uint32_t>(kIndices), ScratchOf(32).ReinterpretCast<U>(), 2); Extract(y, Local<uint32_t>(kD), b, 2)), BELOW(64, a[Ranked(a, 64, i, true)]));
REFUSED("ub-overflow", Float, (Sort<U, true>(b, a, Local<uint32_t>(kIndices), LocalTensor<U>(TPosition::VECCALC, kScratch * kRegionBytes, 64), 2)));
ROW_WITH(Setup().A(Ramp(64, -1, 64)), OF(To<int32_t, float>), (Sort<U, false>(b, a, Local<uint32_t>(kIndices), a, 2); const uint16_t lengths[] = {32, 32, 0, 0}; uint32_t taken[4]; MrgSort<U, true>(Local<U>(kD), {b[GetSortOffset<U>(32)], b, b, b}, lengths, taken, 3, 1); Note(y, taken[0], taken[1], GetSortLen<half>(5))), at.Starts({0, 32, 20}));
#define TOP(k, ...) k, {}, {3, 64, 50}, __VA_ARGS__
ROW(Floats, (TopK(y, Local<int32_t>(kD), a, {}, {}, SCRATCH, TOP(5, true))), WHERE(i < 3 * lanes / 8 && i % (lanes / 8) < 5, i < 48 ? a[i / (lanes / 8) * 64 + Ranked(a + i / (lanes / 8) * 64, 50, i % (lanes / 8), true)] : 0));
ROW(OF(To<int32_t, float>), (PIPE; TopK<U, true>(b, y, a, Local<int32_t>(kIndices), {}, TOP(8, false))), BELOW(24, i < 24 ? Index(Ranked(a + i / 8 * 64, 50, i % 8, false)) : 0));
ROW(OF(To<int32_t, half>), (TopK<U, false, true>(b, y, a, {}, Local<bool>(kIndices), SCRATCH, TOP(8, true))), BELOW(24, i < 8 ? 50 : i < 24 ? Ranked(a + i / 8 * 64, 50, i % 8, true) : 0));
ROW_WITH(Setup().A({1, NAN, 0, 3}), Float, (TopK<T, false, false, false, TopKMode::TOPK_NSMALL>(y, Local<int32_t>(kD), a, {}, {}, SCRATCH, 3, {}, {2, 32, 4}, false)), at.Starts({NAN, 0, 1, NAN, 0, 1}));
REFUSED("out-of-bounds", Float, (TopK(y, Local<int32_t>(kD), a, {}, {}, SCRATCH, TOP(51, true))));

#if CHIP == 910
REFUSED("ub-overflow", Float, (SHAPE(shape, 5, 75); ReduceSum<T, AR>(y, a, ScratchOf(1024), shape, true)));
REFUSED("misaligned", Float, (SHAPE(to, 4, 7); SHAPE(from, 1, 7); Broadcast<T, 2, 0>(y, a, to, from, SCRATCH)));
#else
constexpr CumSumConfig kSklansky = {true, false, false, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};
ROW(Float, (CumSum<T, kSklansky>(y, b, a, SCRATCH, {5, 24})), BELOW(120, calls::Sum(a + i / 24 * 24, i % 24 + 1)));
ROW(OF(int8_t, float, int64_t), (SHAPE(to, 2, 3, 4, 5); SHAPE(from, 2, 1, 4, 1); BroadcastTiling tiling; GetBroadcastTilingInfo<T>(4, to, from, false, tiling); Broadcast<T>(y, a, to, from, &tiling)), BELOW(120, a[i / 60 * 4 + i / 5 % 4]));
ROW(OF(int8_t, float), (Transpose(y, a, TransposeType::TRANSPOSE_ND2ND_210, {2, 3, 5})), BELOW(30, a[i % 2 * 15 + i / 2 % 3 * 5 + i / 6]));
constexpr SortConfig kDescending = {SortType::RADIX_SORT, true};
ROW(OF(int8_t, uint16_t, bfloat16_t, int64_t), (Sort(y, a, SCRATCH, 100)), BELOW(100, a[Ranked(a, 100, i, false)]));
ROW(OF(To<uint32_t, float>), (PIPE; Sort<U, false, kDescending>(b, y, a, 100)), BELOW(100, Ranked(a, 100, i, true)));
ROW(OF(To<int64_t, half>), (Sort(b, y, a, Local<T>(kD), SCRATCH, 100)), BELOW(100, d[Ranked(a, 100, i, false)]));
// The known answers that the generator's authors publish, for 10 rounds.
ROW(OF(uint32_t), (PhiloxRandom<10>(y, {0, 0}, {0, 0, 0, 0}, 4)), at.Starts({0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
ROW(OF(uint32_t), (PhiloxRandom<10>(y, {0, 0}, {~1U, ~0U, ~0U, ~0U}, {8, 2, 4})), i < 4 ? Anything() : at.Starts({0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
ROW(Float, (PhiloxRandom<10>(y, {0, 0}, {0, 0, 0, 0}, 1)), at.Starts({0x27e8d5 * 0x1p-23}));
#endif
// clang-format on
