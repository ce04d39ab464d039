// For twins that work with the scalar unit and global memory.
#pragma once

#include "twins.h"

constexpr int kLine = 16;  // Floats in a line of the data cache.

__aicore__ inline void Clean(GlobalTensor<float> line) {
  DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(line);
  DataSyncBarrier<MemDsbT::DDR>();
}

// Copies `count` of `value` to global memory, and does not wait for them to arrive.
__aicore__ inline void StartFill(GlobalTensor<float> to, float value, int count, uint32_t by = 0) {
  Duplicate(At(by), value, count);
  Order<HardEvent::V_MTE3>();
  DataCopy(to, At(by), count);
}

__aicore__ inline void Fill(GlobalTensor<float> to, float value, int count) {
  StartFill(to, value, count);
  PipeBarrier<PIPE_ALL>();
}
