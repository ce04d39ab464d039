// How a tile of sums gets from a cube core to its two vector cores, half the rows to each:
// straight into their Unified Buffers on the 950, and through global memory on the 910B.
#pragma once

#include <cstdint>

#include "ascend/linear/product.h"

namespace ogive::ascend::linear {

constexpr uint32_t kHalfTileElements = kTileElements / 2;

// Cross-core flags, one of each for each slot.
constexpr uint16_t kFull = 0;
constexpr uint16_t kFree = kHandOverSlots;

// A vector core's half of a tile. Rows are kTileSide apart.
OGIVE_SCALAR LocalTensor<float> HalfTileIn(uint32_t slot) {
  return LocalTensor<float>(TPosition::VECCALC, slot * kHalfTileElements * sizeof(float),
                            kHalfTileElements);
}

#if OGIVE_ASCEND_ARCH == 3510
constexpr AscendC::FixpipeConfig kRowsToUnified = {AscendC::CO2Layout::ROW_MAJOR, true};
#endif

class HandOver {
 public:
  OGIVE_SCALAR HandOver(GM_ADDR workspace, uint32_t block)
      : slots_(InGlobal<float>(workspace)[uint64_t{block} * kHandOverSlots * kTileElements]) {}

  // On the cube core.
  OGIVE_SCALAR void Take(const LocalTensor<float>& sums, const OutputTile& tile,
                         uint32_t serial) const {
    const uint32_t slot = serial % kHandOverSlots;
#if OGIVE_ASCEND_ARCH == 3510
    AscendC::FixpipeParamsArch3510<AscendC::CO2Layout::ROW_MAJOR> params;
    params.dualDstCtl = 1;
#else
    AscendC::FixpipeParamsV220 params;
#endif
    params.mSize = EvenRows(tile);
    params.nSize = Padded(tile.columns);
    params.srcStride = Padded(tile.rows);
    params.dstStride = kTileSide;
    AscendC::CrossCoreWaitFlag<2, PIPE_FIX>(kFree + slot);
#if OGIVE_ASCEND_ARCH == 3510
    AscendC::Fixpipe<float, float, kRowsToUnified>(HalfTileIn(slot), sums, params);
#else
    AscendC::Fixpipe(slots_[slot * kTileElements], sums, params);
#endif
    AscendC::CrossCoreSetFlag<2, PIPE_FIX>(kFull + slot);
  }

  static OGIVE_SCALAR void CloseOnCube() {
    for (uint16_t slot = 0; slot < kHandOverSlots; ++slot) {
      AscendC::CrossCoreWaitFlag<2, PIPE_FIX>(kFree + slot);
    }
  }

  // The rest is for the vector cores.
  static OGIVE_SCALAR void Open() {
    for (uint16_t slot = 0; slot < kHandOverSlots; ++slot) {
      AscendC::CrossCoreSetFlag<2, PIPE_MTE2>(kFree + slot);
    }
  }

  // On the 910B the half tile is still on its way through MTE2 when this returns.
  OGIVE_SCALAR void Receive(uint32_t slot, uint32_t first_row, uint32_t rows) const {
    AscendC::CrossCoreWaitFlag<2, PIPE_V>(kFull + slot);
    if constexpr (kArchitecture == Architecture::kDav2201) {
      AscendC::DataCopy(HalfTileIn(slot), slots_[slot * kTileElements + first_row * kTileSide],
                        rows * kTileSide);
      AscendC::CrossCoreSetFlag<2, PIPE_MTE2>(kFree + slot);
    }
  }

  // The vector pipe has been given all its work on the half tile.
  static OGIVE_SCALAR void Release(uint32_t slot) {
    if constexpr (kArchitecture == Architecture::kDav3510) {
      AscendC::CrossCoreSetFlag<2, PIPE_V>(kFree + slot);
    }
  }

 private:
  GlobalTensor<float> slots_;
};

}  // namespace ogive::ascend::linear
