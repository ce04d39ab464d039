// The C API's register calls on the 950.
#pragma once

#include "ascsim/c_api/system.h"

#if ASCSIM_ARCH == 3510

using vector_bool = AscendC::Reg::MaskReg;

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
#define ASCSIM_ROW(T) using vector_##T = AscendC::Reg::RegTensor<T>;
ASCSIM_ROW(half) ASCSIM_ROW(float) ASCSIM_ROW(bfloat16_t) ASCSIM_ROW(int8_t) ASCSIM_ROW(uint8_t)
ASCSIM_ROW(int16_t) ASCSIM_ROW(uint16_t) ASCSIM_ROW(int32_t) ASCSIM_ROW(uint32_t)
ASCSIM_ROW(int64_t) ASCSIM_ROW(uint64_t)
#undef ASCSIM_ROW

#define ASCSIM_ROW(NAME) inline constexpr auto PAT_##NAME = AscendC::Reg::MaskPattern::NAME;
ASCSIM_ROW(ALL) ASCSIM_ROW(VL1) ASCSIM_ROW(VL2) ASCSIM_ROW(VL3) ASCSIM_ROW(VL4) ASCSIM_ROW(VL8)
ASCSIM_ROW(VL16) ASCSIM_ROW(VL32) ASCSIM_ROW(VL64) ASCSIM_ROW(VL128) ASCSIM_ROW(M3) ASCSIM_ROW(M4)
ASCSIM_ROW(H) ASCSIM_ROW(Q) ASCSIM_ROW(ALLF)
#undef ASCSIM_ROW

#define ASCSIM_ROW(bits)                                                                           \
  inline vector_bool asc_create_mask_b##bits(AscendC::Reg::MaskPattern pattern, ASCSIM_WHERE) {    \
    return ascsim::reg::MaskOfPattern({"asc_create_mask_b" #bits, where}, pattern, 2048 / bits);   \
  }                                                                                                \
  inline vector_bool asc_update_mask_b##bits(uint32_t& remaining, ASCSIM_WHERE) {                  \
    return ascsim::reg::MaskOfCount({"asc_update_mask_b" #bits, where}, remaining, 2048 / bits);   \
  }
ASCSIM_ROW(8) ASCSIM_ROW(16) ASCSIM_ROW(32)
#undef ASCSIM_ROW

namespace ascsim::reg {
template <class T>
using Of = AscendC::Reg::RegTensor<T>;

struct MemoryOrder {
  AscendC::Reg::MemType first;
  AscendC::Reg::MemType second;
};
}  // namespace ascsim::reg

#define ASCSIM_ROW(NAME, FIRST, SECOND)                                   \
  inline constexpr ascsim::reg::MemoryOrder NAME{AscendC::Reg::MemType::FIRST, \
                                                 AscendC::Reg::MemType::SECOND};
ASCSIM_ROW(VV_ALL, VEC_ALL, VEC_ALL) ASCSIM_ROW(VST_VLD, VEC_STORE, VEC_LOAD)
ASCSIM_ROW(VLD_VST, VEC_LOAD, VEC_STORE) ASCSIM_ROW(VST_VST, VEC_STORE, VEC_STORE)
ASCSIM_ROW(VS_ALL, VEC_ALL, SCALAR_ALL) ASCSIM_ROW(VST_LD, VEC_STORE, SCALAR_LOAD)
ASCSIM_ROW(VLD_ST, VEC_LOAD, SCALAR_STORE) ASCSIM_ROW(VST_ST, VEC_STORE, SCALAR_STORE)
ASCSIM_ROW(SV_ALL, SCALAR_ALL, VEC_ALL) ASCSIM_ROW(ST_VLD, SCALAR_STORE, VEC_LOAD)
ASCSIM_ROW(LD_VST, SCALAR_LOAD, VEC_STORE) ASCSIM_ROW(ST_VST, SCALAR_STORE, VEC_STORE)
#undef ASCSIM_ROW

inline void asc_mem_bar(ascsim::reg::MemoryOrder order, ASCSIM_WHERE) {
  ascsim::reg::OrderMemory({"asc_mem_bar", where}, order.first, order.second);
}

// A call that is Reg's under another name. `parameters` is in brackets, and `...` is the arguments.
#define ASCSIM_RENAMED(Name, Call, parameters, ...)        \
  template <class T>                                       \
  void Name(ASCSIM_UNBRACKETED parameters, ASCSIM_WHERE) { \
    using namespace AscendC;                               \
    Reg::ASCSIM_UNBRACKETED Call(__VA_ARGS__, where);      \
  }
#define ASCSIM_REGISTER ascsim::reg::Of<T>

#define ASCSIM_ROW(Name, ...)                                                                      \
  ASCSIM_RENAMED(Name, (__VA_ARGS__), (ASCSIM_REGISTER& dst, ASCSIM_REGISTER src, vector_bool mask), \
                 dst, src, mask)
ASCSIM_ROW(asc_abs, Abs) ASCSIM_ROW(asc_neg, Neg) ASCSIM_ROW(asc_relu, Relu) ASCSIM_ROW(asc_not, Not)
ASCSIM_ROW(asc_exp, Exp) ASCSIM_ROW(asc_ln, Ln) ASCSIM_ROW(asc_sqrt, Sqrt)
ASCSIM_ROW(asc_duplicate, Duplicate) ASCSIM_ROW(asc_squeeze, Squeeze)
ASCSIM_ROW(asc_pair_reduce_sum, PairReduceElem)
#define ASCSIM_REDUCTIONS(kind, KIND)                                 \
  ASCSIM_ROW(asc_reduce_##kind, Reduce<ReduceType::KIND>)             \
  ASCSIM_ROW(asc_reduce_##kind##_datablock, ReduceDataBlock<ReduceType::KIND>)
ASCSIM_REDUCTIONS(sum, SUM) ASCSIM_REDUCTIONS(max, MAX) ASCSIM_REDUCTIONS(min, MIN)
#undef ASCSIM_REDUCTIONS
#undef ASCSIM_ROW

#define ASCSIM_ROW(Name, Call)                                                                     \
  ASCSIM_RENAMED(Name, (Call),                                                                     \
                 (ASCSIM_REGISTER& dst, ASCSIM_REGISTER src0, ASCSIM_REGISTER src1, vector_bool mask), \
                 dst, src0, src1, mask)
ASCSIM_ROW(asc_add, Add) ASCSIM_ROW(asc_sub, Sub) ASCSIM_ROW(asc_mul, Mul) ASCSIM_ROW(asc_div, Div)
ASCSIM_ROW(asc_max, Max) ASCSIM_ROW(asc_min, Min) ASCSIM_ROW(asc_and, And) ASCSIM_ROW(asc_or, Or)
ASCSIM_ROW(asc_xor, Xor) ASCSIM_ROW(asc_prelu, Prelu) ASCSIM_ROW(asc_madd, MulDstAdd)
ASCSIM_ROW(asc_select, Select) ASCSIM_ROW(asc_abs_sub, AbsSub)
#undef ASCSIM_ROW

#define ASCSIM_ROW(Name, Call, Scalar)                                                             \
  ASCSIM_RENAMED(Name, (Call),                                                                     \
                 (ASCSIM_REGISTER& dst, ASCSIM_REGISTER src, ascsim::Exactly<Scalar> scalar,       \
                  vector_bool mask), dst, src, scalar, mask)
ASCSIM_ROW(asc_add_scalar, Adds, T) ASCSIM_ROW(asc_mul_scalar, Muls, T) ASCSIM_ROW(asc_axpy, Axpy, T)
ASCSIM_ROW(asc_max_scalar, Maxs, T) ASCSIM_ROW(asc_min_scalar, Mins, T)
ASCSIM_ROW(asc_leakyrelu, LeakyRelu, T) ASCSIM_ROW(asc_shiftleft_scalar, ShiftLefts, int16_t)
ASCSIM_ROW(asc_shiftright_scalar, ShiftRights, int16_t)
#undef ASCSIM_ROW

#define ASCSIM_ROW(mode, MODE)                                                                     \
  ASCSIM_RENAMED(asc_##mode, (Compare<T, CMPMODE::MODE>),                                          \
                 (vector_bool& dst, ASCSIM_REGISTER src0, ASCSIM_REGISTER src1, vector_bool mask), \
                 dst, src0, src1, mask)                                                            \
  ASCSIM_RENAMED(asc_##mode##_scalar, (Compares<T, CMPMODE::MODE>),                                \
                 (vector_bool& dst, ASCSIM_REGISTER src, ascsim::Exactly<T> scalar,                \
                  vector_bool mask), dst, src, scalar, mask)
ASCSIM_COMPARISONS(ASCSIM_ROW)
#undef ASCSIM_ROW

#define ASCSIM_ROW(Name, Call)                                                                     \
  inline void Name(vector_bool& dst, vector_bool src0, vector_bool src1, vector_bool mask,         \
                   ASCSIM_WHERE) {                                                                 \
    AscendC::Reg::Call(dst, src0, src1, mask, where);                                              \
  }
ASCSIM_ROW(asc_and, And) ASCSIM_ROW(asc_or, Or) ASCSIM_ROW(asc_xor, Xor) ASCSIM_ROW(asc_select, Select)
#undef ASCSIM_ROW
inline void asc_not(vector_bool& dst, vector_bool src, vector_bool mask, ASCSIM_WHERE) {
  AscendC::Reg::Not(dst, src, mask, where);
}

#define ASCSIM_ROW(Name, Call)                                                                     \
  ASCSIM_RENAMED(Name, (Call), (vector_bool& carry, ASCSIM_REGISTER& dst, ASCSIM_REGISTER src0,    \
                                ASCSIM_REGISTER src1, vector_bool mask),                           \
                 carry, dst, src0, src1, mask)
ASCSIM_ROW(asc_add, Add) ASCSIM_ROW(asc_sub, Sub)
#undef ASCSIM_ROW

#define ASCSIM_ROW(Name, Call)                                                                     \
  ASCSIM_RENAMED(Name, (Call), (ASCSIM_REGISTER& dst0, ASCSIM_REGISTER& dst1, ASCSIM_REGISTER src0, \
                                ASCSIM_REGISTER src1), dst0, dst1, src0, src1)
ASCSIM_ROW(asc_intlv, Interleave) ASCSIM_ROW(asc_deintlv, DeInterleave)
#undef ASCSIM_ROW

ASCSIM_RENAMED(asc_duplicate_scalar, (Duplicate), (ASCSIM_REGISTER& dst, ascsim::Exactly<T> value),
               dst, value)
ASCSIM_RENAMED(asc_duplicate_scalar, (Duplicate),
               (ASCSIM_REGISTER& dst, ascsim::Exactly<T> value, vector_bool mask), dst, value, mask)
ASCSIM_RENAMED(asc_arange, (Arange), (ASCSIM_REGISTER& dst, ascsim::Exactly<T> first), dst, first)

ASCSIM_RENAMED(asc_load, (Load), (ASCSIM_REGISTER& dst, __ubuf__ T* src), dst, src)
ASCSIM_RENAMED(asc_store, (Store), (__ubuf__ T* dst, ASCSIM_REGISTER src), dst, src)
ASCSIM_RENAMED(asc_store, (Store), (__ubuf__ T* dst, ASCSIM_REGISTER src, uint32_t count), dst, src,
               count)

// An offset counts elements, and a stride blocks.
ASCSIM_RENAMED(asc_loadalign, (LoadAlign), (ASCSIM_REGISTER& dst, __ubuf__ T* src), dst, src)
ASCSIM_RENAMED(asc_loadalign, (LoadAlign), (ASCSIM_REGISTER& dst, __ubuf__ T* src, int32_t offset),
               dst, src + offset)
ASCSIM_RENAMED(asc_loadalign, (LoadAlign<T, Reg::DataCopyMode::DATA_BLOCK_COPY>),
               (ASCSIM_REGISTER& dst, __ubuf__ T* src, uint16_t stride, uint16_t first_block,
                vector_bool mask), dst, src + first_block * (32 / sizeof(T)), stride, mask)
ASCSIM_RENAMED(asc_loadalign, (LoadAlign), (vector_bool& dst, __ubuf__ T* src), dst, src)
ASCSIM_RENAMED(asc_storealign, (StoreAlign), (__ubuf__ T* dst, ASCSIM_REGISTER src, vector_bool mask),
               dst, src, mask)
ASCSIM_RENAMED(asc_storealign, (StoreAlign),
               (__ubuf__ T* dst, ASCSIM_REGISTER src, int32_t offset, vector_bool mask),
               dst + offset, src, mask)
ASCSIM_RENAMED(asc_storealign, (StoreAlign<T, Reg::DataCopyMode::DATA_BLOCK_COPY>),
               (__ubuf__ T* dst, ASCSIM_REGISTER src, uint16_t stride, uint16_t first_block,
                vector_bool mask), dst + first_block * (32 / sizeof(T)), src, stride, mask)
ASCSIM_RENAMED(asc_storealign, (StoreAlign), (__ubuf__ T* dst, vector_bool src), dst, src)
// clang-format on

#undef ASCSIM_REGISTER
#undef ASCSIM_RENAMED

#endif
