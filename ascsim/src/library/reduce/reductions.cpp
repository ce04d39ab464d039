#include "ascsim/library/reductions.h"

#include <bit>
#include <vector>

#include "library/common/host.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

struct ReductionRow {
  Operation operation;
  TypeSet on_2201;
  TypeSet on_3510;
};

constexpr ReductionRow RowOf(Reduction reduction) {
  constexpr TypeSet kFloat = SetOf(Type::kFloat);
  constexpr TypeSet kTruths = SetOf(Type::kUint8, Type::kFloat);
  switch (reduction) {
    case Reduction::kSum:
      return {Operation::kAdd, kFloat, kFloat | kIntegers32 | kIntegers64};
    case Reduction::kMean:
      return {Operation::kAdd, kFloat, kFloat};
    case Reduction::kProd:
      return {Operation::kMul, kFloat, kFloat};
    case Reduction::kMax:
      return {Operation::kMax, kFloats, kAllTypes};
    case Reduction::kMin:
      return {Operation::kMin, kFloats, kAllTypes};
    case Reduction::kAny:
      return {Operation::kMax, kTruths, kTruths};
    case Reduction::kAll:
      break;
  }
  return {Operation::kMin, kTruths, kTruths};
}

// What is left of an axis once its end has been folded onto its start.
uint64_t Folded(uint32_t length) {
  return std::max(std::bit_ceil(uint64_t{length}) / 2, uint64_t{1});
}

// What the host is told to plan for.
uint64_t ScratchOf(Reduction reduction, const ReducedAxis& axis, uint64_t size) {
  const auto [rows, columns, is_last, reuses_source] = axis;
  if (!is_last) return reuses_source ? 0 : Folded(rows) * RoundUp(columns * size, kBlockBytes);
  const uint64_t folded = rows > 1 ? Folded(columns) : std::bit_floor(columns);
  if (reduction == Reduction::kProd) {
    return kRepeatBytes +
           (reuses_source ? 0
                          : std::max<uint64_t>(folded * size, kBlockBytes) + rows * kBlockBytes);
  }
  const bool is_logical = reduction == Reduction::kAny || reduction == Reduction::kAll;
  if (is_logical && size == 1) return 2 * RoundUp(columns, kBlockBytes) + rows * kBlockBytes;
  if (reuses_source) return 0;
  if (reduction == Reduction::kSum || reduction == Reduction::kMean)
    return columns * size <= kRepeatBytes ? 0 : rows * folded * size;
  if (columns * size <= kBlockBytes) return 0;
  return uint64_t{rows} * (columns * size < kRepeatBytes ? kBlockBytes : kRepeatBytes);
}

// A partial sum for each repeat of a row.
uint64_t SumScratch(uint32_t n, uint64_t size) {
  return RoundUp(CeilDiv(n * size, kRepeatBytes) * size, kBlockBytes);
}

uint64_t MeanScratch(uint32_t n, uint64_t size, uint64_t accumulator_size) {
  return RoundUp(CeilDiv(n * accumulator_size, kRepeatBytes), kBlockBytes) +
         (accumulator_size > size ? RoundUp(n * size, kBlockBytes) / size * accumulator_size : 0);
}

uint64_t XorSumScratch(uint64_t count, bool reuses_source) {
  return (reuses_source ? 2 : 3) * std::max<uint64_t>(count * sizeof(int16_t), kRepeatBytes);
}

// Along the last axis, 16 rows at a time are transposed there and back.
ScratchBytes CumSumScratch(uint64_t rows, uint64_t columns, uint64_t size, bool is_last_axis) {
  if (!is_last_axis) return size == sizeof(float) ? 0 : rows * columns * sizeof(float);
  const uint64_t for_each_row = columns * size * (size == sizeof(float) ? 2 : 3);
  return {16 * for_each_row, RoundUp(rows, 16) * for_each_row};
}

template <class Shape>
Values ReadPaddedRows(Routine& routine, const Site& site, const Operand& src, Shape shape) {
  RequireTypes(site, src.type, kFloats, kFloats);
  RequireWholeBlocks(site, "an inner axis", shape.inner, src.type);
  RequireRange(site, "an n", shape.n, 1, shape.inner);
  return routine.Read("src", src, {shape.outter, shape.n, shape.inner});
}

// Each row plus all of those above it.
Values RunningSums(const Values& x) {
  std::vector<Values> sums{Block(x, 0, 1, 0, x.columns)};
  for (uint32_t row = 1; row < x.rows; ++row)
    sums.push_back(sums.back() + Block(x, row, 1, 0, x.columns));
  return StackRows(sums);
}

// The same in as many rounds as a row's index has bits: the upper half of each group of rows takes
// the total of the lower half.
Values SklanskySums(const Values& x) {
  std::vector<Values> sums;
  for (uint32_t row = 0; row < x.rows; ++row) sums.push_back(Block(x, row, 1, 0, x.columns));
  for (uint32_t half = 1; half < x.rows; half *= 2) {
    for (uint32_t row = half; row < x.rows; ++row) {
      if ((row & half) != 0) sums[row] = sums[row] + sums[row / half * half - 1];
    }
  }
  return StackRows(sums);
}

}  // namespace

void ReduceAxis(const Site& site, Reduction reduction, const Operand& dst, const Operand& src,
                const ReducedAxis& axis, bool rows_are_padded) {
  const ReductionRow row = RowOf(reduction);
  RequireTypes(site, src.type, row.on_2201, row.on_3510);
  Perform(site, InPlace::kSurvived, [&](Routine& routine) {
    if (axis.rows == 0 || axis.columns == 0) return;
    const size_t size = SizeOf(src.type);
    // dav-3510 takes the shape as it is, and dav-2201 takes its rows to be padded.
    const uint32_t pitch =
        HasRegisters() ? axis.columns : RoundUp(axis.columns * size, kBlockBytes) / size;
    if (!rows_are_padded && !HasRegisters())
      RequireWholeBlocks(site, "srcInnerPad = false and a last axis", axis.columns, src.type);
    if (!HasRegisters()) routine.NeedScratch(ScratchOf(reduction, axis, size));
    const Values x = routine.Read("src", src, {axis.rows, axis.columns, pitch});
    Values result = axis.is_last ? ReduceRows(row.operation, x) : ReduceColumns(row.operation, x);
    if (reduction == Reduction::kMean)
      result = result * (1.0 / (axis.is_last ? axis.columns : axis.rows));
    routine.Write("dst", dst, result, {result.rows, result.columns},
                  axis.is_last ? size : kBlockBytes);
    if (axis.reuses_source && !axis.is_last && axis.rows > 1) routine.Spoil(src, axis.columns);
  });
}

void Sum(const Site& site, const Operand& dst, const Operand& src, AscendC::SumParams shape) {
  Perform(site, InPlace::kSurvived, [&](Routine& routine) {
    const Values x = ReadPaddedRows(routine, site, src, shape);
    if (shape.n * SizeOf(src.type) > kRepeatBytes)
      routine.NeedScratch(SumScratch(shape.n, SizeOf(src.type)));
    routine.Write("dst", dst, ReduceRows(Operation::kAdd, x));
  });
}

void Mean(const Site& site, const Operand& dst, const Operand& src, AscendC::MeanParams shape,
          Type accumulator) {
  const TypeSet accumulators = SetOf(src.type, Type::kFloat);
  RequireTypes(site, accumulator, accumulators, accumulators);
  Perform(site, InPlace::kSurvived, [&](Routine& routine) {
    const Values x = Cast(accumulator, ReadPaddedRows(routine, site, src, shape));
    if (!HasRegisters())
      routine.NeedScratch(MeanScratch(shape.n, SizeOf(src.type), SizeOf(accumulator)));
    routine.Write("dst", dst, ReduceRows(Operation::kAdd, x) * (1.0 / shape.n));
  });
}

void ReduceXorSum(const Arguments& arguments, bool reuses_source) {
  RequireTypes(arguments, SetOf(Type::kInt16));
  Perform(arguments, InPlace::kSurvived, [&](Routine& routine) {
    if (arguments.count == 0) return;
    if (!HasRegisters()) routine.NeedScratch(XorSumScratch(arguments.count, reuses_source));
    const Values a = ReadSource(routine, arguments, 0);
    const Values bits = Apply(Operation::kXor, a, ReadSource(routine, arguments, 1));
    routine.Write("dst", arguments.dst, ReduceRows(Operation::kAdd, Cast(Type::kFloat, bits)));
  });
}

void CumSum(const Site& site, const Operand& dst, const Operand& last_row, const Operand& src,
            AscendC::CumSumInfo shape, AscendC::CumSumConfig config) {
  const bool is_sklansky = config.algorithm == AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY;
  if (is_sklansky) RequireRegisters(site);
  RequireTypes(site, src.type, kFloats, kFloats);
  Perform(site, InPlace::kAllowed, [&](Routine& routine) {
    RequireRange(site, "an outer axis", shape.outter, 1, UINT32_MAX);
    RequireRange(site, "an inner axis", shape.inner, 1, UINT32_MAX);
    RequireWholeBlocks(site, "an inner axis", shape.inner, src.type);
    routine.NeedScratch(
        CumSumScratch(shape.outter, shape.inner, SizeOf(src.type), config.isLastAxis));
    const auto down_columns = is_sklansky ? SklanskySums : RunningSums;
    const Values x = routine.ReadFloats("src", src, {shape.outter, shape.inner});
    const Values sums =
        Cast(dst.type, config.isLastAxis ? Transpose(down_columns(Transpose(x))) : down_columns(x));
    routine.Write("dst", dst, sums);
    if (config.outputLastRow)
      routine.Write("lastRow", last_row, Block(sums, shape.outter - 1, 1, 0, shape.inner));
  });
}

}  // namespace ascsim::library

namespace AscendC {

namespace library = ascsim::library;

#define DEFINE(Name)                                                                               \
  void GetReduce##Name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type,               \
                                      ReducePattern pattern, bool /*rows_are_padded*/,             \
                                      bool reuses_source, ASCSIM_MOST_LEAST) {                     \
    const library::Rows rows(shape);                                                               \
    most = least =                                                                                 \
        library::ScratchOf(library::Reduction::k##Name,                                            \
                           {rows.count, rows.length, pattern == ReducePattern::AR, reuses_source}, \
                           library::BytesOf(type));                                                \
  }
ASCSIM_REDUCTIONS(DEFINE)
#undef DEFINE

void GetSumMaxMinTmpSize(uint32_t n, uint32_t element_bytes, bool /*reuses_source*/,
                         ASCSIM_MOST_LEAST) {
  most = least = library::SumScratch(n, element_bytes);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t element_bytes, uint32_t accumulator_bytes,
                          bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  most = least = library::MeanScratch(n, std::max(element_bytes, 1U), accumulator_bytes);
}

void GetMeanTmpBufferFactorSize(uint32_t /*element_bytes*/, uint32_t& tiles,
                                uint32_t& extra_bytes) {
  tiles = 1;
  extra_bytes = 0;
}

void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/,
                                  bool reuses_source, ASCSIM_MOST_LEAST) {
  most = least = library::XorSumScratch(shape.GetShapeSize(), reuses_source);
}

void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool is_last_axis,
                            bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  const library::Rows rows(shape);
  library::CumSumScratch(rows.count, rows.length, element_bytes, is_last_axis).Give(most, least);
}

}  // namespace AscendC
