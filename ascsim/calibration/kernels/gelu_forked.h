// The tanh form of GELU with its linear and cubic terms computed side by side, for the queued
// kernel: as eight LocalTensor calls, or as one vector function.
#pragma once

#include "common.h"
#include "gelu_chain.h"

#if CALIBRATED_ARCH == 3510

constexpr float kLinearWeight = 1 / kCubicWeight;
constexpr float kSumScale = kExponentScale * kCubicWeight;

__simd_vf__ inline void ForkedLoop(__ubuf__ float* to, __ubuf__ float* from, uint32_t count) {
  Reg::RegTensor<float> x;
  Reg::RegTensor<float> t;
  Reg::RegTensor<float> linear;
  const auto iterations = static_cast<uint16_t>((count + kLanes - 1) / kLanes);
  for (uint16_t i = 0; i < iterations; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(x, from + i * kLanes);
    Reg::Mul(t, x, x, mask);
    Reg::Mul(t, t, x, mask);
    Reg::Muls(linear, x, kLinearWeight, mask);
    Reg::Add(t, t, linear, mask);
    Reg::Muls(t, t, kSumScale, mask);
    Reg::Exp(t, t, mask);
    Reg::Adds(t, t, 1.0F, mask);
    Reg::Div(t, x, t, mask);
    Reg::StoreAlign(to + i * kLanes, t, mask);
  }
}

template <bool kInRegisters>
struct ForkedGeluOp {
  using Type = float;
  static constexpr int kInputs = 1;
  static constexpr int kScratch = kInRegisters ? 0 : 8;

  static __aicore__ void Apply(const LocalTensor<float>& y, const LocalTensor<float>* x,
                               const LocalTensor<uint8_t>& scratch, uint32_t count) {
    if constexpr (kInRegisters) {
      GeluInRegisters<ForkedLoop>(y, x[0], count);
    } else {
      const auto t = scratch.ReinterpretCast<float>();
      const auto linear = t[scratch.GetSize() / kScratch];
      AscendC::Mul(t, x[0], x[0], count);
      AscendC::Mul(t, t, x[0], count);
      AscendC::Muls(linear, x[0], kLinearWeight, count);
      AscendC::Add(t, t, linear, count);
      AscendC::Muls(t, t, kSumScale, count);
      AscendC::Exp(t, t, count);
      AscendC::Adds(t, t, 1.0F, count);
      AscendC::Div(y, x[0], t, count);
    }
  }
};

#endif
