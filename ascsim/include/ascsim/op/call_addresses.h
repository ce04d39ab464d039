// Kernels pass calls such as Max as function pointers. Ours end in a parameter for the source line,
// so their types never fit. Each overload here fits any pointer, and no direct call can choose it,
// since only a pointer's type gives `Result`.
#pragma once

#include "ascsim/membase/elementwise.h"
#include "ascsim/membase/library.h"

#define ASCSIM_ADDRESSABLE(Name)                                   \
  template <class T, bool = true, class Result, class... Operands> \
  Result Name(const LocalTensor<T>& dst, Operands... operands) {   \
    Name(dst, operands...);                                        \
  }

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

ASCSIM_ADDRESSABLE(Abs) ASCSIM_ADDRESSABLE(Acos) ASCSIM_ADDRESSABLE(Add) ASCSIM_ADDRESSABLE(Adds)
ASCSIM_ADDRESSABLE(Asin) ASCSIM_ADDRESSABLE(Atan) ASCSIM_ADDRESSABLE(Cos) ASCSIM_ADDRESSABLE(Cosh)
ASCSIM_ADDRESSABLE(Div) ASCSIM_ADDRESSABLE(Erf) ASCSIM_ADDRESSABLE(Erfc) ASCSIM_ADDRESSABLE(Exp)
ASCSIM_ADDRESSABLE(Ln) ASCSIM_ADDRESSABLE(Log) ASCSIM_ADDRESSABLE(Log10) ASCSIM_ADDRESSABLE(Log2)
ASCSIM_ADDRESSABLE(Max) ASCSIM_ADDRESSABLE(Maxs) ASCSIM_ADDRESSABLE(Min) ASCSIM_ADDRESSABLE(Mins)
ASCSIM_ADDRESSABLE(Mul) ASCSIM_ADDRESSABLE(Muls) ASCSIM_ADDRESSABLE(Power)
ASCSIM_ADDRESSABLE(Reciprocal) ASCSIM_ADDRESSABLE(Relu) ASCSIM_ADDRESSABLE(Rsqrt)
ASCSIM_ADDRESSABLE(Sigmoid) ASCSIM_ADDRESSABLE(Sign) ASCSIM_ADDRESSABLE(Sin)
ASCSIM_ADDRESSABLE(Sinh) ASCSIM_ADDRESSABLE(Sqrt) ASCSIM_ADDRESSABLE(Sub) ASCSIM_ADDRESSABLE(Tan)
ASCSIM_ADDRESSABLE(Tanh)

}  // namespace AscendC
// clang-format on

#undef ASCSIM_ADDRESSABLE
