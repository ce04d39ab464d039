// Every form computes in float.
#include "ascsim/library/softmax.h"

#include <numbers>

#include "calls/sync/sync.h"
#include "library/activation/softmax_sizes.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

using AscendC::SoftMaxShapeInfo;

SoftMaxShapeInfo RowsOfShape(const AscendC::ShapeInfo& info) {
  if (info.shapeDim == 0 || info.originalShapeDim == 0) return {};
  SoftMaxShapeInfo rows{1, info.shape[info.shapeDim - 1], 1,
                        info.originalShape[info.originalShapeDim - 1]};
  for (int axis = 0; axis + 1 < info.shapeDim; ++axis) rows.srcM *= info.shape[axis];
  for (int axis = 0; axis + 1 < info.originalShapeDim; ++axis)
    rows.oriSrcM *= info.originalShape[axis];
  return rows;
}

SoftMaxShapeInfo ShapeOfCall(const SoftmaxArguments& arguments) {
  if (arguments.shape.srcM != 0 && arguments.shape.srcK != 0) return arguments.shape;
  if (const auto& config = arguments.config; config.oriSrcM != 0 && config.oriSrcK != 0) {
    const uint32_t padded = RoundUp(config.oriSrcK, BlockOf(SizeOf(arguments.src.type)));
    return {config.oriSrcM, padded, config.oriSrcM, config.oriSrcK};
  }
  const SoftMaxShapeInfo shape = RowsOfShape(arguments.shape_of_src);
  if (shape.srcK != 0) return shape;
  Refuse(
      arguments, FindingId::kOutOfBounds, "has no shape: it does not take one from its tiling",
      "pass a SoftMaxShapeInfo of {rows, padded columns, rows, columns}, or call SetShapeInfo on "
      "the source");
}

// The operands of one call, as matrices of float and as columns.
class SoftmaxRows {
 public:
  SoftmaxRows(Routine& routine, const SoftmaxArguments& arguments)
      : routine_(routine), arguments_(arguments), shape_(ShapeOfCall(arguments)) {
    RequireTypes(arguments, arguments.src.type, kFloats, kFloats);
    // A strip of NZ is as wide as a block of half, whatever the type.
    RequireWholeBlocks(arguments, "a srcK", shape_.srcK,
                       arguments.is_nz ? Type::kHalf : arguments.src.type);
    RequireRange(arguments, "an oriSrcM", shape_.oriSrcM, 1, shape_.srcM);
    RequireRange(arguments, "an oriSrcK", shape_.oriSrcK, 1, shape_.srcK);
  }

  uint32_t rows() const { return arguments_.is_nz ? shape_.srcM : shape_.oriSrcM; }
  uint32_t columns() const { return shape_.srcK; }
  uint32_t element_bytes() const { return SizeOf(arguments_.src.type); }

  // On dav-3510 the vendor's calls use less than they ask for, so none is required.
  void Need(const SoftmaxScratch& scratch) const {
    routine_.NeedScratch(HasRegisters() ? ScratchBytes(0, scratch.Planned(true).least)
                                        : scratch.Planned(false));
  }

  Values Read(const char* name, const Operand& matrix) const {
    Values x = routine_.ReadFloats(name, matrix, {rows(), columns()});
    if (!arguments_.is_nz) return x;
    return Rearrange(VectorClass::kMove, x, rows(), columns(),
                     [&](size_t i) { return PlaceInNz(i / columns(), i % columns(), rows()); });
  }
  Values ReadSource() const { return Read("src", arguments_.src); }

  void WriteResult(const Values& y) const {
    const size_t strip = size_t{rows()} * kStripColumns;
    const auto place_in_rows = [&](size_t i) {
      return i % strip / kStripColumns * columns() + i / strip * kStripColumns + i % kStripColumns;
    };
    routine_.Write(
        "dst", arguments_.dst,
        arguments_.is_nz ? Rearrange(VectorClass::kMove, y, rows(), columns(), place_in_rows) : y);
  }

  Values ReadColumn(const char* name, const Operand& column) const {
    return routine_.ReadFloats(name, column, {rows(), 1, WidthOf(column)});
  }
  // Unless the call has no such operand.
  void WriteColumn(const char* name, const Operand& column, const Values& values) const {
    if (column.kind != Operand::kAbsent)
      routine_.Write(name, column, values, {rows(), WidthOf(column)});
  }
  void WriteStatistics(const RowStatistics& out, const Values& sum, const Values& max) const {
    WriteColumn("sum", out.sum, sum);
    WriteColumn("max", out.max, max);
  }

  // The padding takes no part.
  Values Reduce(Operation operation, const Values& x) const {
    return ReduceRows(operation, Block(x, 0, rows(), 0, shape_.oriSrcK));
  }

  uint32_t WidthOf(const Operand& column) const {
    const TypeSet types = SetOf(arguments_.src.type, Type::kFloat);
    RequireTypes(arguments_, column.type, types, types);
    return arguments_.config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL
               ? BlockOf(SizeOf(column.type))
               : 1;
  }

 private:
  Routine& routine_;
  const SoftmaxArguments& arguments_;
  SoftMaxShapeInfo shape_;
};

template <class Body>
void OverRows(const SoftmaxArguments& arguments, Body body, InPlace in_place = InPlace::kAllowed) {
  Perform(arguments, in_place, [&](Routine& routine) { body(SoftmaxRows(routine, arguments)); });
}

// exp(x - max), with the statistics of all the columns so far.
struct Exponentials {
  Exponentials(const SoftmaxRows& rows, const RowStatistics* in) {
    const Values x = rows.ReadSource();
    max = own_max = rows.Reduce(Operation::kMax, x);
    if (in != nullptr) {
      const Values earlier_max = rows.ReadColumn("inMax", in->max);
      max = Max(earlier_max, own_max);
      rescale = Exp(earlier_max - max);
      earlier_sum = rescale * rows.ReadColumn("inSum", in->sum);
    }
    terms = Exp(x - max);
    sum = rows.Reduce(Operation::kAdd, terms);
    if (in != nullptr) sum = earlier_sum + sum;
  }

  Values terms, sum, max, own_max;
  Values rescale, earlier_sum;  // Only after earlier blocks. The sum has been rescaled.
};

// The mean of each eighth of a row, as the vendor's call takes it. It adds up the blocks of the
// first 512 columns, and lays the later repeats over those 64 sums.
Values EighthMeans(const Values& x) {
  constexpr uint32_t kHead = 8 * kRepeatFloats;
  const auto sums_of_blocks = [&](const Values& a) {
    return Reshape(ReduceRows(Operation::kAdd, Reshape(a, a.size() / 8, 8)), x.rows, a.columns / 8);
  };
  Values sums = sums_of_blocks(Block(x, 0, x.rows, 0, kHead));
  for (uint32_t first = kHead; first < x.columns; first += kRepeatFloats)
    sums = sums + Block(x, 0, x.rows, first, kRepeatFloats);
  return sums_of_blocks(sums) * (8.0 / x.columns);
}

}  // namespace

void Softmax(const SoftmaxArguments& arguments, const RowStatistics& out) {
  SoftmaxFlash(arguments, out, {}, nullptr);
}

// The manual defines it with the logarithm to base 10.
void LogSoftmax(const SoftmaxArguments& arguments, const RowStatistics& out) {
  OverRows(
      arguments,
      [&](const SoftmaxRows& rows) {
        rows.Need(PlainScratch(rows.rows(), rows.columns(), rows.element_bytes()));
        const Exponentials e(rows, nullptr);
        rows.WriteStatistics(out, e.sum, e.max);
        rows.WriteResult(Ln(e.terms / e.sum) * std::numbers::log10e);
      },
      InPlace::kSurvived);
}

void SimpleSoftmax(const SoftmaxArguments& arguments, const RowStatistics& in) {
  OverRows(arguments, [&](const SoftmaxRows& rows) {
    rows.Need(PlainScratch(rows.rows(), rows.columns(), rows.element_bytes()));
    const Values x = rows.ReadSource();
    const Values terms = Exp(x - rows.ReadColumn("inMax", in.max));
    rows.WriteResult(terms / rows.ReadColumn("inSum", in.sum));
  });
}

void SoftmaxFlash(const SoftmaxArguments& arguments, const RowStatistics& out,
                  const Operand& rescale, const RowStatistics* in) {
  OverRows(arguments, [&](const SoftmaxRows& rows) {
    rows.Need(FlashScratch(rows.rows(), rows.columns(), rows.element_bytes(), in != nullptr));
    const Exponentials e(rows, in);
    rows.WriteStatistics(out, e.sum, e.max);
    if (in != nullptr) rows.WriteColumn("expMax", rescale, e.earlier_sum / e.sum);
    rows.WriteResult(e.terms / e.sum);
  });
}

void SoftmaxFlashV2(const SoftmaxArguments& arguments, const RowStatistics& out,
                    const Operand& rescale, const RowStatistics* in, const Operand& own_max) {
  if (own_max.kind != Operand::kAbsent &&
      arguments.config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
    Refuse(arguments, FindingId::kUnsupportedOnChip,
           "with outReduceMax does nothing in the mode SOFTMAX_NORMAL",
           "give it a config with the mode SOFTMAX_OUTPUT_WITHOUT_BRC");
  }
  OverRows(arguments, [&](const SoftmaxRows& rows) {
    // A basic block needs the least for each row.
    SoftmaxScratch scratch = FlashV2Scratch(rows.rows(), rows.columns(), rows.element_bytes(),
                                            SizeOf(out.sum.type), in != nullptr, false);
    if (rows.element_bytes() == 2) scratch.for_each_row -= BlockOf(SizeOf(out.sum.type));
    rows.Need(scratch);
    const Exponentials e(rows, in);
    rows.WriteStatistics(out, e.sum, e.max);
    if (in != nullptr) {
      rows.WriteColumn("expMax", rescale, e.rescale);
      rows.WriteColumn("outReduceMax", own_max, e.own_max);
    }
    rows.WriteResult(e.terms);
  });
}

// Pseudo-average shifting: the scores came less a multiple of each block's mean, and this restores
// their differences.
void SoftmaxFlashV3(const SoftmaxArguments& arguments, const RowStatistics& out,
                    const Operand& rescale, const RowStatistics* in,
                    const AscendC::SoftMaxParams& params) {
  RequireTypes(arguments, arguments.src.type, SetOf(Type::kHalf), SetOf(Type::kHalf));
  RequireTypes(arguments, out.sum.type, SetOf(Type::kFloat), SetOf(Type::kFloat));
  OverRows(arguments, [&](const SoftmaxRows& rows) {
    RequireRange(arguments, "a splitMeanCnt", params.splitMeanCnt, 8, 8);
    RequireRange(arguments, "an oriSrcK", params.oriSrcK, params.srcK, params.srcK);
    if (params.srcK < 8 * kRepeatFloats || params.srcK % kRepeatFloats != 0)
      Refuse(arguments, FindingId::kMisaligned, "takes rows of a multiple of 64, from 512 up");
    rows.Need(FlashV3Scratch(rows.rows(), rows.columns(), sizeof(float), in != nullptr));
    const double gain = params.alpha / (1 - params.alpha);
    const Values scores = rows.ReadSource();
    const Values eighths = EighthMeans(scores);
    const Values own_mean = ReduceRows(Operation::kAdd, eighths) * (1.0 / 8);
    const Values x = Reshape(Reshape(scores, 8 * scores.rows, scores.columns / 8) -
                                 Reshape((own_mean - eighths) * gain, 8 * scores.rows, 1),
                             scores.rows, scores.columns);
    Values mean = own_mean;
    Values max = rows.Reduce(Operation::kMax, x);
    Values subtrahend = max;
    Values earlier_sum;
    if (in != nullptr) {
      RequireRange(arguments, "a loopCnt", params.loopCnt, 1, UINT32_MAX);
      const Values earlier_mean = rows.ReadColumn("inMean", in->mean);
      mean = (own_mean + earlier_mean * (params.loopCnt - 1)) * (1.0 / params.loopCnt);
      const Values shift = (own_mean - mean) * gain;
      const Values earlier_max = (earlier_mean - mean) * gain + rows.ReadColumn("inMax", in->max);
      max = Max(shift + max, earlier_max);
      subtrahend = max - shift;
      const Values factor = Exp(earlier_max - max);
      earlier_sum = factor * rows.ReadColumn("inExpSum", in->sum);
      rows.WriteColumn("expMax", rescale, factor);
    }
    const Values terms = Exp(x - subtrahend);
    const Values sum = rows.Reduce(Operation::kAdd, terms);
    rows.WriteStatistics(out, in != nullptr ? earlier_sum + sum : sum, max);
    rows.WriteColumn("mean", out.mean, mean);
    rows.WriteResult(terms);
  });
}

void SoftmaxGrad(const SoftmaxArguments& arguments, const Operand& grad, bool is_front) {
  OverRows(arguments, [&](const SoftmaxRows& rows) {
    rows.Need(GradScratch(rows.rows(), rows.columns(), rows.element_bytes(), is_front));
    const Values dy = rows.Read("grad", grad);
    const Values y = rows.ReadSource();
    const Values sum = rows.Reduce(Operation::kAdd, dy * y);
    is_front ? rows.WriteColumn("dst", arguments.dst, sum) : rows.WriteResult((dy - sum) * y);
  });
}

bool AdjustSoftmax(const SoftmaxArguments& arguments, const Operand& max, uint32_t from,
                   const Operand& to) {
  if (!RunsHere(arguments)) return false;
  Core& core = Core::Current();
  core.RequireValues(arguments.call.name, arguments.call.where);
  bool has_adjusted = false;
  Perform(arguments, InPlace::kAllowed, [&](Routine& routine) {
    const SoftmaxRows rows(routine, arguments);
    RequireTypes(arguments, max.type, kFloats, kFloats);
    Operand bits = max;
    bits.type = max.type == Type::kHalf ? Type::kUint16 : Type::kUint32;
    const bool are_dense = arguments.config.mode != AscendC::SoftmaxMode::SOFTMAX_NORMAL;
    const Values maxima =
        routine.Read("max", bits, {rows.rows(), 1, are_dense ? 1 : BlockOf(SizeOf(max.type))});
    const Values is_adjusted = Equal(maxima, routine.Scalar(bits.type, from));
    has_adjusted =
        std::count(is_adjusted.begin<uint8_t>(), is_adjusted.begin<uint8_t>() + rows.rows(), 1) > 0;
    rows.WriteResult(Select(is_adjusted, routine.ReadFloats("", to, 1), rows.ReadSource()));
  });
  AwaitVectorPipe(core, arguments.call);
  return has_adjusted;
}

}  // namespace ascsim::library
