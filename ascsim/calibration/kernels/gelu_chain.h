// The tanh form of GELU as eight dependent steps: x / (1 + exp(-2 sqrt(2/pi) (x + 0.044715 x^3))).
#pragma once

#include "common.h"

constexpr float kCubicWeight = 0.044715F;
constexpr float kExponentScale = -1.5957691F;

__aicore__ inline void GeluByCalls(const LocalTensor<float>& t, const LocalTensor<float>& x,
                                   uint32_t count) {
  AscendC::Mul(t, x, x, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Mul(t, t, x, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Muls(t, t, kCubicWeight, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Add(t, x, t, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Muls(t, t, kExponentScale, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Exp(t, t, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Adds(t, t, 1.0F, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Div(t, x, t, count);
}

#if CALIBRATED_ARCH == 3510

namespace Reg = AscendC::Reg;

constexpr uint32_t kLanes = 64;

__simd_callee__ inline void GeluSteps(Reg::RegTensor<float>& t, Reg::RegTensor<float>& x,
                                      Reg::MaskReg& mask) {
  Reg::Mul(t, x, x, mask);
  Reg::Mul(t, t, x, mask);
  Reg::Muls(t, t, kCubicWeight, mask);
  Reg::Add(t, x, t, mask);
  Reg::Muls(t, t, kExponentScale, mask);
  Reg::Exp(t, t, mask);
  Reg::Adds(t, t, 1.0F, mask);
  Reg::Div(t, x, t, mask);
}

// Five more, which lengthen the chain to thirteen.
__simd_callee__ inline void ExtraSteps(Reg::RegTensor<float>& t, Reg::RegTensor<float>& x,
                                       Reg::MaskReg& mask) {
  Reg::Adds(t, x, 1.0F, mask);
  Reg::Mul(t, t, t, mask);
  Reg::Muls(t, t, -0.5F, mask);
  Reg::Adds(t, t, 2.0F, mask);
  Reg::Exp(t, t, mask);
}

enum class Steps { kGelu, kExtra, kBoth };

template <Steps kSteps>
__simd_callee__ inline void Iteration(__ubuf__ float* to, __ubuf__ float* from, Reg::MaskReg mask) {
  Reg::RegTensor<float> x;
  Reg::RegTensor<float> t;
  Reg::LoadAlign(x, from);
  if constexpr (kSteps != Steps::kExtra) GeluSteps(t, x, mask);
  if constexpr (kSteps != Steps::kGelu) ExtraSteps(t, kSteps == Steps::kBoth ? t : x, mask);
  Reg::StoreAlign(to, t, mask);
}

template <Steps kSteps, bool kUnrolled>
__simd_callee__ inline void Loop(__ubuf__ float* to, __ubuf__ float* from, uint32_t count) {
  const auto iterations = static_cast<uint16_t>((count + kLanes - 1) / kLanes);
  if constexpr (kUnrolled) {
#pragma unroll 6
    for (uint16_t i = 0; i < iterations; ++i) {
      Iteration<kSteps>(to + i * kLanes, from + i * kLanes, Reg::UpdateMask<float>(count));
    }
  } else {
    for (uint16_t i = 0; i < iterations; ++i) {
      Iteration<kSteps>(to + i * kLanes, from + i * kLanes, Reg::UpdateMask<float>(count));
    }
  }
}

template <Steps kSteps, bool kUnrolled = false>
__simd_vf__ inline void OneLoop(__ubuf__ float* y, __ubuf__ float* x, uint32_t count) {
  Loop<kSteps, kUnrolled>(y, x, count);
}

// Twice the iterations, each on half a register.
__simd_vf__ inline void HalfEmptyLoop(__ubuf__ float* y, __ubuf__ float* x, uint32_t count) {
  constexpr uint32_t kUsed = kLanes / 2;
  const auto iterations = static_cast<uint16_t>(count / kUsed);
  for (uint16_t i = 0; i < iterations; ++i) {
    Iteration<Steps::kBoth>(y + i * kUsed, x + i * kUsed,
                            Reg::CreateMask<float, Reg::MaskPattern::VL32>());
  }
}

template <bool kUnrolled>
__simd_vf__ inline void TwoLoops(__ubuf__ float* y, __ubuf__ float* x, uint32_t count) {
  Loop<Steps::kGelu, kUnrolled>(y, x, count);
  Loop<Steps::kExtra, kUnrolled>(y, y, count);
}

template <auto kFunction>
__aicore__ inline void GeluInRegisters(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                       uint32_t count) {
  asc_vf_call<kFunction>((__ubuf__ float*)y.GetPhyAddr(), (__ubuf__ float*)x.GetPhyAddr(), count);
}

#endif
