// z = x + y: over a large float16 matrix, and again and again within the Unified Buffer.
#pragma once

#include "common.h"

struct AddSlots {
  uint32_t x, y, z;  // Byte addresses.
};

struct AddPlan {
  uint32_t side;  // Of the square matrix.
  uint32_t tile;
  uint32_t sets;
  AddSlots slots[2];
  bool reads_bypass_l2;
};

class AddStages {
 public:
  __aicore__ AddStages(GM_ADDR x, GM_ADDR y, GM_ADDR z, const AddPlan& plan)
      : plan_(plan), x_(InGlobal<half>(x)), y_(InGlobal<half>(y)), z_(InGlobal<half>(z)) {
    if (plan.reads_bypass_l2) {
      x_.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
      y_.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    }
    const Share rows = ShareOf(plan.side, AscendC::GetBlockIdx(), AscendC::GetBlockNum());
    first_ = rows.first * plan.side;
    length_ = rows.count * plan.side;
  }

  __aicore__ uint32_t Tiles() const { return (length_ + plan_.tile - 1) / plan_.tile; }

  __aicore__ void Load(uint32_t tile, uint32_t set) {
    AscendC::DataCopy(Slot(plan_.slots[set].x), x_[Offset(tile)], Count(tile));
    AscendC::DataCopy(Slot(plan_.slots[set].y), y_[Offset(tile)], Count(tile));
  }

  __aicore__ void Compute(uint32_t tile, uint32_t set) {
    const AddSlots& slots = plan_.slots[set];
    AscendC::Add(Slot(slots.z), Slot(slots.x), Slot(slots.y), Count(tile));
  }

  __aicore__ void Store(uint32_t tile, uint32_t set) {
    AscendC::DataCopy(z_[Offset(tile)], Slot(plan_.slots[set].z), Count(tile));
  }

 private:
  __aicore__ LocalTensor<half> Slot(uint32_t at) const { return InUnified<half>(at, plan_.tile); }
  __aicore__ uint32_t Offset(uint32_t tile) const { return first_ + tile * plan_.tile; }
  __aicore__ uint32_t Count(uint32_t tile) const {
    return Least(plan_.tile, length_ - tile * plan_.tile);
  }

  const AddPlan& plan_;
  GlobalTensor<half> x_, y_, z_;
  uint32_t first_, length_;
};

__global__ __vector__ void add_matrices(GM_ADDR x, GM_ADDR y, GM_ADDR z, AddPlan plan) {
  AscendC::InitSocState();
  AddStages stages(x, y, z, plan);
  RunTiles(stages, stages.Tiles(), plan.sets);
}

// The strides are those of x, in blocks.
__global__ __vector__ void add_repeatedly(AddSlots slots, uint32_t count, uint8_t block_stride,
                                          uint8_t repeat_stride) {
  constexpr uint64_t kMask = 64;
  constexpr int kTimes = 1000;
  AscendC::InitSocState();
  const auto x = InUnified<float>(slots.x, count);
  const auto y = InUnified<float>(slots.y, count);
  const auto z = InUnified<float>(slots.z, count);
  // The measurement leaves these two out; they add 0.2% or less.
  AscendC::Duplicate(x, 1.0F, count);
  AscendC::Duplicate(y, 2.0F, count);
  const AscendC::BinaryRepeatParams strides{1, block_stride, 1, 8, repeat_stride, 8};
  const auto repeats = static_cast<uint8_t>(count / kMask);
  for (int time = 0; time < kTimes; ++time) AscendC::Add(z, x, y, kMask, repeats, strides);
  AscendC::PipeBarrier<PIPE_ALL>();
}
