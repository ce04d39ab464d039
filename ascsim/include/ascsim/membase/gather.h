// Calls that pick or place elements by offsets or by bits.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

namespace AscendC {

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  GatherRepeatParams(uint16_t dst_block, uint16_t dst_repeat)
      : dstBlkStride(dst_block), dstRepStride(dst_repeat) {}

  uint16_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};
struct BrcbRepeatParams : GatherRepeatParams {
  using GatherRepeatParams::GatherRepeatParams;
};

struct GatherMaskParams {
  GatherMaskParams() = default;
  GatherMaskParams(uint8_t src_block, uint16_t repeats, uint16_t src_repeat, uint8_t pattern_repeat)
      : src0BlockStride(src_block),
        repeatTimes(repeats),
        src0RepeatStride(src_repeat),
        src1RepeatStride(pattern_repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

}  // namespace AscendC

namespace ascsim {

// `lanes` has an element for each offset; `table` is what the offsets, in bytes, point into.
void MoveByOffsets(Call call, bool gathers, const Extent& extent, const Operand& lanes,
                   const LocalView& table, const LocalView& offsets);
// Fills each block of dst from the block at an offset or, with no offsets, with an element of src.
void FillBlocks(Call call, uint8_t repeats, const Operand& dst, const LocalView& src,
                const LocalView* offsets);
// Packs the chosen elements, and says how many there were. `pattern` counts without `bits`.
uint64_t GatherChosen(Call call, const Operand& dst, const LocalView& src, const LocalView* bits,
                      uint8_t pattern, uint32_t lanes, const AscendC::GatherMaskParams& params);
void CountUp(Call call, const Extent& extent, const Operand& dst, uint64_t first);

}  // namespace ascsim

namespace AscendC {

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count, ASCSIM_WHERE) {
  ascsim::MoveByOffsets({"Gather", where}, true, ascsim::Counted(count), dst.operand(),
                        src.view().Advanced(base), offsets.view());
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<uint32_t>& offsets, uint32_t base, ascsim::Mask mask, uint8_t repeats,
            uint16_t dst_repeat_stride, ASCSIM_WHERE) {
  ascsim::MoveByOffsets({"Gather", where}, true, ascsim::Repeated(mask, repeats, true),
                        dst.operand(1, dst_repeat_stride), src.view().Advanced(base),
                        offsets.view());
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count, ASCSIM_WHERE) {
  ascsim::MoveByOffsets({"Scatter", where}, false, ascsim::Counted(count), src.operand(),
                        dst.view().Advanced(base), offsets.view());
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint32_t base, ascsim::Mask mask,
             uint8_t repeats, uint8_t src_repeat_stride, ASCSIM_WHERE) {
  ascsim::MoveByOffsets({"Scatter", where}, false, ascsim::Repeated(mask, repeats, true),
                        src.operand(1, src_repeat_stride), dst.view().Advanced(base),
                        offsets.view());
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offsets, uint8_t repeats,
             const GatherRepeatParams& params, ASCSIM_WHERE) {
  ascsim::FillBlocks({"Gatherb", where}, repeats,
                     dst.operand(params.dstBlkStride, params.dstRepStride), src.view(),
                     &offsets.view());
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeats,
          const BrcbRepeatParams& params, ASCSIM_WHERE) {
  ascsim::FillBlocks({"Brcb", where}, repeats,
                     dst.operand(params.dstBlkStride, params.dstRepStride), src.view(), nullptr);
}

template <class T, class U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& bits,
                bool counts, uint32_t count, const GatherMaskParams& params, uint64_t& kept,
                ASCSIM_WHERE) {
  kept = ascsim::GatherChosen({"GatherMask", where}, dst.operand(), src.view(), &bits.view(), 0,
                              counts ? count : 256 / sizeof(T), params);
}

template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counts,
                uint32_t count, const GatherMaskParams& params, uint64_t& kept, ASCSIM_WHERE) {
  kept = ascsim::GatherChosen({"GatherMask", where}, dst.operand(), src.view(), nullptr, pattern,
                              counts ? count : 256 / sizeof(T), params);
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, ascsim::Exactly<T> first, uint32_t count,
                    ASCSIM_WHERE) {
  ascsim::CountUp({"CreateVecIndex", where}, ascsim::Counted(count), dst.operand(),
                  ascsim::BitsOf(first));
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, ascsim::Exactly<T> first, ascsim::Mask mask,
                    uint8_t repeats, uint16_t block_stride, uint8_t repeat_stride, ASCSIM_WHERE) {
  ascsim::CountUp({"CreateVecIndex", where}, ascsim::Repeated(mask, repeats, true),
                  dst.operand(block_stride, repeat_stride), ascsim::BitsOf(first));
}

}  // namespace AscendC
