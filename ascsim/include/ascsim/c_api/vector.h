// The C API's vector calls on the 910B. Most have a form with strides and one with a count.
#pragma once

#include "ascsim/c_api/system.h"

#if ASCSIM_ARCH == 2201

// The form with a count, and its twin. `...` is the arguments' names, and `work` may use `call`
// and `extent`.
#define ASCSIM_COUNTED(head, Name, parameters, work, ...)                  \
  template <ASCSIM_UNBRACKETED head>                                       \
  void Name(ASCSIM_UNBRACKETED parameters, uint32_t count, ASCSIM_WHERE) { \
    const ascsim::Call call{#Name, where};                                 \
    const ascsim::Extent extent = ascsim::Counted(count);                  \
    ascsim::work;                                                          \
  }                                                                        \
  template <ASCSIM_UNBRACKETED head>                                       \
  ASCSIM_SYNCHRONOUS(Name, (ASCSIM_UNBRACKETED parameters, uint32_t count), __VA_ARGS__, count)
#define ASCSIM_DENSE(name) ascsim::OperandAt(call, name)

// clang-format cannot tell that each table ends a declaration.
// clang-format off
#define ASCSIM_ROW(intrinsic, Name, operation)                                                   \
  ASCSIM_UNARY_INSTRUCTION(Name, operation)                                                      \
  ASCSIM_COUNTED((class T), Name, (__ubuf__ T* dst, __ubuf__ T* src),                            \
                 Elementwise(call, ascsim::Operation::operation, extent, ASCSIM_DENSE(dst),      \
                             ASCSIM_DENSE(src)), dst, src)
ASCSIM_UNARY_INSTRUCTIONS(ASCSIM_ROW)
ASCSIM_ROW(, asc_copy, kMove)
#undef ASCSIM_ROW

#define ASCSIM_ROW(intrinsic, Name, operation)                                                   \
  ASCSIM_BINARY_INSTRUCTION(Name, operation)                                                     \
  ASCSIM_COUNTED((class T, class U), Name, (__ubuf__ T* dst, __ubuf__ U* src0, __ubuf__ U* src1), \
                 Elementwise(call, ascsim::Operation::operation, extent, ASCSIM_DENSE(dst),      \
                             ASCSIM_DENSE(src0), ASCSIM_DENSE(src1)), dst, src0, src1)
ASCSIM_BINARY_INSTRUCTIONS(ASCSIM_ROW)
#undef ASCSIM_ROW

#define ASCSIM_ROW(intrinsic, Name, operation)                                                   \
  ASCSIM_SCALAR_INSTRUCTION(Name, operation)                                                     \
  ASCSIM_COUNTED((class T, class U), Name,                                                       \
                 (__ubuf__ T* dst, __ubuf__ U* src, ascsim::Exactly<U> scalar),                  \
                 Elementwise(call, ascsim::Operation::operation, extent, ASCSIM_DENSE(dst),      \
                             ASCSIM_DENSE(src), ascsim::ScalarOperand(scalar)), dst, src, scalar)
ASCSIM_SCALAR_INSTRUCTIONS(ASCSIM_ROW)
ASCSIM_ROW(, asc_shiftright, kShiftRight)
ASCSIM_ROW(, asc_shiftright_round, kShiftRightRounded)
#undef ASCSIM_ROW

#define ASCSIM_ROW(intrinsic, Name, From, To, ROUNDING)                                          \
  ASCSIM_CONVERSION(Name, From, To, ROUNDING)                                                    \
  ASCSIM_COUNTED((class T, class U), Name, (__ubuf__ T* dst, __ubuf__ U* src),                   \
                 ConvertAt(call, AscendC::RoundMode::CAST_##ROUNDING, extent,                    \
                           static_cast<To*>(dst), static_cast<From*>(src), {}), dst, src)
ASCSIM_CONVERSIONS(ASCSIM_ROW)
#undef ASCSIM_ROW

#define ASCSIM_ROW(mode, MODE) ASCSIM_COMPARISON(asc_##mode, asc_##mode, asc_##mode##_scalar, MODE)
ASCSIM_COMPARISONS(ASCSIM_ROW)
#undef ASCSIM_ROW

#define ASCSIM_REDUCTIONS(Name, KIND, group, ORDER)                                              \
  ASCSIM_REDUCTION(Name, KIND, group, AscendC::ReduceOrder::ORDER_##ORDER, )                     \
  ASCSIM_COUNTED((class T), Name, (__ubuf__ T* dst, __ubuf__ T* src),                            \
                 ReduceGroups(call, AscendC::ReduceType::KIND, ascsim::ReduceGroup::group,       \
                              AscendC::ReduceOrder::ORDER_##ORDER, extent,                       \
                              ascsim::OperandAt(call, dst, 1, 1), ASCSIM_DENSE(src)), dst, src)
#define ASCSIM_ROW(intrinsic, Name, KIND, group) ASCSIM_REDUCTIONS(Name, KIND, group, ONLY_VALUE)
ASCSIM_PART_REDUCTIONS(ASCSIM_ROW)
ASCSIM_ROW(, asc_repeat_reduce_sum, SUM, kRepeat)
#undef ASCSIM_ROW
#define ASCSIM_ROW(order, ORDER)                                          \
  ASCSIM_REDUCTIONS(asc_repeat_reduce_max_##order, MAX, kRepeat, ORDER)   \
  ASCSIM_REDUCTIONS(asc_repeat_reduce_min_##order, MIN, kRepeat, ORDER)
ASCSIM_ROW(value_index, VALUE_INDEX) ASCSIM_ROW(index_value, INDEX_VALUE)
ASCSIM_ROW(only_value, ONLY_VALUE) ASCSIM_ROW(only_index, ONLY_INDEX)
#undef ASCSIM_ROW
#undef ASCSIM_REDUCTIONS

ASCSIM_BROADCAST_INSTRUCTION(asc_brcb)

ASCSIM_COUNTED((class T), asc_duplicate, (__ubuf__ T* dst, ascsim::Exactly<T> value),
               Elementwise(call, ascsim::Operation::kMove, extent, ASCSIM_DENSE(dst),
                           ascsim::ScalarOperand(value)), dst, value)
template <class T>
void asc_duplicate(__ubuf__ T* dst, ascsim::Exactly<T> value, uint8_t repeats, uint16_t dst_block,
                   uint16_t dst_repeat, ASCSIM_WHERE) {
  vector_dup(dst, value, repeats, dst_block, 1, dst_repeat, 0, where);
}

// The chip has no subtraction of a scalar.
template <class T>
void asc_sub_scalar(__ubuf__ T* dst, __ubuf__ T* src, ascsim::Exactly<T> scalar, uint8_t repeats,
                    ASCSIM_TWO_STRIDES, ASCSIM_WHERE) {
  asc_add_scalar(dst, src, T(0) - scalar, repeats, dst_block, src_block, dst_repeat, src_repeat,
                 where);
}
ASCSIM_COUNTED((class T), asc_sub_scalar,
               (__ubuf__ T* dst, __ubuf__ T* src, ascsim::Exactly<T> scalar),
               Elementwise(call, ascsim::Operation::kAdd, extent, ASCSIM_DENSE(dst),
                           ASCSIM_DENSE(src), ascsim::ScalarOperand<T>(T(0) - scalar)),
               dst, src, scalar)

// By the compare register.
ASCSIM_COUNTED((class T), asc_select, (__ubuf__ T* dst, __ubuf__ T* src0, __ubuf__ T* src1),
               SelectLanes(call, AscendC::SELMODE::VSEL_CMPMASK_SPR, extent, ASCSIM_DENSE(dst),
                           nullptr, ASCSIM_DENSE(src0), ASCSIM_DENSE(src1)), dst, src0, src1)
template <class T>
void asc_select(__ubuf__ T* dst, __ubuf__ T* src0, __ubuf__ T* src1, uint8_t repeats,
                ASCSIM_THREE_STRIDES, ASCSIM_WHERE) {
  vsel(dst, src0, src1, repeats, dst_block, src0_block, src1_block, dst_repeat, src0_repeat,
       src1_repeat, 0, where);
}

ASCSIM_COUNTED((class T), asc_gather,
               (__ubuf__ T* dst, __ubuf__ T* table, __ubuf__ uint32_t* offsets),
               MoveByOffsets(call, true, extent, ASCSIM_DENSE(dst), ASCSIM_DENSE(table).view,
                             ASCSIM_DENSE(offsets).view), dst, table, offsets)
template <class T>
void asc_gather(__ubuf__ T* dst, __ubuf__ T* table, __ubuf__ uint32_t* offsets, uint16_t dst_repeat,
                uint8_t repeats, ASCSIM_WHERE) {
  // clang-format on
  vgather(dst, offsets, reinterpret_cast<uintptr_t>(table), dst_repeat, repeats, where);
}

#undef ASCSIM_DENSE
#undef ASCSIM_COUNTED

inline void asc_set_mask_count(ASCSIM_WHERE) { set_mask_count(where); }
inline void asc_set_mask_norm(ASCSIM_WHERE) { set_mask_norm(where); }
inline void asc_set_vector_mask(uint64_t high, uint64_t low, ASCSIM_WHERE) {
  set_vector_mask(high, low, where);
}
inline void asc_set_cmp_mask(__ubuf__ void* src, ASCSIM_WHERE) { set_cmpmask(src, where); }
inline void asc_get_cmp_mask(__ubuf__ void* dst, ASCSIM_WHERE) { get_cmpmask(dst, where); }
inline int64_t asc_get_acc_val(ASCSIM_WHERE) { return get_acc_val(where); }

#endif
