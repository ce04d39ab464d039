// Softmax over each row of a matrix, its gradient, and the forms that flash attention uses.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/tiling_structs.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks_tiling, uint32_t rows = 0, uint32_t columns = 0,
                          SoftmaxMode given_mode = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks_tiling), oriSrcM(rows), oriSrcK(columns), mode(given_mode) {}

  bool isCheckTiling;
  uint32_t oriSrcM;
  uint32_t oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

// With its padding, and without.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

}  // namespace AscendC

namespace ascsim::library {

struct SoftmaxArguments : Site {
  Operand dst;
  Operand src;
  AscendC::SoftMaxShapeInfo shape;
  AscendC::ShapeInfo shape_of_src;  // Counts if `shape` is empty.
  bool is_nz = false;
  AscendC::SoftmaxConfig config = AscendC::SOFTMAX_DEFAULT_CFG;
};

// A value for each row, which fills a block of 32 bytes unless the config says otherwise.
struct RowStatistics {
  Operand sum = {};
  Operand max = {};
  Operand mean = {};
};

void Softmax(const SoftmaxArguments& arguments, const RowStatistics& out);
void LogSoftmax(const SoftmaxArguments& arguments, const RowStatistics& out);
void SimpleSoftmax(const SoftmaxArguments& arguments, const RowStatistics& in);
// `in` is null for the first block of columns. `rescale` is the factor for the earlier blocks.
void SoftmaxFlash(const SoftmaxArguments& arguments, const RowStatistics& out,
                  const Operand& rescale, const RowStatistics* in);
void SoftmaxFlashV2(const SoftmaxArguments& arguments, const RowStatistics& out,
                    const Operand& rescale, const RowStatistics* in, const Operand& own_max = {});
void SoftmaxFlashV3(const SoftmaxArguments& arguments, const RowStatistics& out,
                    const Operand& rescale, const RowStatistics* in,
                    const AscendC::SoftMaxParams& params);
void SoftmaxGrad(const SoftmaxArguments& arguments, const Operand& grad, bool is_front);
bool AdjustSoftmax(const SoftmaxArguments& arguments, const Operand& max, uint32_t from,
                   const Operand& to);

// The tiling that takes `split` rows at a time.
template <class Tiling>
constexpr Tiling SplitRows(uint32_t rows, uint32_t columns, uint32_t block, uint32_t split) {
  const uint32_t tail = split == 0 ? 0 : rows % split;
  // clang-format off
  return {rows, columns, rows * columns, rows, block, rows * block,
          split, columns, split * columns, split, block, split * block,
          split == 0 ? 0 : rows / split, tail, tail * columns, tail * block};
  // clang-format on
}

// The floats of scratch for each row. Only half is widened into it.
constexpr uint32_t FlashV2Floats(uint32_t columns, uint32_t element_bytes, uint32_t sum_bytes,
                                 bool is_basic_block) {
  const uint32_t block = 32 / sum_bytes;
  const uint32_t widened = element_bytes != 2 ? 0 : columns + (is_basic_block ? 0 : block);
  return block + widened + (is_basic_block && columns == 1024 ? 128 : 64);
}

// As many rows as fit, in whole groups of `unit` if that is not all of them.
constexpr uint32_t RowsAtOnce(uint32_t rows, uint32_t fitting, uint32_t unit = 8) {
  return fitting >= rows ? rows : fitting > unit ? fitting / unit * unit : fitting;
}

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape,
                                                 uint32_t element_bytes, uint32_t sum_bytes,
                                                 uint32_t scratch_bytes, bool /*updates*/ = false,
                                                 bool is_basic_block = false,
                                                 bool /*is_nz*/ = false,
                                                 bool /*sums_are_dense*/ = false) {
  using namespace ascsim::library;
  const uint32_t for_each_row =
      sizeof(float) * FlashV2Floats(shape.srcK, element_bytes, sum_bytes, is_basic_block);
  return SplitRows<SoftMaxTiling>(shape.srcM, shape.srcK, 32 / sum_bytes,
                                  RowsAtOnce(shape.srcM, scratch_bytes / for_each_row));
}

// In these T is the matrix's type, and U that of the statistics: T or float. `...` is whether the
// format is NZ, and the config.
#define ASCSIM_SOFTMAX(...)                                                                        \
  ascsim::library::SoftmaxArguments{site, dst.operand(), src.operand(), shape, src.GetShapeInfo(), \
                                    __VA_ARGS__}
#define ASCSIM_CONFIG const SoftmaxConfig& kConfig = SOFTMAX_DEFAULT_CFG
#define ASCSIM_SHAPE const SoftMaxShapeInfo& shape = {}
#define ASCSIM_WITH_STATISTICS                                                                     \
  const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,                 \
      const LocalTensor<T>& src
#define ASCSIM_EARLIER_BLOCKS \
  const LocalTensor<T>& rescale, const LocalTensor<U>& in_sum, const LocalTensor<U>& in_max
#define ASCSIM_STATISTICS ascsim::library::RowStatistics{sum.operand(), max.operand()}
#define ASCSIM_IN const ascsim::library::RowStatistics in{in_sum.operand(), in_max.operand()}

ASCSIM_SCRATCH_OPTIONAL(SoftMax,
    (class T, bool = false, bool = false, bool kIsNz = false, ASCSIM_CONFIG, class U),
    (ASCSIM_WITH_STATISTICS), (const SoftMaxTiling&, ASCSIM_SHAPE),
    ascsim::library::Softmax(ASCSIM_SOFTMAX(kIsNz, kConfig), ASCSIM_STATISTICS))
ASCSIM_SCRATCH_OPTIONAL(SoftMax, (class T, bool = false, bool = false, ASCSIM_CONFIG),
    (ASCSIM_DST_SRC), (const SoftMaxTiling&, ASCSIM_SHAPE),
    ascsim::library::Softmax(ASCSIM_SOFTMAX(false, kConfig), {}))
ASCSIM_SCRATCH_OPTIONAL(SimpleSoftMax,
    (class T, bool = false, bool = false, bool kIsNz = false, ASCSIM_CONFIG, class U),
    (ASCSIM_WITH_STATISTICS), (const SoftMaxTiling&, ASCSIM_SHAPE),
    ascsim::library::SimpleSoftmax(ASCSIM_SOFTMAX(kIsNz, kConfig), ASCSIM_STATISTICS))
ASCSIM_WITH_SCRATCH(LogSoftMax, (class T, bool = false, bool kIsNz = false, class U),
    (ASCSIM_WITH_STATISTICS), (const LogSoftMaxTiling&, ASCSIM_SHAPE),
    ascsim::library::LogSoftmax(ASCSIM_SOFTMAX(kIsNz), ASCSIM_STATISTICS))

ASCSIM_SCRATCH_OPTIONAL(SoftmaxFlash, (class T, bool = false, bool = false, class U),
    (ASCSIM_WITH_STATISTICS, ASCSIM_EARLIER_BLOCKS),
    (const SoftMaxTiling&, bool updates = false, ASCSIM_SHAPE), ASCSIM_IN;
    ascsim::library::SoftmaxFlash(ASCSIM_SOFTMAX(false), ASCSIM_STATISTICS, rescale.operand(),
                                  updates ? &in : nullptr))
#define ASCSIM_FLASH_OPTIONS \
  bool kUpdates = false, bool = false, bool = false, bool kIsNz = false, ASCSIM_CONFIG
ASCSIM_SCRATCH_OPTIONAL(SoftmaxFlashV2, (class T, ASCSIM_FLASH_OPTIONS, class U),
    (ASCSIM_WITH_STATISTICS, ASCSIM_EARLIER_BLOCKS), (const SoftMaxTiling&, ASCSIM_SHAPE),
    ASCSIM_IN;
    ascsim::library::SoftmaxFlashV2(ASCSIM_SOFTMAX(kIsNz, kConfig), ASCSIM_STATISTICS,
                                    rescale.operand(), kUpdates ? &in : nullptr))
ASCSIM_SCRATCH_OPTIONAL(SoftmaxFlashV2, (class T, ASCSIM_FLASH_OPTIONS, class U),
    (const LocalTensor<T>& dst, const LocalTensor<T>& own_max, const LocalTensor<U>& sum,
     const LocalTensor<U>& max, const LocalTensor<T>& src, ASCSIM_EARLIER_BLOCKS),
    (const SoftMaxTiling&, ASCSIM_SHAPE), ASCSIM_IN;
    ascsim::library::SoftmaxFlashV2(ASCSIM_SOFTMAX(kIsNz, kConfig), ASCSIM_STATISTICS,
                                    rescale.operand(), kUpdates ? &in : nullptr, own_max.operand()))
ASCSIM_SCRATCH_OPTIONAL(SoftmaxFlashV3, (class T, class U, ASCSIM_FLASH_OPTIONS),
    (const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
     const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& rescale,
     const LocalTensor<U>& in_mean, const LocalTensor<U>& in_sum, const LocalTensor<U>& in_max),
    (const SoftMaxTiling&, const SoftMaxParams& params),
    const SoftMaxShapeInfo shape{params.srcM, params.srcK, params.oriSrcM, params.oriSrcK};
    const ascsim::library::RowStatistics in{in_sum.operand(), in_max.operand(), in_mean.operand()};
    ascsim::library::SoftmaxFlashV3(ASCSIM_SOFTMAX(false),
                                    {sum.operand(), max.operand(), mean.operand()},
                                    rescale.operand(), kUpdates ? &in : nullptr, params))

ASCSIM_SCRATCH_OPTIONAL(SoftmaxGrad, (class T, bool = false, bool kIsNz = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
    (const SoftMaxTiling&, bool is_front = false, ASCSIM_SHAPE),
    ascsim::library::SoftmaxGrad(ASCSIM_SOFTMAX(kIsNz), grad.operand(), is_front))
ASCSIM_SCRATCH_OPTIONAL(SoftmaxGradFront, (class T, bool = false, bool kIsNz = false),
    (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
    (const SoftMaxTiling&, ASCSIM_SHAPE),
    ascsim::library::SoftmaxGrad(ASCSIM_SOFTMAX(kIsNz), grad.operand(), true))

// Fills each row whose maximum has the bits `from` with `to`, and says whether there was one.
template <class T, class U, bool kIsNz = false, uint8_t kMaximaAreDense = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& src, const LocalTensor<U>& max, uint32_t from, T to,
                      const SoftMaxShapeInfo& shape, ASCSIM_WHERE) {
  const ascsim::library::Site site{{"AdjustSoftMaxRes", where}, nullptr};
  const LocalTensor<T>& dst = src;
  constexpr SoftmaxMode kMode =
      kMaximaAreDense != 0 ? SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC : SoftmaxMode::SOFTMAX_NORMAL;
  return ascsim::library::AdjustSoftmax(ASCSIM_SOFTMAX(kIsNz, {true, 0, 0, kMode}), max.operand(),
                                        from, ascsim::ScalarOperand(to));
}

#undef ASCSIM_FLASH_OPTIONS
#undef ASCSIM_IN
#undef ASCSIM_STATISTICS
#undef ASCSIM_EARLIER_BLOCKS
#undef ASCSIM_WITH_STATISTICS
#undef ASCSIM_SHAPE
#undef ASCSIM_CONFIG
#undef ASCSIM_SOFTMAX

}  // namespace AscendC
// clang-format on
