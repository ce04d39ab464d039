// The pipeline: copy a tile in, compute it, copy it out. It uses fixed buffers and plain flags,
// which spares a small launch the set-up of TPipe and its queues.
#pragma once

#include <cstdint>

#include "device.h"
#include "tiles.h"

namespace ogive::ascend {

template <class Op, bool kIsLarge>
class Pipeline {
  using T = typename Op::Stored;

 public:
  OGIVE_SCALAR Pipeline(GM_ADDR x, GM_ADDR second, GM_ADDR third, GM_ADDR y, GM_ADDR second_y,
                        const Tiling& tiling)
      : tiling_(tiling), turn_(AscendC::GetBlockIdx()), end_(RangeStart(tiling, turn_ + 1)) {
    // Then no code reads the end of the tiling, which would take a second cache miss.
    if constexpr (!Op::kHasBias) tiling_.cuts_rows = 0;
    x_.SetGlobalBuffer((__gm__ T*)x);
    y_.SetGlobalBuffer((__gm__ T*)y);
    if constexpr (Op::kHasSecond) second_.SetGlobalBuffer((__gm__ T*)second);
    if constexpr (Op::kHasTwoResults) third_.SetGlobalBuffer((__gm__ T*)third);
    if constexpr (Op::kHasTwoResults) second_y_.SetGlobalBuffer((__gm__ T*)second_y);
    next_in_ = next_out_ = RangeStart(tiling, turn_);
  }

  // Tiles use the slots in turn, and a slot's number is the id of its flags. A flag that frees a
  // slot is set only if a later tile will wait for it, so none is left over for the next kernel.
  OGIVE_SCALAR void Run() {
    CopyIn(0);
    if constexpr (Op::kFillsSignMask) FillSignMask();
    if constexpr (Op::kHasBias) RepeatBias();
    if constexpr (!kIsLarge) return ComputeAndCopyOut(0);
    for (uint32_t slot = 1; slot < kSlots && next_in_ < end_; ++slot) CopyIn(slot);
    for (uint64_t index = 0; next_out_ < end_; ++index) {
      const uint32_t slot = index % kSlots;
      if (index >= kSlots) AscendC::WaitFlag<HardEvent::MTE3_V>(slot);
      ComputeAndCopyOut(slot);
      if (next_in_ == end_) continue;
      AscendC::SetFlag<HardEvent::MTE3_V>(slot);
      AscendC::SetFlag<HardEvent::V_MTE2>(slot);
      AscendC::WaitFlag<HardEvent::V_MTE2>(slot);
      CopyIn(slot);
    }
  }

 private:
  static OGIVE_SCALAR LocalTensor<T> InSlot(uint32_t slot, uint32_t offset) {
    return LocalTensor<T>(TPosition::VECCALC, slot * Op::kSlotBytes + offset, Op::kCapacity);
  }

  // DataCopy would drop what does not fill a block, so a ragged tile takes DataCopyPad.
  OGIVE_SCALAR void Copy(LocalTensor<T> to, GlobalTensor<T> from, uint32_t length) {
    AscendC::DataCopyExtParams runs(1, length * sizeof(T), 0, 0, 0);
    if constexpr (Op::kHasBias) CutIntoRows(runs);
    if (runs.blockLen % kBlockBytes == 0) return AscendC::DataCopy(to, from, length);
    AscendC::DataCopyPad(to, from, runs, AscendC::DataCopyPadExtParams<T>());
  }

  OGIVE_SCALAR void Copy(GlobalTensor<T> to, LocalTensor<T> from, uint32_t length) {
    AscendC::DataCopyExtParams runs(1, length * sizeof(T), 0, 0, 0);
    if constexpr (Op::kHasBias) CutIntoRows(runs);
    if (runs.blockLen % kBlockBytes == 0) return AscendC::DataCopy(to, from, length);
    AscendC::DataCopyPad(to, from, runs);
  }

  // On the chip each row starts a new block, so that it lines up with the bias.
  OGIVE_SCALAR void CutIntoRows(AscendC::DataCopyExtParams& runs) const {
    if (tiling_.whole_rows == 0) return;
    const auto row_bytes = static_cast<uint32_t>(tiling_.columns * sizeof(T));
    runs.blockCount = runs.blockLen / row_bytes;
    runs.blockLen = row_bytes;
  }

  OGIVE_SCALAR void CopyIn(uint32_t slot) {
    // The cores take turns at reading past L2, so that none has all the slow reads.
    if (kIsLarge && tiling_.bypassing_cores != 0) {
      const auto mode = turn_ < tiling_.bypassing_cores ? AscendC::CacheMode::CACHE_MODE_DISABLE
                                                        : AscendC::CacheMode::CACHE_MODE_NORMAL;
      x_.SetL2CacheHint(mode);
      if constexpr (Op::kHasFactor) second_.SetL2CacheHint(mode);
      if constexpr (Op::kHasTwoResults) third_.SetL2CacheHint(mode);
      turn_ = (turn_ + tiling_.bypassing_cores) % tiling_.cores;
    }
    const uint32_t length = TileLength(tiling_, next_in_, end_);
    Copy(InSlot(slot, 0), x_[next_in_], length);
    if constexpr (Op::kHasFactor) Copy(InSlot(slot, Op::kSecondAt), second_[next_in_], length);
    if constexpr (Op::kHasTwoResults) Copy(InSlot(slot, Op::kThirdAt), third_[next_in_], length);
    if constexpr (Op::kHasBias) {
      if (tiling_.whole_rows == 0) {
        Copy(InSlot(slot, Op::kSecondAt), second_[next_in_ % tiling_.columns], length);
      }
    }
    AscendC::SetFlag<HardEvent::MTE2_V>(slot);
    next_in_ += length;
  }

  // All ones but the sign bits, for as long as the first tile is: no later one is longer.
  OGIVE_SCALAR void FillSignMask() const {
    using Bits = typename Op::Bits;
    const LocalTensor<Bits> mask(TPosition::VECCALC, Op::kSignMaskAt, Op::kCapacity);
    constexpr Bits kOnes = sizeof(Bits) == 2 ? INT16_MAX : INT32_MAX;
    AscendC::Duplicate(mask, kOnes, static_cast<int32_t>(next_in_ - next_out_));
    AscendC::PipeBarrier<PIPE_V>();
  }

  // For tiles of whole rows, loads the bias once and doubles it until it covers the first tile.
  OGIVE_SCALAR void RepeatBias() {
    if (tiling_.whole_rows == 0) return;
    constexpr uint32_t kWords = sizeof(T) / 2;
    const uint32_t count = PaddedLength<sizeof(T)>(tiling_, next_in_ - next_out_);
    const LocalTensor<T> bias = InSlot(0, Op::kSecondAt);
    Copy(bias, second_, tiling_.columns);
    AscendC::SetFlag<HardEvent::MTE2_V>(kSlots);
    AscendC::WaitFlag<HardEvent::MTE2_V>(kSlots);
    const auto words = bias.template ReinterpretCast<int16_t>();
    for (uint32_t done = PaddedLength<sizeof(T)>(tiling_, tiling_.columns); done < count;
         done *= 2) {
      const uint32_t more = done < count - done ? done : count - done;
      AscendC::Adds(words[done * kWords], words, int16_t{0}, static_cast<int32_t>(more * kWords));
      AscendC::PipeBarrier<PIPE_V>();
    }
  }

  OGIVE_SCALAR void ComputeAndCopyOut(uint32_t slot) {
    const uint32_t length = TileLength(tiling_, next_out_, end_);
    const LocalTensor<T> result = InSlot(slot, Op::kResultAt);
    const LocalTensor<T> second_result = InSlot(slot, Op::kSecondResultAt);
    const LocalTensor<T> third = InSlot(slot, Op::kThirdAt);
    AscendC::WaitFlag<HardEvent::MTE2_V>(slot);
    if constexpr (Op::kHasBias) {
      const LocalTensor<T> second = InSlot(tiling_.whole_rows != 0 ? 0 : slot, Op::kSecondAt);
      const uint32_t padded = PaddedLength<sizeof(T)>(tiling_, length);
      Op::Compute(InSlot(slot, 0), second, third, result, second_result, padded);
    } else {
      const LocalTensor<T> second = InSlot(slot, Op::kSecondAt);
      Op::Compute(InSlot(slot, 0), second, third, result, second_result, length);
    }
    AscendC::SetFlag<HardEvent::V_MTE3>(slot);
    AscendC::WaitFlag<HardEvent::V_MTE3>(slot);
    Copy(y_[next_out_], result, length);
    if constexpr (Op::kHasTwoResults) Copy(second_y_[next_out_], second_result, length);
    next_out_ += length;
  }

  Tiling tiling_;
  uint32_t turn_;  // This core's place in the queue for reading past L2.
  uint64_t end_, next_in_, next_out_;
  GlobalTensor<T> x_, y_;
  GlobalTensor<T> second_;
  GlobalTensor<T> third_;
  GlobalTensor<T> second_y_;
};

// One core's part of a launch.
template <class Op, bool kIsLarge>
OGIVE_SCALAR void RunCore(GM_ADDR x, GM_ADDR second, GM_ADDR third, GM_ADDR y, GM_ADDR second_y,
                          const Tiling& tiling) {
  if (AscendC::GetBlockIdx() >= tiling.cores) return;
  AscendC::InitSocState();
  // Unless bit 48 of the control register is set, a 16-bit NaN becomes 0 and infinity saturates.
  const uint64_t overflow_mode = (get_ctrl() >> 48) & 1;
  if constexpr (sizeof(typename Op::Stored) == 2) AscendC::AscendCUtils::SetOverflow(1);
  Pipeline<Op, kIsLarge>(x, second, third, y, second_y, tiling).Run();
  AscendC::PipeBarrier<PIPE_ALL>();
  if constexpr (sizeof(typename Op::Stored) == 2) AscendC::AscendCUtils::SetOverflow(overflow_mode);
}

}  // namespace ogive::ascend
