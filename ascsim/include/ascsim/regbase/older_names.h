// The names that register calls had in earlier toolkits. Each forwards to today's.
#pragma once

#include <cstddef>

#include "ascsim/regbase/arithmetic.h"
#include "ascsim/regbase/lanes.h"
#include "ascsim/regbase/masks.h"
#include "ascsim/regbase/memory.h"

// One overload for each number of arguments, since the caller's line must come last. Each exists
// only where `New` accepts the arguments, so that one old name can stand for two new ones.
#define ASCSIM_FORWARD(Old, New, Parameters, ...)                                           \
  template <ASCSIM_UNWRAP Parameters, class A, class B>                                     \
  auto Old(A&& a, B&& b, ASCSIM_WHERE)->decltype(New __VA_ARGS__(a, b, where)) {            \
    New __VA_ARGS__(a, b, where);                                                           \
  }                                                                                         \
  template <ASCSIM_UNWRAP Parameters, class A, class B, class C>                            \
  auto Old(A&& a, B&& b, C&& c, ASCSIM_WHERE)->decltype(New __VA_ARGS__(a, b, c, where)) {  \
    New __VA_ARGS__(a, b, c, where);                                                        \
  }                                                                                         \
  template <ASCSIM_UNWRAP Parameters, class A, class B, class C, class D>                   \
  auto Old(A&& a, B&& b, C&& c, D&& d, ASCSIM_WHERE)                                        \
      ->decltype(New __VA_ARGS__(a, b, c, d, where)) {                                      \
    New __VA_ARGS__(a, b, c, d, where);                                                     \
  }                                                                                         \
  template <ASCSIM_UNWRAP Parameters, class A, class B, class C, class D, class E>          \
  auto Old(A&& a, B&& b, C&& c, D&& d, E&& e, ASCSIM_WHERE)                                 \
      ->decltype(New __VA_ARGS__(a, b, c, d, e, where)) {                                   \
    New __VA_ARGS__(a, b, c, d, e, where);                                                  \
  }                                                                                         \
  template <ASCSIM_UNWRAP Parameters, class A, class B, class C, class D, class E, class F> \
  auto Old(A&& a, B&& b, C&& c, D&& d, E&& e, F&& f, ASCSIM_WHERE)                          \
      ->decltype(New __VA_ARGS__(a, b, c, d, e, f, where)) {                                \
    New __VA_ARGS__(a, b, c, d, e, f, where);                                               \
  }
#define ASCSIM_UNWRAP(...) __VA_ARGS__

// Without template arguments; or with a type and any modes.
#define ASCSIM_RENAMED_PLAIN(Old, New) ASCSIM_FORWARD(Old, New, (std::nullptr_t = nullptr), )
#define ASCSIM_RENAMED(Old, New) \
  ASCSIM_RENAMED_PLAIN(Old, New) \
  ASCSIM_FORWARD(Old, New, (class T, auto... kModes), <T, kModes...>)
#define ASCSIM_RENAMED_REDUCTION(Old, New, type)                                 \
  ASCSIM_FORWARD(Old, New, (class T = DefaultType, class U = T, auto... kModes), \
                 <ReduceType::type, T, U, kModes...>)

namespace AscendC::Reg {

ASCSIM_RENAMED(DataCopy, LoadAlign)
ASCSIM_RENAMED(DataCopy, StoreAlign)
ASCSIM_RENAMED(DataCopyUnAlignPre, LoadUnAlignPre)
ASCSIM_RENAMED(DataCopyUnAlign, LoadUnAlign)
ASCSIM_RENAMED(DataCopyUnAlign, StoreUnAlign)
ASCSIM_RENAMED(DataCopyUnAlignPost, StoreUnAlignPost)
ASCSIM_RENAMED(DataCopyGather, Gather)
ASCSIM_RENAMED(DataCopyGatherB, GatherB)
ASCSIM_RENAMED(DataCopyScatter, Scatter)
ASCSIM_RENAMED(Copy, Move)
ASCSIM_RENAMED(CompareScalar, Compares)
ASCSIM_RENAMED(GatherMask, Squeeze)
ASCSIM_RENAMED(PrefixSum, Unsqueeze)
ASCSIM_RENAMED(Mula, MulAddDst)
ASCSIM_RENAMED(FusedMulDstAdd, MulDstAdd)
ASCSIM_RENAMED(FusedAbsSub, AbsSub)
ASCSIM_RENAMED(AddCarryOut, Add)
ASCSIM_RENAMED(SubCarryOut, Sub)
ASCSIM_RENAMED(AddCarryOuts, AddC)
ASCSIM_RENAMED(SubCarryOuts, SubC)
ASCSIM_RENAMED(MaskInterleave, Interleave)
ASCSIM_RENAMED(MaskDeInterleave, DeInterleave)
ASCSIM_RENAMED_PLAIN(MaskNot, Not)
ASCSIM_RENAMED_PLAIN(MaskAnd, And)
ASCSIM_RENAMED_PLAIN(MaskOr, Or)
ASCSIM_RENAMED_PLAIN(MaskXor, Xor)
ASCSIM_RENAMED_PLAIN(MaskSel, Select)
ASCSIM_RENAMED_PLAIN(MaskMov, Move)
ASCSIM_RENAMED_REDUCTION(ReduceSum, Reduce, SUM)
ASCSIM_RENAMED_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock, SUM)
ASCSIM_RENAMED_REDUCTION(ReduceMax, Reduce, MAX)
ASCSIM_RENAMED_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock, MAX)
ASCSIM_RENAMED_REDUCTION(ReduceMin, Reduce, MIN)
ASCSIM_RENAMED_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock, MIN)
ASCSIM_FORWARD(PairReduceSum, PairReduceElem, (class T = DefaultType), <PairReduce::SUM, T>)
ASCSIM_FORWARD(MaskPack, Pack, (HighLowPart kPart = HighLowPart::LOWEST), <kPart>)
ASCSIM_FORWARD(MaskUnPack, UnPack, (HighLowPart kPart = HighLowPart::LOWEST), <kPart>)
ASCSIM_FORWARD(DataCopyGather, Gather, (class To, class T, class Index = DefaultType),
               <To, T, Index>)
ASCSIM_FORWARD(DataCopyScatter, Scatter, (class T, class Index), <T, Index>)
ASCSIM_FORWARD(FusedExpSub, ExpSub,
               (class To = DefaultType, class From = DefaultType, auto... kModes),
               <To, From, kModes...>)
ASCSIM_RENAMED_PLAIN(FusedMulsCast, MulsCast)
ASCSIM_FORWARD(FusedMulsCast, MulsCast, (class To, class From, class Scalar, auto... kModes),
               <To, From, Scalar, kModes...>)

}  // namespace AscendC::Reg

#undef ASCSIM_RENAMED_REDUCTION
#undef ASCSIM_RENAMED
#undef ASCSIM_RENAMED_PLAIN
#undef ASCSIM_UNWRAP
#undef ASCSIM_FORWARD
