// The vendor's calls that share a name with a modelled one. Without these, a correct kernel would
// get the compiler's "no matching function", as though it were at fault. Calls with a name of their
// own are listed in vendor_names.txt instead.
#pragma once

#include <cstdint>

#include "ascsim/cube/l1.h"
#include "ascsim/membase/copy.h"
#include "ascsim/membase/reorder.h"

// Follows a template header. `...` is the call's parameters.
#define ASCSIM_GAP(Name, which, ...) \
  void Name(__VA_ARGS__, ASCSIM_WHERE) { ascsim::NotModelled({#Name which, where}); }
#define ASCSIM_TENSOR const LocalTensor<T>&
#define ASCSIM_OTHER const LocalTensor<U>&

#define ASCSIM_FUSED_GAP(Name)    \
  template <class T, class U = T> \
  ASCSIM_GAP(Name, " of tensors", ASCSIM_TENSOR, ASCSIM_OTHER, ASCSIM_OTHER, uint32_t)

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

ASCSIM_FUSED_GAP(AbsSub)
ASCSIM_FUSED_GAP(ExpSub)
ASCSIM_FUSED_GAP(FusedAbsSub)
ASCSIM_FUSED_GAP(FusedExpSub)

template <class T>
ASCSIM_GAP(Mull, " of tensors", ASCSIM_TENSOR, ASCSIM_TENSOR, ASCSIM_TENSOR, ASCSIM_TENSOR,
           uint32_t)
template <class = void, class = void, class T, class A, class B>
ASCSIM_GAP(MulsCast, " of a tensor", ASCSIM_TENSOR, const A&, const B&, uint32_t)
template <class = void, class = void, class T, class A, class B>
ASCSIM_GAP(FusedMulsCast, " of a tensor", ASCSIM_TENSOR, const A&, const B&, uint32_t)
template <class T>
ASCSIM_GAP(GetReduceRepeatMaxMinSpr, " without an index", T&)
template <class T>
ASCSIM_GAP(GetReduceMaxMinCount, " without an index", T&)
inline ASCSIM_GAP(SetDeqScale, " with an offset", float, int16_t, bool)
template <class T, class Params>
ASCSIM_GAP(DataCopyPad, " from ND to NZ", ASCSIM_TENSOR, ASCSIM_TENSOR, const Params&,
           const Nd2NzParams&)

}  // namespace AscendC
// clang-format on

#undef ASCSIM_FUSED_GAP
#undef ASCSIM_OTHER
#undef ASCSIM_TENSOR
#undef ASCSIM_GAP
