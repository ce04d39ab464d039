// Stand-ins for the vendor's built-in Gelu and Erf operators. Their arithmetic is published and
// their tiling is not, so these use an ordinary one. No parameter was fitted to them.
#pragma once

#include "common.h"
#include "gelu_chain.h"

__aicore__ inline void FloatGelu(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                 const LocalTensor<uint8_t>&, uint32_t count) {
#if CALIBRATED_ARCH == 3510
  GeluInRegisters<OneLoop<Steps::kGelu>>(y, x, count);
#else
  GeluByCalls(y, x, count);
#endif
}

__aicore__ inline void FloatErf(const LocalTensor<float>& y, const LocalTensor<float>& x,
                                const LocalTensor<uint8_t>& scratch, uint32_t count) {
  AscendC::Erf(y, x, scratch, count);
}

// A queued operation that computes in float32, whatever its type.
template <typename T, auto kFunction, int kTemporaries>
struct WidenedOp {
  using Type = T;
  static constexpr int kInputs = 1;
  static constexpr int kScratch = 4 * (kTemporaries + (sizeof(T) == 2 ? 2 : 0));

  static __aicore__ void Apply(const LocalTensor<T>& y, const LocalTensor<T>* x,
                               const LocalTensor<uint8_t>& scratch, uint32_t count) {
    if constexpr (sizeof(T) == 4) {
      kFunction(y, x[0], scratch, count);
    } else {
      const uint32_t tile = scratch.GetSize() / kScratch;
      const auto wide_x = scratch.ReinterpretCast<float>();
      const auto wide_y = wide_x[tile];
      AscendC::Cast(wide_x, x[0], AscendC::RoundMode::CAST_NONE, count);
      kFunction(wide_y, wide_x, kTemporaries > 0 ? scratch[8 * tile] : scratch, count);
      AscendC::Cast(y, wide_y, AscendC::RoundMode::CAST_RINT, count);
    }
  }
};

template <typename T>
using GeluOp = WidenedOp<T, FloatGelu, 0>;
template <typename T>
using ErfOp = WidenedOp<T, FloatErf, 3>;
