// Register calls that fill lanes, move values between them, or reduce them.
#pragma once

#include "reduce.h"

using UpTo32Bits = Arithmetic::With<int8_t, uint8_t, uint16_t, uint32_t>;
using Halved = Types<To<uint8_t, uint16_t>, To<uint16_t, int32_t>, To<uint32_t, uint64_t>>;
using Widened = Types<To<int16_t, int8_t>, To<uint32_t, uint16_t>, To<int64_t, int32_t>>;
using Totals = Floats::With<int32_t, uint32_t, To<int32_t, int16_t>, To<uint32_t, uint16_t>>;

inline Real CountOf(const Real* values, int least, int most) {
  int count = 0;
  for (int i = 0; i < 256; ++i) count += least <= values[i] && values[i] <= most ? 1 : 0;
  return count;
}
#define HISTOGRAM(BIN, TYPE, ...)                                                                 \
  REGISTER_ROW_WITH(                                                                              \
      Setup().A({0, 5, 5, 127, 128, 200, 255}), OF(To<uint16_t, uint8_t>),                        \
      (Reg::Histograms<U, T, Reg::HistogramsBinType::BIN, Reg::HistogramsType::TYPE>(y, a, all)), \
      d[i] + CountOf(a, __VA_ARGS__))

#define WITH_INDEX(Arg) i == 0 ? a[Arg(a, lanes)] : i == 1 ? at.FromBits(Arg(a, lanes)) : 0
#define SECOND Reg::RegTensor<T> other

// clang-format off
REGISTER_ROW(Every, (Reg::Duplicate(y, s)), b[0]);
REGISTER_ROW(Wide, (Reg::Duplicate(y, s, thirds)), i % 3 == 0 ? b[0] : 0);
REGISTER_ROW(Wide, (Reg::Duplicate<T, Reg::MaskMergeMode::MERGING>(y, s, thirds)), WHERE(i % 3 == 0, b[0]));
REGISTER_ROW(Wide, (Reg::Duplicate(y, a, thirds)), i % 3 == 0 ? a[0] : 0);
REGISTER_ROW(Wide, (Reg::Duplicate<T, Reg::HighLowPart::HIGHEST>(y, a, all)), a[lanes - 1]);
REGISTER_ROW(Every, (Reg::Move(y, a)), a[i]);
REGISTER_ROW(Every, (Reg::Move(y, a, thirds)), WHERE(i % 3 == 0, a[i]));
REGISTER_ROW(Floats, (Reg::Copy(y, a, thirds)), WHERE(i % 3 == 0, a[i]));
REGISTER_ROW(Arithmetic, (Reg::Arange(y, s)), b[0] + i);
REGISTER_ROW(Arithmetic, (Reg::Arange<T, Reg::IndexOrder::DECREASE_ORDER>(y, s)), b[0] + lanes - 1 - i);

REGISTER_ROW(UpTo32Bits, (SECOND; Reg::Interleave(y, other, a, b)), (i % 2 ? b : a)[i / 2]);
REGISTER_ROW(UpTo32Bits, (SECOND; Reg::Interleave(other, y, a, b)), (i % 2 ? b : a)[(lanes + i) / 2]);
REGISTER_ROW(UpTo32Bits, (SECOND; Reg::DeInterleave(y, other, a, b)), (2 * i < lanes ? a : b)[2 * i % lanes]);
REGISTER_ROW(UpTo32Bits, (SECOND; Reg::DeInterleave(other, y, a, b)), (2 * i < lanes ? a : b)[2 * i % lanes + 1]);
REGISTER_ROW(Halved, (Reg::Pack(y, a)), i < lanes ? a[i] : 0);
REGISTER_ROW(Halved, (Reg::Pack<T, U, Reg::HighLowPart::HIGHEST>(y, a)), i < lanes ? 0 : a[i - lanes]);
REGISTER_ROW(Widened, (Reg::UnPack(y, a)), a[i]);
REGISTER_ROW(Widened, (Reg::UnPack<T, U, Reg::HighLowPart::HIGHEST>(y, a)), a[lanes + i]);
REGISTER_ROW(OF(float, int32_t), (Reg::Gather(y, a, indices)), a[Index(i)]);
REGISTER_ROW(UpTo32Bits, (Reg::Squeeze(y, a, thirds)), 3 * i < lanes ? a[3 * i] : 0);
REGISTER_ROW(Floats, (Reg::GatherMask(y, a, thirds)), 3 * i < lanes ? a[3 * i] : 0);
REGISTER_ROW(OF(uint8_t, int16_t, uint32_t), (Reg::Unsqueeze(y, thirds)), (i + 2) / 3);
REGISTER_ROW(Words, (Reg::PrefixSum(y, thirds)), (i + 2) / 3);

REGISTER_ROW(Totals, (Reg::Reduce<Reg::ReduceType::SUM>(y, a, thirds)), i == 0 ? Sum(a, (256 / in.bytes + 2) / 3, 3) : 0);
REGISTER_ROW(Extremes, (Reg::Reduce<Reg::ReduceType::MAX>(y, a, all)), WITH_INDEX(ArgMax));
REGISTER_ROW(Extremes, (Reg::Reduce<Reg::ReduceType::MIN>(y, a, all)), WITH_INDEX(ArgMin));
REGISTER_ROW(Floats, (Reg::ReduceSum(y, a, all)), i == 0 ? Sum(a, lanes) : 0);
REGISTER_ROW(Floats, (Reg::ReduceMax(y, a, all)), WITH_INDEX(ArgMax));
REGISTER_ROW(Floats, (Reg::ReduceMin(y, a, all)), WITH_INDEX(ArgMin));
REGISTER_ROW(Totals, (Reg::ReduceDataBlock<Reg::ReduceType::SUM>(y, a, all)), i < 8 ? Sum(OF_BLOCK) : 0);
REGISTER_ROW(Extremes, (Reg::ReduceDataBlock<Reg::ReduceType::MAX>(y, a, all)), i < 8 ? Largest(OF_BLOCK) : 0);
REGISTER_ROW(Extremes, (Reg::ReduceDataBlock<Reg::ReduceType::MIN, T, Reg::MaskMergeMode::ZEROING>(y, a, all)),
             i < 8 ? Smallest(OF_BLOCK) : 0);
REGISTER_ROW(Floats, (Reg::ReduceSumWithDataBlock(y, a, all)), i < 8 ? Sum(OF_BLOCK) : 0);
REGISTER_ROW(Floats, (Reg::ReduceMaxWithDataBlock(y, a, all)), i < 8 ? Largest(OF_BLOCK) : 0);
REGISTER_ROW(Floats, (Reg::ReduceMinWithDataBlock(y, a, all)), i < 8 ? Smallest(OF_BLOCK) : 0);
REGISTER_ROW(Floats, (Reg::PairReduceElem(y, a, all)), 2 * i < lanes ? Sum(a + 2 * i, 2) : 0);
REGISTER_ROW(Floats, (Reg::PairReduceSum(y, a, all)), 2 * i < lanes ? Sum(a + 2 * i, 2) : 0);
HISTOGRAM(BIN0, FREQUENCY, i, i);
HISTOGRAM(BIN1, FREQUENCY, 128 + i, 128 + i);
HISTOGRAM(BIN0, ACCUMULATE, 0, i);
HISTOGRAM(BIN1, ACCUMULATE, 0, 128 + i);
// clang-format on
