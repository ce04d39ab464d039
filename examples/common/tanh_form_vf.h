// The eight steps of the tanh form in the 950's registers: one load and one store for each element,
// where the MemBase version makes eight round trips through the Unified Buffer.
#pragma once

#include "tanh_form.h"
#include "tile.h"

namespace examples {

template <typename T>
constexpr uint32_t kLanes = 256 / sizeof(T);

// One register's worth. UpdateMask takes those elements off `remaining`.
template <typename T>
__simd_callee__ inline void TanhFormOfRegister(__ubuf__ T* y, __ubuf__ T* x, uint32_t& remaining) {
  namespace Reg = AscendC::Reg;
  Reg::MaskReg mask = Reg::UpdateMask<T>(remaining);
  Reg::RegTensor<T> input;
  Reg::RegTensor<T> t;
  Reg::LoadAlign(input, x);
  Reg::Mul(t, input, input, mask);
  Reg::Mul(t, t, input, mask);
  Reg::Muls(t, t, T(kCubicWeight), mask);
  Reg::Add(t, input, t, mask);
  Reg::Muls(t, t, T(kExponentScale), mask);
  Reg::Exp(t, t, mask);
  Reg::Adds(t, t, T(1.0f), mask);
  Reg::Div(t, input, t, mask);
  Reg::StoreAlign(y, t, mask);
}

// Makes a formula of a vector function that takes (y, x, count).
template <typename T, auto kVectorFunction>
struct InRegisters {
  using Element = T;
  static constexpr uint32_t kTemporaries = 0;

  static __aicore__ void Apply(Tile<T> y, Tile<T> x, const Scratch&, int32_t count) {
    asc_vf_call<kVectorFunction>((__ubuf__ T*)y.GetPhyAddr(), (__ubuf__ T*)x.GetPhyAddr(),
                                 static_cast<uint32_t>(count));
  }
};

}  // namespace examples
