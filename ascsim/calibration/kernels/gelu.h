// GELU over an 8192 x 8192 float32 matrix on 64 cores. A core owns 256 half rows, two to a tile.
#pragma once

#include "common.h"
#include "gelu_chain.h"

template <auto kCompute>
class GeluStages {
 public:
  static constexpr uint32_t kSide = 8192;
  static constexpr uint32_t kBands = 32;
  static constexpr uint32_t kWidth = kSide / 2;
  static constexpr uint32_t kTile = 2 * kWidth;
  static constexpr uint32_t kTiles = kSide / kBands / 2;

  __aicore__ GeluStages(GM_ADDR x, GM_ADDR y) : x_(InGlobal<float>(x)), y_(InGlobal<float>(y)) {
    const uint32_t core = AscendC::GetBlockIdx();
    first_ = core % kBands * (kSide / kBands) * kSide + core / kBands * kWidth;
  }

  __aicore__ void Load(uint32_t tile, uint32_t set) {
    AscendC::DataCopyPad(Slot(set), x_[first_ + 2 * kSide * tile],
                         AscendC::DataCopyExtParams{2, 4 * kWidth, 4 * kWidth, 0, 0},
                         AscendC::DataCopyPadExtParams<float>{false, 0, 0, 0});
  }

  __aicore__ void Compute(uint32_t, uint32_t set) { kCompute(Slot(2 + set), Slot(set), kTile); }

  __aicore__ void Store(uint32_t tile, uint32_t set) {
    AscendC::DataCopyPad(y_[first_ + 2 * kSide * tile], Slot(2 + set),
                         AscendC::DataCopyExtParams{2, 4 * kWidth, 0, 4 * kWidth, 0});
  }

 private:
  static __aicore__ LocalTensor<float> Slot(uint32_t slot) {
    return InUnified<float>(4 * kTile * slot, kTile);
  }

  GlobalTensor<float> x_, y_;
  uint32_t first_;
};

template <auto kCompute>
__global__ __vector__ void gelu_matrix(GM_ADDR x, GM_ADDR y) {
  AscendC::InitSocState();
  GeluStages<kCompute> stages(x, y);
  RunTiles(stages, GeluStages<kCompute>::kTiles, 2);
}
