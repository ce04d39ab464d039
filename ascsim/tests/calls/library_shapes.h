// The library's calls that look across elements: reductions, broadcasts and tensor lists.
#pragma once

#include "library_maths.h"

using Pattern::Reduce::AR;
using Pattern::Reduce::RA;

template <class Combine>
Real Fold(const Real* values, int count, int step, Combine combine) {
  Real result = values[0];
  for (int i = 1; i < count; ++i) result = combine(result, values[i * step]);
  return result;
}

#define SHAPE(name, ...) const uint32_t name[] = {__VA_ARGS__}
// A matrix of 5 by 75. On the 910B its rows are padded to 32 bytes.
#define PITCH BY_CHIP((out.bytes == 1 ? 96 : 80), 75)
#define BOTH_AXES(setup, Listed, Name, combine, of_row, of_column)                           \
  ROW_WITH(setup, Listed, (SHAPE(shape, 5, 75); Name<T, AR>(y, a, SCRATCH, shape, true)),    \
           at.Below(5, Near(at, Fold(a + i % 5 * PITCH, 75, 1, combine) * of_row)));         \
  ROW_WITH(setup, Listed, (PIPE; SHAPE(shape, 5, 75); Name<T, RA, true>(y, a, shape, true)), \
           at.Below(75, Near(at, Fold(a + i, 5, PITCH, combine) * of_column)))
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
ROW(Floats, (AscendC::Sum(y, a, SCRATCH, {3, 208, 201})), at.Below(3, calls::Sum(a + i % 3 * 208, 201)));
ROW(Floats, (Mean<T, float>(y, a, SCRATCH, {3, 208, 201})), at.Below(3, Near(at, calls::Sum(a + i % 3 * 208, 201) / 201)));
ROW(OF(int16_t), (ReduceXorSum(y, a, b, SCRATCH, 3)), at.Below(1, (int(a[0]) ^ int(b[0])) + (int(a[1]) ^ int(b[1])) + (int(a[2]) ^ int(b[2]))));
ROW_WITH(Setup().A({30000}).B({1}), OF(int16_t), (ReduceXorSum(y, a, b, SCRATCH, 9)), at.Below(1, 32767));
REFUSED("misaligned", Float, (AscendC::Sum(y, a, SCRATCH, {3, 20, 20})));
REFUSED("out-of-bounds", Float, (Mean(y, a, SCRATCH, {3, 16, 17})));

constexpr CumSumConfig kDownColumns = {false, false, true};
ROW(Floats, (CumSum(y, b, a, SCRATCH, {5, 32})), at.Below(160, calls::Sum(a + i / 32 * 32, i % 32 + 1)));
ROW(Floats, (CumSum<T, kDownColumns>(y, b, a, SCRATCH, {5, 32})), at.Below(160, calls::Sum(a + i % 32, i / 32 + 1, 32)));
ROW(Floats, (CumSum<T, kDownColumns>(b, y, a, SCRATCH, {5, 32})), at.Below(32, calls::Sum(a + i, 5, 32)));

using Broadcastable = OF(int8_t, half, float);
ROW(Broadcastable, (SHAPE(to, 7, 13); SHAPE(from, 7, 1); Broadcast<T, 2, 1>(y, a, to, from, SCRATCH)), at.Below(91, a[i / 13]));
ROW(Broadcastable, (PIPE; SHAPE(to, 3, 32); SHAPE(from, 1, 32); BroadCast<T, 2, 0>(y, a, to, from)), at.Below(96, a[i % 32]));
ROW(Floats, (SHAPE(to, 50); SHAPE(from, 1); Broadcast<T, 1, 0>(y, a, to, from)), at.Below(50, a[0]));
REFUSED("out-of-bounds", Float, (SHAPE(to, 4, 8); SHAPE(from, 2, 8); Broadcast<T, 2, 0>(y, a, to, from, SCRATCH)));
REFUSED("out-of-bounds", Float, (SHAPE(to, 4, 8); SHAPE(from, 4, 1); Broadcast<T, 2, 0>(y, a, to, from, SCRATCH)));
ROW(Arithmetic, (Arange(y, T(-7), T(3), 208)), at.Below(208, 3 * i - 7));
ROW(Arithmetic, (ArithProgression(y, T(1), T(2), 5)), at.Below(5, 2 * i + 1));
GLOBAL_ROW(Arithmetic, (TPipe pipe; Fill(y, 1001, T(7))), at.Below(1001, 7));
GLOBAL_ROW(Float, (TPipe pipe; InitGlobalMemory(y, 3, T(7))), at.Below(3, 7));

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

#if CHIP == 910
REFUSED("ub-overflow", Float, (SHAPE(shape, 5, 75); ReduceSum<T, AR>(y, a, ScratchOf(1024), shape, true)));
REFUSED("misaligned", Float, (SHAPE(to, 4, 7); SHAPE(from, 1, 7); Broadcast<T, 2, 0>(y, a, to, from, SCRATCH)));
#else
constexpr CumSumConfig kSklansky = {true, false, false, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};
ROW(Float, (CumSum<T, kSklansky>(y, b, a, SCRATCH, {5, 24})), at.Below(120, calls::Sum(a + i / 24 * 24, i % 24 + 1)));
ROW(OF(int8_t, float, int64_t), (SHAPE(to, 2, 3, 4, 5); SHAPE(from, 2, 1, 4, 1); BroadcastTiling tiling; GetBroadcastTilingInfo<T>(4, to, from, false, tiling); Broadcast<T>(y, a, to, from, &tiling)), at.Below(120, a[i / 60 * 4 + i / 5 % 4]));
#endif
// clang-format on
