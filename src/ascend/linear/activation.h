// The vector cores' part: bias, GELU and the rounding to 16 bits, on half of each patch.
#pragma once

#include <cstdint>

#include "ascend/linear/hand_over.h"

#if OGIVE_ASCEND_ARCH == 3510
#include "ascend/kernel/regbase.h"
#else
#include "ascend/kernel/membase.h"
#endif

namespace ogive::ascend::linear {

// Byte addresses in the Unified Buffer, after the shares.
struct ActivationBuffers {
  uint32_t square, y, t, result, wide_bias;
  uint32_t bias[kHandOverSlots];
  uint32_t end;
};

constexpr ActivationBuffers LayOutActivation() {
  constexpr uint32_t kShareBytes = kShareElements * sizeof(float);
  BufferDealer dealer;
  dealer.Even(kHandOverSlots * kShareBytes);
  ActivationBuffers at{};
  at.square = dealer.Even(kShareBytes);
  at.y = dealer.Odd(kShareBytes);
  at.t = dealer.Odd(kShareBytes);
  at.result = dealer.Even(kShareBytes / 2);
  at.wide_bias = dealer.Odd(kPatch * sizeof(float));
  for (uint32_t& bias : at.bias) bias = dealer.Even(kPatch * 2);
  at.end = dealer.end();
  return at;
}

constexpr ActivationBuffers kAt = LayOutActivation();
static_assert(kAt.end <= UsableBytes(kArchitecture));

template <class T>
OGIVE_SCALAR LocalTensor<T> At(uint32_t address, uint32_t count = kShareElements) {
  return LocalTensor<T>(TPosition::VECCALC, address, count);
}

#if OGIVE_ASCEND_ARCH == 3510

// A group of four registers is two rows.
template <class Formula, class T>
__simd_vf__ inline void ActivateGroups(__ubuf__ T* result, __ubuf__ float* sums, __ubuf__ T* bias,
                                       uint16_t groups) {
  VectorUnit<float> u;
  PrepareRegisters<Formula>(u);
  Reg::RegTensor<float> left, right;
  Load(left, bias, u.all);
  Load(right, bias + kPatch / 2, u.all);
  for (uint16_t group = 0; group < groups; ++group) {
    Load(u, u.x, sums + group * 2 * kPatch);
    Reg::Add(u.x.r0, u.x.r0, left, u.all);
    Reg::Add(u.x.r1, u.x.r1, right, u.all);
    Reg::Add(u.x.r2, u.x.r2, left, u.all);
    Reg::Add(u.x.r3, u.x.r3, right, u.all);
    Formula::Apply(u);
    Store(u, result + group * 2 * kPatch, u.y);
  }
}

template <class Formula, class T>
OGIVE_SCALAR void Activate(const LocalTensor<float>& sums, const LocalTensor<T>& bias,
                           uint32_t rows) {
  AscendC::WaitFlag<HardEvent::MTE3_V>(0);
  asc_vf_call<ActivateGroups<Formula, T>>(
      (__ubuf__ T*)At<T>(kAt.result).GetPhyAddr(), (__ubuf__ float*)sums.GetPhyAddr(),
      (__ubuf__ T*)bias.GetPhyAddr(), static_cast<uint16_t>((rows + 1) / 2));
}

#else

template <class Formula, class T>
OGIVE_SCALAR void Activate(const LocalTensor<float>& sums, const LocalTensor<T>& bias,
                           uint32_t rows) {
  static_assert(Formula::kNeeds.temporaries <= 2 && !Formula::kNeeds.copies_sign);
  constexpr uint32_t kLanes = 64;
  constexpr uint8_t kRowBlocks = kPatch * sizeof(float) / kBlockBytes;
  const LocalTensor<float> wide_bias = At<float>(kAt.wide_bias, kPatch);
  Convert(wide_bias, bias, kPatch);
  // A repeat is half a row, and the bias stands still.
  for (uint32_t at = 0; at < kPatch; at += kLanes) {
    AscendC::Add(sums[at], sums[at], wide_bias[at], uint64_t{kLanes}, static_cast<uint8_t>(rows),
                 AscendC::BinaryRepeatParams(1, 1, 1, kRowBlocks, kRowBlocks, 0));
  }
  AscendC::PipeBarrier<PIPE_V>();
  VectorUnit<float> u;
  u.count = static_cast<int32_t>(rows * kPatch);
  u.x = sums;
  u.y = At<float>(kAt.y);
  u.t = At<float>(kAt.t);
  u.square = At<float>(kAt.square);
  Formula::Apply(u);
  AscendC::WaitFlag<HardEvent::MTE3_V>(0);
  Convert(At<T>(kAt.result), u.y, rows * kPatch);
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
      if (!has_bias_) AscendC::Duplicate(At<int16_t>(kAt.bias[slot], kPatch), int16_t{0}, kPatch);
      AscendC::SetFlag<HardEvent::V_MTE2>(slot);
    }
    uint32_t serial = 0;
    for (uint32_t turn = 0;; ++turn) {
      const Job job = JobOf(tiling_, block, turn);
      if (job.patches == 0) break;
      for (uint32_t patch = 0; patch < job.patches; ++patch) {
        Finish(hand_over, PatchOf(tiling_, job, patch), serial++ % kHandOverSlots);
      }
    }
    AscendC::WaitFlag<HardEvent::MTE3_V>(0);
    for (uint32_t slot = 0; slot < kHandOverSlots; ++slot) {
      AscendC::WaitFlag<HardEvent::V_MTE2>(slot);
    }
  }

 private:
  OGIVE_SCALAR void Finish(const HandOver& hand_over, const Patch& patch, uint32_t slot) const {
    const uint32_t rows = EvenRows(patch) / 2;
    const uint32_t first_row = AscendC::GetSubBlockIdx() * rows;
    const uint32_t row_bytes = patch.columns * sizeof(T);
    const LocalTensor<T> bias = At<T>(kAt.bias[slot], kPatch);
    AscendC::WaitFlag<HardEvent::V_MTE2>(slot);
    if (has_bias_) {
      AscendC::DataCopyPad(bias, bias_[patch.column],
                           AscendC::DataCopyExtParams(1, row_bytes, 0, 0, 0),
                           AscendC::DataCopyPadExtParams<T>());
    }
    if (tiling_.k > 0) {
      hand_over.Receive(slot, first_row, rows);
    } else {
      AscendC::Duplicate(ShareIn(slot), 0.0F, static_cast<int32_t>(rows * kPatch));
    }
    AscendC::SetFlag<HardEvent::MTE2_V>(slot);
    AscendC::WaitFlag<HardEvent::MTE2_V>(slot);
    Activate<Formula>(ShareIn(slot), bias, rows);
    if (tiling_.k > 0) HandOver::Release(slot);
    AscendC::SetFlag<HardEvent::V_MTE2>(slot);
    AscendC::SetFlag<HardEvent::V_MTE3>(0);
    AscendC::WaitFlag<HardEvent::V_MTE3>(0);
    if (first_row < patch.rows) {
      const AscendC::DataCopyExtParams out(Least(rows, patch.rows - first_row), row_bytes,
                                           (kPatch - Padded(patch.columns)) / kFractal,
                                           (tiling_.n - patch.columns) * sizeof(T), 0);
      AscendC::DataCopyPad(y_[uint64_t{patch.row + first_row} * tiling_.n + patch.column],
                           At<T>(kAt.result), out);
    }
    AscendC::SetFlag<HardEvent::MTE3_V>(0);
  }

  GlobalTensor<T> bias_;
  GlobalTensor<T> y_;
  Tiling tiling_;
  bool has_bias_;
};

}  // namespace ogive::ascend::linear
