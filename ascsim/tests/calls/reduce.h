// Sums, maxima and minima: of a whole tensor, of each repeat, of each block and of each pair.
#pragma once

#include "select.h"

inline Real Largest(const Real* values, int count) { return values[ArgMax(values, count)]; }
inline Real Smallest(const Real* values, int count) { return values[ArgMin(values, count)]; }

// Each extreme occurs once, and not in the first repeat.
inline const Setup kPeaks = Setup().A([] {
  std::vector<Real> values;
  for (int i = 0; i < 400; ++i) values.push_back(i == 170 ? 200 : i == 141 ? 0 : 2 + Index(i) % 7);
  return values;
}());

using Extremes = BY_CHIP(Floats, OF(half, float, int16_t, uint16_t, int32_t, uint32_t));
#define GROUP (32 / in.bytes)

// clang-format off
ROW(BY_CHIP(Floats, OF(half, float, int64_t, uint64_t)), (ReduceSum(y, a, scratch, 300)), at.Starts({Sum(a, 300)}));
ROW(Floats, (ReduceSum(y, a, scratch, 9, 2, 16)), at.Starts({Sum(a, 9) + Sum(a + 2 * lanes, 9)}));
ROW(Floats, (ALL_LANES; ReduceSum(y, a, scratch, mask, 3, 8)), at.Starts({Sum(a, 3 * lanes)}));
ROW(Floats, (ReduceSum(scratch, a, b, 300); y.SetValue(0, GetReduceRepeatSumSpr<T>()); y.SetValue(1, GetAccVal<T>())),
    at.Starts({Sum(a, 300), Sum(a, 300)}));
ROW(OF(To<uint32_t, float>), (ReduceSum(b, a, Local<U>(kScratch), 1); y.SetValue(0, GetReduceRepeatSumSpr())),
    at.Starts({Real(__builtin_bit_cast(uint32_t, float(a[0])))}));
ROW_WITH(kPeaks, Extremes, (ReduceMax(y, a, scratch, 300, true)), at.Starts({200, at.FromBits(170)}));
ROW_WITH(kPeaks, Extremes, (ReduceMin(y, a, scratch, 300, true)), at.Starts({0, at.FromBits(141)}));
ROW_WITH(kPeaks, Floats, (ReduceMax(y, a, scratch, 100)), at.Starts({8, Anything()}));
ROW_WITH(kPeaks, Floats, (ReduceMax(y, a, scratch, lanes, 3, 8, true)), at.Starts({200, at.FromBits(170)}));
ROW_WITH(kPeaks, Floats, (ALL_LANES; ReduceMin(y, a, scratch, mask, 3, 8, true)), at.Starts({0, at.FromBits(141)}));

#define OF_REPEAT(n) a + (n) * lanes, 20
#define REPEATS 20, 3, 1, 1, 8
ROW(Floats, (ReduceRepeat<ReduceType::SUM>(y, a, REPEATS)), BELOW(3, Sum(OF_REPEAT(i % 3))));
ROW(Floats, (WholeReduceSum(y, a, REPEATS)), BELOW(3, Sum(OF_REPEAT(i % 3))));
ROW(Floats, (ALL_LANES; WholeReduceSum(y, a, mask, 2, 2, 1, 16)), at.Starts({Sum(a, lanes), d[1], Sum(a + 2 * lanes, lanes)}));
ROW(Floats, (RepeatReduceSum(y, a, 3, 20, 0, 1, 1, 8)), BELOW(3, Sum(OF_REPEAT(i % 3))));
ROW(Extremes, (ReduceRepeat<ReduceType::MAX>(y, a, REPEATS)),
    BELOW(6, i % 2 ? at.FromBits(ArgMax(OF_REPEAT(i % 6 / 2))) : Largest(OF_REPEAT(i % 6 / 2))));
ROW(Extremes, (ReduceRepeat<ReduceType::MIN>(y, a, REPEATS, ReduceOrder::ORDER_INDEX_VALUE)),
    BELOW(6, i % 2 ? Smallest(OF_REPEAT(i % 6 / 2)) : at.FromBits(ArgMin(OF_REPEAT(i % 6 / 2)))));
ROW(Floats, (WholeReduceMax(y, a, REPEATS, ReduceOrder::ORDER_ONLY_VALUE)), BELOW(3, Largest(OF_REPEAT(i % 3))));
ROW(Float, (WholeReduceMin(y, a, REPEATS, ReduceOrder::ORDER_ONLY_INDEX)), BELOW(3, at.FromBits(ArgMin(OF_REPEAT(i % 3)))));

#define OF_BLOCK a + i % 16 * GROUP, GROUP
ROW(Floats, (ReduceDataBlock<ReduceType::SUM>(y, a, lanes, 2, 1, 1, 8)), BELOW(16, Sum(OF_BLOCK)));
ROW(Floats, (ALL_LANES; ReduceDataBlock<ReduceType::MAX>(y, a, mask, 2, 1, 1, 8)), BELOW(16, Largest(OF_BLOCK)));
ROW(Floats, (ReduceDataBlock<ReduceType::MIN>(y, a, lanes, 2, 1, 1, 8)), BELOW(16, Smallest(OF_BLOCK)));
ROW(Floats, (BlockReduceSum(y, a, 1, lanes, 1, 2, 8)), BELOW(8, Sum(a + i % 8 * 2 * GROUP, GROUP)));
ROW(Floats, (BlockReduceMax(y, a, 2, lanes, 1, 1, 8)), BELOW(16, Largest(OF_BLOCK)));
ROW(Floats, (ALL_LANES; BlockReduceMin(y, a, 2, mask, 1, 1, 8)), BELOW(16, Smallest(OF_BLOCK)));

ROW(Floats, (ReducePairElem<ReduceType::SUM>(y, a, lanes, 2, 1, 1, 8)), BELOW(lanes, Sum(a + 2 * i, 2)));
ROW(Floats, (ALL_LANES; PairReduceSum(y, a, 2, mask, 1, 1, 8)), BELOW(lanes, Sum(a + 2 * i, 2)));

#if CHIP == 950
ROW(OF(To<int32_t, int16_t>, To<uint32_t, uint16_t>, int32_t, uint32_t), (ReduceRepeat<ReduceType::SUM>(y, a, REPEATS)),
    BELOW(3, Sum(a + i % 3 * 256 / in.bytes, 20)));
#else
#define EXTREME_AND_INDEX(Get) T value, index; Get(value, index); y.SetValue(0, value); y.SetValue(1, index)
ROW_WITH(kPeaks, Floats, (WholeReduceMax(scratch, a, lanes, 3, 1, 1, 8); EXTREME_AND_INDEX(GetReduceRepeatMaxMinSpr)),
         at.Starts({200, at.FromBits(170)}));
ROW_WITH(kPeaks, Floats, (WholeReduceMin(scratch, a, lanes, 3, 1, 1, 8); EXTREME_AND_INDEX(GetReduceMaxMinCount)),
         at.Starts({0, at.FromBits(141)}));
#endif
// clang-format on
