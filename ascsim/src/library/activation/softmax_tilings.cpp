#include "library/activation/softmax_sizes.h"

namespace AscendC {
namespace {

using namespace ascsim::library;

// A basic block is a multiple of 8 rows that divides the whole, and has under 16384 elements.
uint32_t InBasicBlocks(uint32_t split, const Rows& rows) {
  if (split <= 8 || rows.count % 8 != 0 || rows.length % kRepeatFloats != 0) return split;
  for (split -= split % 8; rows.count % split != 0;) split -= 8;
  while (split > 1 && uint64_t{split} * rows.length >= 16384) split /= 2;
  return split;
}

template <class Tiling>
void PlanSoftmax(const Rows& rows, uint32_t sum_bytes, const SoftmaxScratch& scratch,
                 uint32_t scratch_bytes, TilingOut<Tiling> out, bool prefers_basic_blocks = true) {
  const uint32_t split =
      RowsAtOnce(rows.count, Quotient(scratch_bytes / sizeof(float), scratch.for_each_row));
  out.Set(SplitRows<Tiling>(rows.count, rows.length, BlockOf(sum_bytes),
                            prefers_basic_blocks ? InBasicBlocks(split, rows) : split));
}

bool HasBasicBlocks(uint32_t columns, uint32_t tail_rows, uint32_t element_bytes) {
  return tail_rows == 0 && columns * element_bytes >= ascsim::kRepeatBytes && columns < 2048 &&
         columns % kRepeatFloats == 0;
}

}  // namespace

// `scratch` may use `rows`, and `...` is the parameters after the element's size.
#define MOST_AND_LEAST(Name, scratch, ...)                             \
  uint32_t Get##Name##MaxTmpSize(ASCSIM_SHAPE_AND_TYPE, __VA_ARGS__) { \
    const Rows rows(shape);                                            \
    return (scratch).Planned(HostPlansForRegisters()).most;            \
  }                                                                    \
  uint32_t Get##Name##MinTmpSize(ASCSIM_SHAPE_AND_TYPE, __VA_ARGS__) { \
    const Rows rows(shape);                                            \
    return (scratch).Planned(HostPlansForRegisters()).least;           \
  }
MOST_AND_LEAST(SoftMax, PlainScratch(rows.count, rows.length, element_bytes), bool)
MOST_AND_LEAST(LogSoftMax, PlainScratch(rows.count, rows.length, element_bytes), bool)
MOST_AND_LEAST(SoftMaxGrad, GradScratch(rows.count, rows.length, element_bytes, is_front),
               bool is_front, bool)
MOST_AND_LEAST(SoftMaxFlash, FlashScratch(rows.count, rows.length, element_bytes, updates),
               bool updates, bool)
#undef MOST_AND_LEAST

namespace {

// Dense sums are written a whole block at a time.
ScratchBytes FlashV2Bytes(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, bool updates,
                          bool is_basic_block, bool sums_are_dense) {
  const Rows rows(shape);
  SoftmaxScratch scratch =
      FlashV2Scratch(rows.count, rows.length, element_bytes, sum_bytes, updates, is_basic_block);
  if (sums_are_dense) scratch.fewest_rows = std::min(BlockOf(element_bytes), rows.count);
  if (is_basic_block && !HostPlansForRegisters()) scratch.rows = InBasicBlocks(rows.count, rows);
  return scratch.Planned(HostPlansForRegisters());
}

}  // namespace

uint32_t GetSoftMaxFlashV2MaxTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, bool updates,
                                     bool is_basic_block, bool sums_are_dense) {
  return FlashV2Bytes(shape, element_bytes, sum_bytes, updates, is_basic_block, sums_are_dense)
      .most;
}

uint32_t GetSoftMaxFlashV2MinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, bool updates,
                                     bool is_basic_block, bool sums_are_dense) {
  return FlashV2Bytes(shape, element_bytes, sum_bytes, updates, is_basic_block, sums_are_dense)
      .least;
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/,
                                    uint32_t sum_bytes, ASCSIM_MOST_LEAST, bool updates,
                                    bool /*is_basic_block*/) {
  const Rows rows(shape);
  FlashV3Scratch(rows.count, rows.length, sum_bytes, updates)
      .Planned(HostPlansForRegisters())
      .Give(most, least);
  if (HostPlansForRegisters()) most = least;
}

void SoftMaxTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes, ASCSIM_OUT(SoftMaxTiling)) {
  SoftMaxFlashTilingFunc(shape, element_bytes, scratch_bytes, out, false);
}

void LogSoftMaxTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes,
                          ASCSIM_OUT(LogSoftMaxTiling)) {
  const Rows rows(shape);
  PlanSoftmax(rows, element_bytes, PlainScratch(rows.count, rows.length, element_bytes),
              scratch_bytes, out);
}

void SoftMaxGradTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes, ASCSIM_OUT(SoftMaxTiling),
                           bool is_front) {
  const Rows rows(shape);
  PlanSoftmax(rows, element_bytes, GradScratch(rows.count, rows.length, element_bytes, is_front),
              scratch_bytes, out);
}

void SoftMaxFlashTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes,
                            ASCSIM_OUT(SoftMaxTiling), bool updates) {
  const Rows rows(shape);
  PlanSoftmax(rows, element_bytes, FlashScratch(rows.count, rows.length, element_bytes, updates),
              scratch_bytes, out);
}

void SoftMaxFlashV2TilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, uint32_t scratch_bytes,
                              ASCSIM_OUT(SoftMaxTiling), bool updates, bool is_basic_block,
                              bool /*sums_are_dense*/) {
  const Rows rows(shape);
  is_basic_block &= rows.count % 8 == 0;
  PlanSoftmax(
      rows, sum_bytes,
      FlashV2Scratch(rows.count, rows.length, element_bytes, sum_bytes, updates, is_basic_block),
      scratch_bytes, out, is_basic_block);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t /*element_bytes*/,
                              uint32_t sum_bytes, uint32_t scratch_bytes, ASCSIM_OUT(SoftMaxTiling),
                              bool updates, bool /*is_basic_block*/) {
  const Rows rows(shape);
  PlanSoftmax(rows, sum_bytes, FlashV3Scratch(rows.count, rows.length, sum_bytes, updates),
              scratch_bytes, out, false);
}

bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& planned, uint32_t element_bytes) {
  return HasBasicBlocks(planned.srcK, planned.tailM, element_bytes);
}

bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& planned, uint32_t element_bytes) {
  return HasBasicBlocks(planned.get_srcK(), planned.get_tailM(), element_bytes);
}

}  // namespace AscendC
