// The vector cores' part: bias, GELU and the rounding to 16 bits, on half of each tile.
#pragma once

#include <cstdint>

#include "ascend/linear/hand_over.h"

namespace ogive::ascend::linear {

// The Unified Buffer, after the half tiles.
constexpr uint32_t kHalfTileBytes = kHalfTileElements * sizeof(float);
using SquareBuffer = Buffer<kHandOverSlots * kHalfTileBytes, kHalfTileBytes, kLowBanks>;
using YBuffer = Buffer<SquareBuffer::kEnd, kHalfTileBytes, kHighBanks>;
using TBuffer = Buffer<YBuffer::kEnd, kHalfTileBytes, kHighBanks>;
using ResultBuffer = Buffer<TBuffer::kEnd, kHalfTileBytes / 2, kLowBanks>;
using WideBiasBuffer = Buffer<ResultBuffer::kEnd, kTileSide * sizeof(float), kHighBanks>;
constexpr uint32_t kBiasSlotBytes = 512;
using BiasBuffers = Buffer<WideBiasBuffer::kEnd, kHandOverSlots * kBiasSlotBytes, kLowBanks>;
static_assert(BiasBuffers::kEnd <= kUsableBytesOn<kArchitecture>);

template <class T>
OGIVE_SCALAR LocalTensor<T> At(uint32_t address, uint32_t count = kHalfTileElements) {
  return LocalTensor<T>(TPosition::VECCALC, address, count);
}

OGIVE_SCALAR uint32_t BiasAt(uint32_t slot) {
  return BiasBuffers::kAddress + slot * kBiasSlotBytes;
}

#if OGIVE_ASCEND_ARCH == 3510

// A group of four registers is two rows.
template <class Formula, class T>
__simd_vf__ inline void ActivateGroups(__ubuf__ T* result, __ubuf__ float* sums, __ubuf__ T* bias,
                                       uint16_t groups) {
#ifdef __NPU_ARCH__
  VectorUnit<float> u;
  PrepareRegisters<Formula>(u);
  Reg::RegTensor<float> left, right;
  Load(left, bias, u.all);
  Load(right, bias + kTileSide / 2, u.all);
  for (uint16_t group = 0; group < groups; ++group) {
    Load(u, u.x, sums + group * 2 * kTileSide);
    Reg::Add(u.x.r0, u.x.r0, left, u.all);
    Reg::Add(u.x.r1, u.x.r1, right, u.all);
    Reg::Add(u.x.r2, u.x.r2, left, u.all);
    Reg::Add(u.x.r3, u.x.r3, right, u.all);
    Formula::Apply(u);
    Store(u, result + group * 2 * kTileSide, u.y);
  }
#endif
}

template <class Formula, class T>
OGIVE_SCALAR void Activate(const LocalTensor<float>& sums, const LocalTensor<T>& bias,
                           uint32_t rows) {
  AscendC::WaitFlag<HardEvent::MTE3_V>(0);
  asc_vf_call<ActivateGroups<Formula, T>>(
      (__ubuf__ T*)At<T>(ResultBuffer::kAddress).GetPhyAddr(), (__ubuf__ float*)sums.GetPhyAddr(),
      (__ubuf__ T*)bias.GetPhyAddr(), static_cast<uint16_t>((rows + 1) / 2));
}

#else

template <class Formula, class T>
OGIVE_SCALAR void Activate(const LocalTensor<float>& sums, const LocalTensor<T>& bias,
                           uint32_t rows) {
  static_assert(Formula::kNeeds.temporaries <= 2 && !Formula::kNeeds.copies_sign);
  constexpr uint32_t kLanes = 64;
  constexpr uint8_t kRowBlocks = kTileSide * sizeof(float) / kBlockBytes;
  const LocalTensor<float> wide_bias = At<float>(WideBiasBuffer::kAddress, kTileSide);
  Convert(wide_bias, bias, kTileSide);
  // A repeat is half a row, and the bias stands still.
  for (uint32_t at = 0; at < kTileSide; at += kLanes) {
    AscendC::Add(sums[at], sums[at], wide_bias[at], uint64_t{kLanes}, static_cast<uint8_t>(rows),
                 AscendC::BinaryRepeatParams(1, 1, 1, kRowBlocks, kRowBlocks, 0));
  }
  AscendC::PipeBarrier<PIPE_V>();
  VectorUnit<float> u;
  u.count = static_cast<int32_t>(rows * kTileSide);
  u.x = sums;
  u.y = At<float>(YBuffer::kAddress);
  u.t = At<float>(TBuffer::kAddress);
  u.square = At<float>(SquareBuffer::kAddress);
  Formula::Apply(u);
  AscendC::WaitFlag<HardEvent::MTE3_V>(0);
  Convert(At<T>(ResultBuffer::kAddress), u.y, rows * kTileSide);
}

#endif

template <class Formula, class T>
class Activation {
 public:
  // `bias` may be null.
  OGIVE_SCALAR Activation(GM_ADDR bias, GM_ADDR y, const Tiling& tiling)
      : bias_(InGlobal<T>(bias)), y_(InGlobal<T>(y)), tiling_(tiling), has_bias_(bias != nullptr) {}

  OGIVE_SCALAR void Run(const HandOver& hand_over, uint32_t block) const {
    if (tiling_.k > 0) HandOver::Open();
    AscendC::SetFlag<HardEvent::MTE3_V>(0);
    for (uint32_t slot = 0; slot < kHandOverSlots; ++slot) {
      if (!has_bias_)
        AscendC::Duplicate(At<int16_t>(BiasAt(slot), kTileSide), int16_t{0}, kTileSide);
      AscendC::SetFlag<HardEvent::V_MTE2>(slot);
    }
    uint32_t serial = 0;
    for (uint32_t turn = 0;; ++turn) {
      const TileRun run = RunOf(tiling_, block, turn);
      if (run.tiles == 0) break;
      for (uint32_t tile = 0; tile < run.tiles; ++tile) {
        Finish(hand_over, TileOf(tiling_, run, tile), serial++ % kHandOverSlots);
      }
    }
    AscendC::WaitFlag<HardEvent::MTE3_V>(0);
    for (uint32_t slot = 0; slot < kHandOverSlots; ++slot) {
      AscendC::WaitFlag<HardEvent::V_MTE2>(slot);
    }
  }

 private:
  OGIVE_SCALAR void Finish(const HandOver& hand_over, const OutputTile& tile, uint32_t slot) const {
    const uint32_t rows = EvenRows(tile) / 2;
    const uint32_t first_row = AscendC::GetSubBlockIdx() * rows;
    const uint32_t row_bytes = tile.columns * sizeof(T);
    const LocalTensor<T> bias = At<T>(BiasAt(slot), kTileSide);
    AscendC::WaitFlag<HardEvent::V_MTE2>(slot);
    if (has_bias_) {
      AscendC::DataCopyPad(bias, bias_[tile.column],
                           AscendC::DataCopyExtParams(1, row_bytes, 0, 0, 0),
                           AscendC::DataCopyPadExtParams<T>());
    }
    if (tiling_.k > 0) {
      hand_over.Receive(slot, first_row, rows);
    } else {
      AscendC::Duplicate(HalfTileIn(slot), 0.0F, static_cast<int32_t>(rows * kTileSide));
    }
    AscendC::SetFlag<HardEvent::MTE2_V>(slot);
    AscendC::WaitFlag<HardEvent::MTE2_V>(slot);
    Activate<Formula>(HalfTileIn(slot), bias, rows);
    if (tiling_.k > 0) HandOver::Release(slot);
    AscendC::SetFlag<HardEvent::V_MTE2>(slot);
    AscendC::SetFlag<HardEvent::V_MTE3>(0);
    AscendC::WaitFlag<HardEvent::V_MTE3>(0);
    if (first_row < tile.rows) {
      const AscendC::DataCopyExtParams out(Least(rows, tile.rows - first_row), row_bytes,
                                           (kTileSide - Padded(tile.columns)) / kFractal,
                                           (tiling_.n - tile.columns) * sizeof(T), 0);
      AscendC::DataCopyPad(y_[uint64_t{tile.row + first_row} * tiling_.n + tile.column],
                           At<T>(ResultBuffer::kAddress), out);
    }
    AscendC::SetFlag<HardEvent::MTE3_V>(0);
  }

  GlobalTensor<T> bias_;
  GlobalTensor<T> y_;
  Tiling tiling_;
  bool has_bias_;
};

}  // namespace ogive::ascend::linear
