#pragma once

#include "kernel_operator.h"

using AscendC::GlobalTensor;
using AscendC::HardEvent;
using AscendC::LocalTensor;

template <typename T>
__aicore__ inline GlobalTensor<T> InGlobal(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

template <typename T>
__aicore__ inline LocalTensor<T> InUnified(uint32_t address, uint32_t elements) {
  return LocalTensor<T>(AscendC::TPosition::VECCALC, address, elements);
}

__aicore__ inline uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }

struct Share {
  uint32_t first;
  uint32_t count;
};

// Deals `total` things out in runs. The first takers get those left over.
__aicore__ inline Share ShareOf(uint32_t total, uint32_t taker, uint32_t takers) {
  const uint32_t each = total / takers;
  const uint32_t left_over = total % takers;
  return {taker * each + Least(taker, left_over), each + (taker < left_over ? 1 : 0)};
}

template <HardEvent kEvent>
__aicore__ inline void HandOver(uint32_t id) {
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

// Takes `tiles` tiles through `sets` sets of buffers, ordered by flags. `Stages` has Load, Compute
// and Store, each given the tile and its set.
template <typename Stages>
__aicore__ inline void RunTiles(Stages& stages, uint32_t tiles, uint32_t sets) {
  for (uint32_t set = 0; set < sets; ++set) {
    AscendC::SetFlag<HardEvent::V_MTE2>(set);
    AscendC::SetFlag<HardEvent::MTE3_V>(set);
  }
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    const uint32_t set = tile % sets;
    AscendC::WaitFlag<HardEvent::V_MTE2>(set);
    stages.Load(tile, set);
    HandOver<HardEvent::MTE2_V>(set);
    AscendC::WaitFlag<HardEvent::MTE3_V>(set);
    stages.Compute(tile, set);
    AscendC::SetFlag<HardEvent::V_MTE2>(set);
    HandOver<HardEvent::V_MTE3>(set);
    stages.Store(tile, set);
    AscendC::SetFlag<HardEvent::MTE3_V>(set);
  }
  for (uint32_t set = 0; set < sets; ++set) {
    AscendC::WaitFlag<HardEvent::V_MTE2>(set);
    AscendC::WaitFlag<HardEvent::MTE3_V>(set);
  }
  AscendC::PipeBarrier<PIPE_ALL>();
}
