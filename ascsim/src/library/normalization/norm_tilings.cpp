#include <bit>

#include "library/normalization/norm_sizes.h"

namespace AscendC {
namespace {

using namespace ascsim::library;

// B S rows of H elements, of which `unpadded` count.
struct Hidden {
  Hidden(const TensorShape& shape, uint32_t unpadded_length)
      : b(AxisOf(shape, 0)), s(AxisOf(shape, 1)), h(AxisOf(shape, 2)), unpadded(unpadded_length) {}
  explicit Hidden(const TensorShape& shape) : Hidden(shape, AxisOf(shape, 3)) {}

  uint32_t rows() const { return b * s; }
  uint32_t size() const { return b * s * h; }
  bool is_basic_block() const { return h > 0 && h % 64 == 0 && h < 2048 && rows() % 8 == 0; }
  bool IsPaddedFrom(const TensorShape& original, uint32_t element_bytes) const {
    return b == AxisOf(original, 0) && s == AxisOf(original, 1) && 0 < unpadded && unpadded <= h &&
           h * element_bytes % ascsim::kBlockBytes == 0;
  }

  template <class Tiling>
  Tiling NewTiling() const {
    Tiling planned;
    planned.bLength = b;
    planned.sLength = s;
    planned.hLength = h;
    planned.originalHLength = unpadded;
    return planned;
  }

  uint32_t b, s, h, unpadded;
};

// Of float temporaries as large as a pass. A source of float can be one of them.
uint32_t ArraysOf(uint32_t element_bytes, bool reuses_source) {
  return reuses_source && element_bytes == sizeof(float) ? 2 : 3;
}

// Beside those, a mean and a variance for each row.
ScratchBytes RowScratch(uint64_t rows, uint64_t length, uint32_t arrays) {
  return {arrays * FloatBytes(length) + 2 * FloatBytes(rows),
          arrays * FloatBytes(rows * length) + 2 * FloatBytes(rows)};
}

// The scratch starts with `reserved` floats, and then holds `arrays` arrays of as many rows as fit.
// False if none does.
template <class Tiling>
bool PlanRounds(Tiling& planned, uint32_t rows, uint32_t length, uint32_t arrays, uint32_t reserved,
                uint32_t scratch_bytes) {
  const uint32_t floats = scratch_bytes / sizeof(float);
  const uint32_t at_once = std::min<uint64_t>(
      rows, Quotient(floats - std::min(floats, reserved), uint64_t{arrays} * length));
  if (at_once == 0) return false;
  planned.inputXSize = rows * length;
  planned.meanVarSize = rows;
  planned.numberOfTmpBuf = arrays;
  planned.varianceTmpTensorSize = RoundUp(rows, 8);
  planned.tmpBufSize = floats;
  planned.oneTmpSize = planned.inputRoundSize = at_once * length;
  planned.firstTmpStartPos = reserved;
  planned.secondTmpStartPos = reserved + planned.oneTmpSize;
  planned.thirdTmpStartPos = reserved + 2 * planned.oneTmpSize;
  planned.loopRound = rows / at_once;
  planned.meanVarRoundSize = at_once;
  planned.meanVarTailSize = rows % at_once;
  planned.meanVarTailPos = rows - planned.meanVarTailSize;
  planned.inputTailSize = planned.meanVarTailSize * length;
  planned.inputTailPos = planned.meanVarTailPos * length;
  return true;
}

// Half keeps its means and variances in the scratch, as float.
template <class Tiling>
bool PlanRows(Tiling& planned, uint32_t rows, uint32_t length, uint32_t element_bytes,
              bool reuses_source, uint32_t scratch_bytes) {
  planned.meanTmpTensorSize = planned.varianceTmpTensorPos = RoundUp(rows, 8);
  const uint32_t reserved = element_bytes == sizeof(float) ? 0 : 2 * planned.meanTmpTensorSize;
  if (!PlanRounds(planned, rows, length, ArraysOf(element_bytes, reuses_source), reserved,
                  scratch_bytes))
    return false;
  planned.bshCurLength = planned.oneTmpSize;
  planned.bsCurLength = planned.meanVarRoundSize;
  return true;
}

template <class Tiling>
bool PlanLayerNorm(const Hidden& x, uint32_t scratch_bytes, uint32_t element_bytes,
                   bool reuses_source, TilingOut<Tiling> out) {
  auto planned = x.NewTiling<Tiling>();
  planned.lastDimValueBack = 1.0F / static_cast<float>(x.unpadded);
  if (!PlanRows(planned, x.rows(), x.h, element_bytes, reuses_source, scratch_bytes)) return false;
  out.Set(planned);
  return true;
}

ScratchBytes RmsNormScratch(const Hidden& x, uint32_t element_bytes) {
  const uint64_t row = uint64_t{x.h} * (element_bytes == sizeof(float) ? 1 : 2);
  return {(row + 8) * sizeof(float),
          (x.rows() * row + RoundUp(x.rows(), BlockOf(element_bytes))) * sizeof(float)};
}

// The columns that BatchNorm takes together.
uint32_t BatchNormUnit(uint32_t element_bytes, bool is_basic_block) {
  return is_basic_block ? 64 : BlockOf(element_bytes);
}

uint32_t PaddedRow(const TensorShape& shape, uint32_t element_bytes) {
  return RoundUp(Rows(shape).length, BlockOf(element_bytes));
}

// The channels of one group of one sample, each padded.
uint32_t GroupLength(const TensorShape& shape, uint32_t element_bytes, uint32_t groups) {
  return Quotient(AxisOf(shape, 1), groups) *
         RoundUp(uint64_t{AxisOf(shape, 2)} * AxisOf(shape, 3), BlockOf(element_bytes));
}

}  // namespace

void GetLayerNormMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE) {
  const Hidden x(shape);
  RowScratch(x.rows(), x.h, ArraysOf(element_bytes, reuses_source)).Give(most, least);
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                              uint32_t element_bytes, bool reuses_source,
                              ASCSIM_OUT(LayerNormTiling)) {
  PlanLayerNorm(Hidden(shape), scratch_bytes, element_bytes, reuses_source, out);
}

void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                               uint32_t element_bytes, bool reuses_source,
                               ASCSIM_OUT(LayerNormTiling)) {
  GetLayerNormNDTilingInfo(shape, scratch_bytes, element_bytes, reuses_source, out);
}

void GetLayerNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool /*reuses_source*/, bool gives_rstd,
                               bool /*gives_only_output*/, ASCSIM_MOST_LEAST) {
  const uint64_t rows = AxisOf(shape, 0);
  const uint64_t length = PaddedRow(shape, element_bytes);
  if (HostPlansForRegisters()) {
    most = least =
        (RoundUp(CeilDiv(length, 64), 128) + (gives_rstd ? 1 : 2) * rows) * sizeof(float);
    return;
  }
  const ScratchBytes normalize = NormalizeScratch(rows, length, element_bytes);
  ScratchBytes(normalize.least + FloatBytes(rows), normalize.most + FloatBytes(rows))
      .Give(most, least);
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                              uint32_t element_bytes, bool /*reuses_source*/, bool /*gives_rstd*/,
                              ASCSIM_OUT(LayerNormSeparateTiling)) {
  tiling::LayerNormSeparateTiling planned;
  planned.aLength = AxisOf(shape, 0);
  planned.rLength = Rows(shape).length;
  planned.rValueBack = 1.0F / static_cast<float>(planned.rLength);
  if (HostPlansForRegisters()) {
    // A row is folded onto a power of two.
    planned.rHeadLength = std::max(std::bit_floor(planned.rLength), 64U);
    planned.oneTmpSize = std::countr_zero(planned.rHeadLength);
    const auto covering =
        static_cast<float>(std::max(std::bit_ceil(uint64_t{planned.rLength}), uint64_t{64}));
    planned.k2Rec = 1 / covering;
    planned.k2RRec = covering / static_cast<float>(planned.rLength);
    return out.Set(planned);
  }
  if (!PlanRounds(planned, planned.aLength, PaddedRow(shape, element_bytes), 2,
                  RoundUp(planned.aLength, 8), scratch_bytes))
    return;
  planned.arCurLength = planned.oneTmpSize;
  planned.aCurLength = planned.meanVarRoundSize;
  out.Set(planned);
}

void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gamma_bytes,
                               uint32_t element_bytes, bool /*reuses_source*/, bool /*gives_rstd*/,
                               bool /*gives_only_output*/, ASCSIM_MOST_LEAST) {
  (HostPlansForRegisters()
       ? 0
       : NormalizeScratch(AxisOf(shape, 0), PaddedRow(shape, element_bytes), gamma_bytes))
      .Give(most, least);
}

void GetLayerNormGradMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE) {
  const Hidden x(shape);
  if (HostPlansForRegisters()) {
    most = least = reuses_source && element_bytes == sizeof(float) ? 0 : 2 * FloatBytes(x.h);
    return;
  }
  const uint32_t for_each = GradArrays(element_bytes, reuses_source) * element_bytes;
  least = for_each * std::min(x.size(), x.h * x.h);
  most = for_each * std::max(x.size(), x.h * x.h);
}

void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                                  uint32_t element_bytes, bool reuses_source,
                                  ASCSIM_OUT(LayerNormGradTiling)) {
  const Hidden x(shape);
  auto planned = x.NewTiling<tiling::LayerNormGradTiling>();
  const uint64_t row_bytes = sizeof(float) * GradArrays(element_bytes, reuses_source) * x.h;
  planned.stackBufferSize = scratch_bytes;
  planned.nohCalSize = HostPlansForRegisters()
                           ? 1
                           : RoundUp(Quotient(scratch_bytes, row_bytes), BlockOf(element_bytes));
  planned.oneCalSize = planned.nohCalSize * x.h;
  planned.loopNum = Quotient(x.rows(), planned.nohCalSize);
  planned.nohTailSize = x.rows() - planned.loopNum * planned.nohCalSize;
  planned.tailSize = planned.nohTailSize * x.h;
  planned.lastDimValueBack = std::bit_cast<uint32_t>(1.0F / static_cast<float>(x.unpadded));
  planned.lastDimValueBackMulTwo = std::bit_cast<uint32_t>(2.0F / static_cast<float>(x.unpadded));
  out.Set(planned);
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes,
                                       bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  const Hidden x(shape);
  least = (element_bytes == 2 ? 4 : 2) * sizeof(float) * x.h;
  most = least * x.rows();
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                                      uint32_t element_bytes, bool /*reuses_source*/,
                                      ASCSIM_OUT(LayerNormGradBetaTiling)) {
  const Hidden x(shape);
  auto planned = x.NewTiling<tiling::LayerNormGradBetaTiling>();
  // Half also keeps its two results there, as float.
  const uint32_t reserved_rows = element_bytes == 2 ? 2 : 0;
  planned.stackBufferSize = scratch_bytes / sizeof(float);
  planned.numberOfTmpBuf = element_bytes == 2 ? 2 : 1;
  const uint32_t room = Quotient(planned.stackBufferSize, x.h);
  planned.bsLength = x.rows();
  planned.bshLength = x.size();
  planned.bsCurLength =
      std::min(x.rows(), (room - std::min(room, reserved_rows)) / planned.numberOfTmpBuf);
  planned.oneCalSize = planned.bshCurLength = planned.bsCurLength * x.h;
  planned.loopRound = Quotient(x.rows(), planned.bsCurLength);
  planned.bsTailSize = x.rows() - planned.loopRound * planned.bsCurLength;
  planned.inputTailSize = planned.bsTailSize * x.h;
  planned.inputTailPos = x.size() - planned.inputTailSize;
  planned.inputDyTmpTensorPos = reserved_rows * x.h;
  out.Set(planned);
}

void GetWelfordUpdateMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t /*mean_bytes*/,
                                   bool reuses_source, bool /*is_in_place*/, ASCSIM_MOST_LEAST) {
  (HostPlansForRegisters()
       ? 0
       : WelfordUpdateScratch(shape.GetShapeSize(), element_bytes, reuses_source))
      .Give(most, least);
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/,
                                     bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  const uint32_t count = Rows(shape).length;
  (HostPlansForRegisters() ? (count + RoundUp(std::bit_floor(count) / 64, 128)) * sizeof(float)
                           : WelfordFinalizeScratch(count))
      .Give(most, least);
}

bool GetRmsNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, ASCSIM_MOST_LEAST, bool is_basic_block) {
  const Hidden x(shape);
  if (is_basic_block && !x.is_basic_block()) return false;
  RmsNormScratch(x, element_bytes).Give(most, least);
  return true;
}

bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                          uint32_t scratch_bytes, uint32_t element_bytes, ASCSIM_OUT(RmsNormTiling),
                          bool is_basic_block) {
  const Hidden x(shape, AxisOf(unpadded, 2));
  if (!x.IsPaddedFrom(unpadded, element_bytes) || x.rows() == 0 ||
      (is_basic_block && !x.is_basic_block()) ||
      scratch_bytes < RmsNormScratch(x, element_bytes).least)
    return false;
  const uint64_t row = uint64_t{x.h} * (element_bytes == sizeof(float) ? 1 : 2);
  uint32_t at_once = std::min(x.rows(), is_basic_block ? x.rows() : 255U);
  while ((at_once * row + RoundUp(at_once, 8)) * sizeof(float) > scratch_bytes) --at_once;
  if (is_basic_block && at_once > 8) at_once -= at_once % 8;
  auto planned = x.NewTiling<tiling::RmsNormTiling>();
  planned.reciprocalOfHLength = 1.0F / static_cast<float>(x.unpadded);
  planned.mainBsLength = at_once;
  planned.mainBsLengthAlign = RoundUp(at_once, 8);
  planned.mainBshLength = at_once * x.h;
  planned.loopRound = x.rows() / at_once;
  planned.tailBsLength = x.rows() % at_once;
  planned.tailBshLength = planned.tailBsLength * x.h;
  planned.inputTailPos = x.size() - planned.tailBshLength;
  out.Set(planned);
  return true;
}

bool GetDeepNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source, bool is_basic_block,
                              ASCSIM_MOST_LEAST) {
  if (is_basic_block && !Hidden(shape).is_basic_block()) return false;
  GetLayerNormMaxMinTmpSize(shape, element_bytes, reuses_source, most, least);
  return true;
}

bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                           uint32_t scratch_bytes, uint32_t element_bytes, bool reuses_source,
                           bool is_basic_block, ASCSIM_OUT(DeepNormTiling)) {
  const Hidden x(shape, AxisOf(unpadded, 2));
  uint32_t most = 0;
  uint32_t least = 0;
  return GetDeepNormMaxMinTmpSize(shape, element_bytes, reuses_source, is_basic_block, most,
                                  least) &&
         scratch_bytes >= least && x.IsPaddedFrom(unpadded, element_bytes) && x.h <= 2040 &&
         (!is_basic_block || x.unpadded == x.h) &&
         PlanLayerNorm(x, scratch_bytes, element_bytes, reuses_source, out);
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& unpadded,
                               uint32_t element_bytes, bool /*reuses_source*/, ASCSIM_MOST_LEAST,
                               bool is_basic_block) {
  const uint64_t batch = AxisOf(unpadded, 0);
  const uint64_t features = uint64_t{AxisOf(shape, 1)} * AxisOf(shape, 2);
  if (is_basic_block && (features % 64 != 0 || batch % 8 != 0)) return false;
  most = RowScratch(features, batch, 3).most;
  least = 3 * FloatBytes(batch * BatchNormUnit(element_bytes, is_basic_block)) +
          2 * FloatBytes(features);
  return true;
}

bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                              uint32_t scratch_bytes, uint32_t element_bytes, bool reuses_source,
                              ASCSIM_OUT(BatchNormTiling), bool is_basic_block) {
  const uint32_t batch = AxisOf(unpadded, 0);
  const uint32_t features = AxisOf(shape, 1) * AxisOf(shape, 2);
  uint32_t most = 0;
  uint32_t least = 0;
  if (!GetBatchNormMaxMinTmpSize(shape, unpadded, element_bytes, reuses_source, most, least,
                                 is_basic_block) ||
      scratch_bytes < least || batch == 0 || features == 0 ||
      features % BlockOf(element_bytes) != 0)
    return false;
  tiling::BatchNormTiling planned;
  planned.originalBLength = batch;
  planned.meanVarSize = planned.varianceTmpTensorPos = features;
  planned.tmpBufSize = scratch_bytes / sizeof(float);
  planned.firstTmpStartPos = element_bytes == sizeof(float) ? 0 : 2 * features;
  const uint32_t unit = BatchNormUnit(element_bytes, is_basic_block);
  planned.shCurLength =
      std::min(features, (planned.tmpBufSize - planned.firstTmpStartPos) / 3 / batch / unit * unit);
  planned.oneTmpSize = planned.bshCurLength = planned.shCurLength * batch;
  planned.secondTmpStartPos = planned.firstTmpStartPos + planned.oneTmpSize;
  planned.thirdTmpStartPos = planned.secondTmpStartPos + planned.oneTmpSize;
  planned.loopRound = features / planned.shCurLength;
  planned.meanVarTailSize = features % planned.shCurLength;
  planned.inputTailSize = planned.meanVarTailSize * batch;
  planned.inputTailPos = planned.meanVarTailPos = features - planned.meanVarTailSize;
  planned.firstDimValueBack = 1.0F / static_cast<float>(batch);
  out.Set(planned);
  return true;
}

void GetGroupNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source, uint32_t groups,
                               ASCSIM_MOST_LEAST) {
  RowScratch(uint64_t{AxisOf(shape, 0)} * groups, GroupLength(shape, element_bytes, groups),
             ArraysOf(element_bytes, reuses_source))
      .Give(most, least);
}

void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                              uint32_t element_bytes, bool reuses_source, uint32_t groups,
                              ASCSIM_OUT(GroupNormTiling)) {
  tiling::GroupNormTiling planned;
  planned.n = AxisOf(shape, 0);
  planned.c = AxisOf(shape, 1);
  planned.hw = AxisOf(shape, 2) * AxisOf(shape, 3);
  planned.g = groups;
  planned.d = Quotient(planned.c, groups);
  planned.hwAlignSize = RoundUp(planned.hw, BlockOf(element_bytes));
  planned.dhwAlignSize = GroupLength(shape, element_bytes, groups);
  planned.factor = 1.0F / static_cast<float>(planned.d * planned.hw);
  if (PlanRows(planned, planned.n * groups, planned.dhwAlignSize, element_bytes, reuses_source,
               scratch_bytes))
    out.Set(planned);
}

}  // namespace AscendC
