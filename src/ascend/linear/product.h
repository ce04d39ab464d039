// The cube core's part: tiles of x * weight^T, summed in float32. Every buffer on the way has a
// spare, so loading, multiplying and handing over all overlap.
#pragma once

#include <cstdint>

#include "ascend/kernel/device.h"
#include "ascend/linear/walk.h"

namespace ogive::ascend::linear {

constexpr uint32_t kFractal = 16;

OGIVE_SCALAR uint32_t Padded(uint32_t length) { return OGIVE_CEILING(length, kFractal) * kFractal; }

// The cube reads a single row in another layout, and the 950 splits only even heights.
OGIVE_SCALAR uint32_t EvenRows(const OutputTile& tile) { return tile.rows + tile.rows % 2; }

template <class T>
OGIVE_SCALAR GlobalTensor<T> InGlobal(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

template <class T>
class Product {
 public:
  OGIVE_SCALAR Product(GM_ADDR x, GM_ADDR weight, const Tiling& tiling)
      : x_(InGlobal<T>(x)), weight_(InGlobal<T>(weight)), tiling_(tiling) {}

  // Calls sink.Take(sums, tile, serial) for each finished tile. It is to use the FIX pipe.
  template <class Sink>
  OGIVE_SCALAR void Run(Sink& sink) {
    Walk walk(tiling_, AscendC::GetBlockIdx());
    Walk ahead = walk;
    ForEachBuffer<true>();
    Fetch(ahead);
    for (; !walk.done(); walk.Next()) {
      ahead.Next();
      if (!ahead.done()) Fetch(ahead);
      const uint32_t buffer = walk.serial() % kSumBuffers;
      const LocalTensor<float> sums(TPosition::CO1, buffer * kTileElements * sizeof(float),
                                    kTileElements);
      if (walk.starts_tile()) AscendC::WaitFlag<HardEvent::FIX_M>(buffer);
      Multiply(sums, walk);
      if (!walk.ends_tile()) continue;
      AscendC::SetFlag<HardEvent::M_FIX>(buffer);
      AscendC::WaitFlag<HardEvent::M_FIX>(buffer);
      sink.Take(sums, walk.tile(), walk.serial());
      AscendC::SetFlag<HardEvent::FIX_M>(buffer);
    }
    ForEachBuffer<false>();
  }

 private:
  static constexpr uint32_t kSumBuffers =
      kArchitecture == Architecture::kDav3510 ? kSumBuffers950 : kSumBuffers910B;
  static constexpr uint32_t kProductDepth = 128;  // Along k: half of L0A and of L0B.

  template <HardEvent kEvent, bool kSets>
  static OGIVE_SCALAR void Flags(uint32_t count) {
    for (uint32_t id = 0; id < count; ++id) {
      if constexpr (kSets) {
        AscendC::SetFlag<kEvent>(id);
      } else {
        AscendC::WaitFlag<kEvent>(id);
      }
    }
  }

  // A flag says that a buffer is free. All start so, and none may be left set.
  template <bool kSets>
  OGIVE_SCALAR void ForEachBuffer() const {
    Flags<HardEvent::MTE1_MTE2, kSets>(2 * tiling_.slots);
    Flags<HardEvent::M_MTE1, kSets>(2);
    Flags<HardEvent::FIX_M, kSets>(kSumBuffers);
  }

  // x has the first slots, and the weight the rest. Each slot's flags have its number.
  OGIVE_SCALAR LocalTensor<T> Slot(uint32_t slot) const {
    const uint32_t elements = kTileSide * tiling_.k_step;
    return LocalTensor<T>(slot < tiling_.slots ? TPosition::A1 : TPosition::B1,
                          slot * elements * sizeof(T), elements);
  }

  OGIVE_SCALAR void Fetch(const Walk& walk) const {
    const OutputTile tile = walk.tile();
    if (walk.first_needs_x()) FetchRows(walk.x_slot(), x_, tile.row, tile.rows, walk);
    FetchRows(tiling_.slots + walk.weight_slot(), weight_, tile.column, tile.columns, walk);
  }

  OGIVE_SCALAR void FetchRows(uint32_t slot, const GlobalTensor<T>& matrix, uint64_t first,
                              uint32_t rows, const Walk& walk) const {
    // The 910B's copy cannot step over longer rows, so there they come one at a time.
    const bool by_row = kArchitecture == Architecture::kDav2201 && tiling_.k > UINT16_MAX;
    AscendC::Nd2NzParams params;
    params.ndNum = 1;
    params.nValue = by_row ? 1 : rows;
    params.dValue = walk.depth();
    params.srcDValue = by_row ? walk.depth() : tiling_.k;
    params.dstNzC0Stride = Padded(rows);
    params.dstNzNStride = 1;
    AscendC::WaitFlag<HardEvent::MTE1_MTE2>(slot);
    for (uint32_t row = 0; row < rows; row += params.nValue) {
      AscendC::DataCopy(Slot(slot)[row * kFractal],
                        matrix[(first + row) * tiling_.k + walk.first_k()], params);
    }
    AscendC::SetFlag<HardEvent::MTE2_MTE1>(slot);
  }

  // L1 holds strips of 16 along k, which is how L0B wants them, and on the 950 L0A too.
  template <bool kIsLeft>
  static OGIVE_SCALAR void Load(const LocalTensor<T>& to, const LocalTensor<T>& from, uint32_t rows,
                                uint32_t depth) {
#if OGIVE_ASCEND_ARCH == 3510
    AscendC::LoadData2DParamsV2 params;
    params.mStep = rows / kFractal;
    params.kStep = depth / kFractal;
    params.srcStride = params.mStep;
    params.dstStride = params.mStep;
    AscendC::LoadData(to, from, params);
#else
    if constexpr (kIsLeft) {
      AscendC::LoadData3DParamsV2<T> params;  // An image of one line, under a 1 x 1 filter.
      params.l1H = 1;
      params.l1W = rows;
      params.channelSize = depth;
      params.mExtension = rows;
      params.kExtension = depth;
      AscendC::LoadData(to, from, params);
    } else {
      AscendC::LoadData2DParams params;
      params.repeatTimes = rows / kFractal * (depth / kFractal);
      params.srcStride = 1;
      AscendC::LoadData(to, from, params);
    }
#endif
  }

  OGIVE_SCALAR void Multiply(const LocalTensor<float>& sums, const Walk& walk) {
    const OutputTile tile = walk.tile();
    const uint32_t rows = Padded(tile.rows);
    const uint32_t columns = Padded(tile.columns);
    const uint32_t weight_slot = tiling_.slots + walk.weight_slot();
    if (walk.first_needs_x()) AscendC::WaitFlag<HardEvent::MTE2_MTE1>(walk.x_slot());
    AscendC::WaitFlag<HardEvent::MTE2_MTE1>(weight_slot);
    for (uint32_t done = 0; done < walk.depth(); done += kProductDepth, half_ ^= 1) {
      AscendC::MmadParams params;
      params.m = EvenRows(tile);
      params.n = tile.columns;
      params.k = Least(kProductDepth, walk.depth() - done);
      params.cmatrixInitVal = walk.starts_tile() && done == 0;
      const uint32_t address = half_ * kTileSide * kProductDepth * sizeof(T);
      const LocalTensor<T> left(TPosition::A2, address, kTileSide * kProductDepth);
      const LocalTensor<T> right(TPosition::B2, address, kTileSide * kProductDepth);
      AscendC::WaitFlag<HardEvent::M_MTE1>(half_);
      Load<true>(left, Slot(walk.x_slot())[done * rows], rows, Padded(params.k));
      Load<false>(right, Slot(weight_slot)[done * columns], columns, Padded(params.k));
      AscendC::SetFlag<HardEvent::MTE1_M>(half_);
      AscendC::WaitFlag<HardEvent::MTE1_M>(half_);
      AscendC::Mmad(sums, left, right, params);
      // The cube orders two products on the same sums by itself only from ten fractals up.
      if (params.m / kFractal * (params.n / kFractal) < 10) AscendC::PipeBarrier<PIPE_M>();
      AscendC::SetFlag<HardEvent::M_MTE1>(half_);
    }
    if (walk.last_needs_x()) AscendC::SetFlag<HardEvent::MTE1_MTE2>(walk.x_slot());
    AscendC::SetFlag<HardEvent::MTE1_MTE2>(weight_slot);
  }

  GlobalTensor<T> x_;
  GlobalTensor<T> weight_;
  Tiling tiling_;
  uint32_t half_ = 0;  // Of L0A and L0B.
};

}  // namespace ogive::ascend::linear
