// The pipeline that every operator shares: copy a tile in, compute it, copy it out. It uses fixed
// buffers and plain flags, which spares a small launch the set-up of TPipe and its queues.
#pragma once

#include <cstdint>

#include "device.h"
#include "tiles.h"
#if OGIVE_ASCEND_ARCH == 3510
#include "regbase.h"
#else
#include "membase.h"
#endif

namespace ogive::ascend {

template <class Op>
class Pipeline {
  using Device = OnDevice<Op>;
  using T = typename Device::Stored;
  using Event = AscendC::HardEvent;
  static constexpr uint32_t kSlots = SlotsOf(kArchitecture);
  static constexpr bool kHasBias = Op::kSecond == Second::kBias;

 public:
  OGIVE_SCALAR Pipeline(GM_ADDR x, GM_ADDR second, GM_ADDR y, const Tiling& tiling)
      : tiling_(tiling) {
    x_.SetGlobalBuffer((__gm__ T*)x);
    y_.SetGlobalBuffer((__gm__ T*)y);
    if constexpr (Op::kSecond != Second::kNone) second_.SetGlobalBuffer((__gm__ T*)second);
  }

  OGIVE_SCALAR void RunOneTile(Slice slice) {
    const Tile tile = Take(slice);
    CopyIn(tile, 0);
    Prepare(tile);
    ComputeTile(tile, 0);
    CopyOut(tile, 0);
  }

  // Slots are used in turn, and a slot's number is the id of its flags. A flag that frees a slot
  // is set only if a later tile will wait for it, so none is left over for the next kernel.
  OGIVE_SCALAR void RunTiles(Slice slice) {
    turn_ = static_cast<uint32_t>(AscendC::GetBlockIdx());
    Slice to_load = slice;
    const Tile first = TakeToLoad(to_load);
    CopyIn(first, 0);
    Prepare(first);
    for (uint32_t slot = 1; slot < kSlots && to_load.begin < to_load.end; ++slot) {
      CopyIn(TakeToLoad(to_load), slot);
    }
    for (uint64_t index = 0; slice.begin < slice.end; ++index) {
      const Tile tile = Take(slice);
      const auto slot = static_cast<uint32_t>(index % kSlots);
      const bool is_used_again = to_load.begin < to_load.end;
      if (index >= kSlots) AscendC::WaitFlag<Event::MTE3_V>(slot);
      ComputeTile(tile, slot);
      CopyOut(tile, slot);
      if (is_used_again) {
        AscendC::SetFlag<Event::MTE3_V>(slot);
        AscendC::SetFlag<Event::V_MTE2>(slot);
        AscendC::WaitFlag<Event::V_MTE2>(slot);
        CopyIn(TakeToLoad(to_load), slot);
      }
    }
  }

 private:
  OGIVE_SCALAR Tile Take(Slice& slice) const {
    return TakeTile<sizeof(T), kHasBias>(tiling_, slice);
  }

  // The cores take turns at reading past L2, so that none has all the slow reads.
  OGIVE_SCALAR Tile TakeToLoad(Slice& slice) {
    if (tiling_.bypassing_cores != 0) {
      using AscendC::CacheMode;
      const CacheMode mode = turn_ < tiling_.bypassing_cores ? CacheMode::CACHE_MODE_DISABLE
                                                             : CacheMode::CACHE_MODE_NORMAL;
      x_.SetL2CacheHint(mode);
      if constexpr (Op::kSecond == Second::kFactor) second_.SetL2CacheHint(mode);
      turn_ = (turn_ + tiling_.bypassing_cores) % static_cast<uint32_t>(AscendC::GetBlockNum());
    }
    return Take(slice);
  }

  OGIVE_SCALAR bool BiasStays() const { return kHasBias && tiling_.whole_rows != 0; }

  OGIVE_SCALAR Slot<T> SlotAt(uint32_t slot) const {
    constexpr Buffers kAt = Device::kBuffers;
    return {Device::At(kAt.source[slot]), Device::At(kAt.second[BiasStays() ? 0 : slot]),
            Device::At(kAt.result[slot])};
  }

  // DataCopy would drop what does not fill a block, so ragged tiles take DataCopyPad.
  static OGIVE_SCALAR bool IsWholeBlocks(const Tile& tile) {
    return tile.width * sizeof(T) % kBlockBytes == 0;
  }

  static OGIVE_SCALAR AscendC::DataCopyExtParams RunsOf(const Tile& tile) {
    return {static_cast<uint16_t>(tile.rows), static_cast<uint32_t>(tile.width * sizeof(T)), 0, 0,
            0};
  }

  static OGIVE_SCALAR void Load(const AscendC::LocalTensor<T>& to,
                                const AscendC::GlobalTensor<T>& from, const Tile& tile) {
    if (IsWholeBlocks(tile)) {
      AscendC::DataCopy(to, from[tile.offset], tile.width);
    } else {
      AscendC::DataCopyPad(to, from[tile.offset], RunsOf(tile), AscendC::DataCopyPadExtParams<T>());
    }
  }

  OGIVE_SCALAR void CopyIn(const Tile& tile, uint32_t slot) {
    const Slot<T> buffers = SlotAt(slot);
    Load(buffers.source, x_, tile);
    if constexpr (Op::kSecond == Second::kFactor) Load(buffers.second, second_, tile);
    if (kHasBias && !BiasStays()) {
      Load(buffers.second, second_, {tile.offset % tiling_.columns, 1, tile.width, tile.width});
    }
    AscendC::SetFlag<Event::MTE2_V>(slot);
  }

  // Fills the buffers that every tile reads. Only a cut at the end of a row can make the first
  // tile shorter than a later one.
  OGIVE_SCALAR void Prepare(const Tile& first) {
    PrepareVectorUnit<Op>(kHasBias && !BiasStays() ? tiling_.tile : first.rows * first.pitch);
    if constexpr (kHasBias) {
      if (BiasStays()) RepeatBias(first.rows * first.pitch);
    }
  }

  // Loads one row of the bias and doubles it until it covers a tile.
  OGIVE_SCALAR void RepeatBias(uint32_t count) {
    constexpr uint32_t kWords = sizeof(T) / 2;
    const auto columns = static_cast<uint32_t>(tiling_.columns);
    const AscendC::LocalTensor<T> bias = SlotAt(0).second;
    Load(bias, second_, {0, 1, columns, columns});
    AscendC::SetFlag<Event::MTE2_V>(kSlots);
    AscendC::WaitFlag<Event::MTE2_V>(kSlots);
    const auto words = bias.template ReinterpretCast<int16_t>();
    for (uint32_t done = PitchOf<sizeof(T)>(columns); done < count; done *= 2) {
      const uint32_t more = done < count - done ? done : count - done;
      AscendC::Adds(words[done * kWords], words, int16_t{0}, static_cast<int32_t>(more * kWords));
      AscendC::PipeBarrier<PIPE_V>();
    }
  }

  OGIVE_SCALAR void ComputeTile(const Tile& tile, uint32_t slot) {
    Slot<T> buffers = SlotAt(slot);
    AscendC::WaitFlag<Event::MTE2_V>(slot);
    if constexpr (Device::kNeeds.steps != 0) Compute<Op>(buffers, tile.rows * tile.pitch);
    AscendC::SetFlag<Event::V_MTE3>(slot);
  }

  OGIVE_SCALAR void CopyOut(const Tile& tile, uint32_t slot) {
    AscendC::WaitFlag<Event::V_MTE3>(slot);
    if (IsWholeBlocks(tile)) {
      AscendC::DataCopy(y_[tile.offset], SlotAt(slot).result, tile.width);
    } else {
      AscendC::DataCopyPad(y_[tile.offset], SlotAt(slot).result, RunsOf(tile));
    }
  }

  const Tiling tiling_;
  uint32_t turn_ = 0;
  AscendC::GlobalTensor<T> x_, second_, y_;
};

// One core's part of a launch. `second` is not read by an operator of one operand.
template <class Op, Path kPath>
OGIVE_SCALAR void RunCore(GM_ADDR x, GM_ADDR second, GM_ADDR y, const Tiling& tiling) {
  AscendC::InitSocState();
  const uint64_t overflow_mode = Op::kElementBytes == 2 ? KeepSpecialValues() : 0;
  Pipeline<Op> pipeline(x, second, y, tiling);
  const Slice slice = SliceOf<kPath>(tiling, static_cast<uint32_t>(AscendC::GetBlockIdx()));
  if constexpr (kPath == Path::kLarge) {
    pipeline.RunTiles(slice);
  } else {
    pipeline.RunOneTile(slice);
  }
  AscendC::PipeBarrier<PIPE_ALL>();
  if constexpr (Op::kElementBytes == 2) AscendC::AscendCUtils::SetOverflow(overflow_mode);
}

}  // namespace ogive::ascend
