// The 910B's vector instructions on pointers. Each has two names, the compiler's intrinsic and the
// C API's, so a table lists both and each header makes its own column. All obey the mask register.
#pragma once

#include <type_traits>

#include "ascsim/membase/elementwise.h"
#include "ascsim/membase/reduce.h"
#include "ascsim/membase/select.h"
#include "ascsim/pointers/operands.h"

// clang-format cannot tell that each row ends a declaration.
// clang-format off
#define ASCSIM_UNARY_INSTRUCTIONS(ROW)                                                     \
  ROW(vabs, asc_abs, kAbs) ROW(vexp, asc_exp, kExp) ROW(vln, asc_log, kLn)                 \
  ROW(vnot, asc_not, kNot) ROW(vrec, asc_rcp, kReciprocal) ROW(vrelu, asc_relu, kRelu)     \
  ROW(vrsqrt, asc_rsqrt, kRsqrt) ROW(vsqrt, asc_sqrt, kSqrt)

#define ASCSIM_BINARY_INSTRUCTIONS(ROW)                                                    \
  ROW(vadd, asc_add, kAdd) ROW(vsub, asc_sub, kSub) ROW(vmul, asc_mul, kMul)               \
  ROW(vdiv, asc_div, kDiv) ROW(vmax, asc_max, kMax) ROW(vmin, asc_min, kMin)               \
  ROW(vand, asc_and, kAnd) ROW(vor, asc_or, kOr) ROW(vmla, asc_fma, kMulAddDst)            \
  ROW(vaddrelu, asc_add_relu, kAddRelu) ROW(vsubrelu, asc_sub_relu, kSubRelu)              \
  ROW(vmadd, asc_mul_add, kFusedMulAdd) ROW(vmaddrelu, asc_mul_add_relu, kFusedMulAddRelu)

#define ASCSIM_SCALAR_INSTRUCTIONS(ROW)                                                    \
  ROW(vadds, asc_add_scalar, kAdd) ROW(vmuls, asc_mul_scalar, kMul)                        \
  ROW(vmaxs, asc_max_scalar, kMax) ROW(vmins, asc_min_scalar, kMin)                        \
  ROW(vlrelu, asc_leakyrelu, kLeakyRelu) ROW(vaxpy, asc_axpy, kMulAddDst)                  \
  ROW(vshl, asc_shiftleft, kShiftLeft)

#define ASCSIM_COMPARISONS(ROW) \
  ROW(eq, EQ) ROW(ne, NE) ROW(lt, LT) ROW(le, LE) ROW(gt, GT) ROW(ge, GE)

// Those that reduce blocks or pairs.
#define ASCSIM_PART_REDUCTIONS(ROW)                                                        \
  ROW(vcgadd, asc_datablock_reduce_sum, SUM, kBlock)                                       \
  ROW(vcgmax, asc_datablock_reduce_max, MAX, kBlock)                                       \
  ROW(vcgmin, asc_datablock_reduce_min, MIN, kBlock)                                       \
  ROW(vcpadd, asc_pair_reduce_sum, SUM, kPair)

#define ASCSIM_IN_EACH_ROUNDING(ROW, intrinsic, name, From, To)                            \
  ROW(intrinsic##r, name##_rn, From, To, RINT) ROW(intrinsic##a, name##_rna, From, To, ROUND) \
  ROW(intrinsic##f, name##_rd, From, To, FLOOR) ROW(intrinsic##c, name##_ru, From, To, CEIL)  \
  ROW(intrinsic##z, name##_rz, From, To, TRUNC)

#define ASCSIM_CONVERSIONS(ROW)                                                            \
  ROW(vconv_f162f32, asc_half2float, half, float, NONE)                                    \
  ROW(vconv_bf162f32, asc_bfloat162float, bfloat16_t, float, NONE)                         \
  ROW(vconv_f322f16, asc_float2half, float, half, NONE)                                    \
  ROW(vconv_f322f16o, asc_float2half_ro, float, half, ODD)                                 \
  ROW(vconv_f162s8, asc_half2int8, half, int8_t, NONE)                                     \
  ROW(vconv_f162u8, asc_half2uint8, half, uint8_t, NONE)                                   \
  ROW(vconv_s82f16, asc_int82half, int8_t, half, NONE)                                     \
  ROW(vconv_u82f16, asc_uint82half, uint8_t, half, NONE)                                   \
  ROW(vconv_s162f16, asc_int162half, int16_t, half, NONE)                                  \
  ROW(vconv_s162f32, asc_int162float, int16_t, float, NONE)                                \
  ROW(vconv_s322f32, asc_int322float, int32_t, float, NONE)                                \
  ROW(vconv_s322s16, asc_int322int16, int32_t, int16_t, NONE)                              \
  ROW(vconv_s322s64, asc_int322int64, int32_t, int64_t, NONE)                              \
  ROW(vconv_s642s32, asc_int642int32, int64_t, int32_t, NONE)                              \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f322f16, asc_float2half, float, half)                 \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f322bf16, asc_float2bfloat16, float, bfloat16_t)      \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f322f32, asc_float2float, float, float)               \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f322s16, asc_float2int16, float, int16_t)             \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f322s32, asc_float2int32, float, int32_t)             \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f322s64, asc_float2int64, float, int64_t)             \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f162s8, asc_half2int8, half, int8_t)                  \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f162u8, asc_half2uint8, half, uint8_t)                \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f162s16, asc_half2int16, half, int16_t)               \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_f162s32, asc_half2int32, half, int32_t)               \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_bf162s32, asc_bfloat162int32, bfloat16_t, int32_t)    \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_s162f16, asc_int162half, int16_t, half)               \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_s322f32, asc_int322float, int32_t, float)             \
  ASCSIM_IN_EACH_ROUNDING(ROW, vconv_s642f32, asc_int642float, int64_t, float)
// clang-format on

// The strides of blocks and of repeats, as parameters and then as operands.
#define ASCSIM_TWO_STRIDES \
  uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat
#define ASCSIM_THREE_STRIDES                                                     \
  uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat, \
      uint8_t src0_repeat, uint8_t src1_repeat
#define ASCSIM_STRIDED(name) ascsim::OperandAt(call, name, name##_block, name##_repeat)

#define ASCSIM_UNARY_INSTRUCTION(Name, operation)                                                  \
  template <class T>                                                                               \
  void Name(__ubuf__ T* dst, __ubuf__ T* src, uint8_t repeats, ASCSIM_TWO_STRIDES, ASCSIM_WHERE) { \
    const ascsim::Call call{#Name, where};                                                         \
    ascsim::Elementwise(call, ascsim::Operation::operation, ascsim::UnderMask(repeats),            \
                        ASCSIM_STRIDED(dst), ASCSIM_STRIDED(src));                                 \
  }

#define ASCSIM_BINARY_INSTRUCTION(Name, operation)                                        \
  template <class T, class U>                                                             \
  void Name(__ubuf__ T* dst, __ubuf__ U* src0, __ubuf__ U* src1, uint8_t repeats,         \
            ASCSIM_THREE_STRIDES, ASCSIM_WHERE) {                                         \
    const ascsim::Call call{#Name, where};                                                \
    ascsim::Elementwise(call, ascsim::Operation::operation, ascsim::UnderMask(repeats),   \
                        ASCSIM_STRIDED(dst), ASCSIM_STRIDED(src0), ASCSIM_STRIDED(src1)); \
  }

#define ASCSIM_SCALAR_INSTRUCTION(Name, operation)                                                \
  template <class T, class U>                                                                     \
  void Name(__ubuf__ T* dst, __ubuf__ U* src, ascsim::Exactly<U> scalar, uint8_t repeats,         \
            ASCSIM_TWO_STRIDES, ASCSIM_WHERE) {                                                   \
    const ascsim::Call call{#Name, where};                                                        \
    ascsim::Elementwise(call, ascsim::Operation::operation, ascsim::UnderMask(repeats),           \
                        ASCSIM_STRIDED(dst), ASCSIM_STRIDED(src), ascsim::ScalarOperand(scalar)); \
  }

#define ASCSIM_CONVERSION(Name, From, To, ROUNDING)                                                \
  template <class T, class U>                                                                      \
  void Name(__ubuf__ T* dst, __ubuf__ U* src, uint8_t repeats, ASCSIM_TWO_STRIDES, ASCSIM_WHERE) { \
    ascsim::ConvertAt<To, From>({#Name, where}, AscendC::RoundMode::CAST_##ROUNDING,               \
                                ascsim::UnderMask(repeats), dst, src,                              \
                                {dst_block, src_block, dst_repeat, src_repeat});                   \
  }

// The result goes to bits in the Unified Buffer, or with no dst to the compare register.
#define ASCSIM_COMPARISON(ToBits, ToRegister, WithScalar, MODE)                                 \
  template <class T, class U>                                                                   \
  void ToBits(__ubuf__ U* dst, __ubuf__ T* src0, __ubuf__ T* src1, uint8_t repeats,             \
              ASCSIM_THREE_STRIDES, ASCSIM_WHERE) {                                             \
    const ascsim::Call call{#ToBits, where};                                                    \
    const ascsim::Operand bits = ASCSIM_STRIDED(dst);                                           \
    ascsim::CompareLanes(call, AscendC::CMPMODE::MODE, ascsim::UnderMask(repeats), &bits.view,  \
                         ASCSIM_STRIDED(src0), ASCSIM_STRIDED(src1));                           \
  }                                                                                             \
  template <class T>                                                                            \
  void ToRegister(__ubuf__ T* src0, __ubuf__ T* src1, uint8_t repeats, uint8_t /*dst_block*/,   \
                  uint8_t src0_block, uint8_t src1_block, uint8_t /*dst_repeat*/,               \
                  uint8_t src0_repeat, uint8_t src1_repeat, ASCSIM_WHERE) {                     \
    const ascsim::Call call{#ToRegister, where};                                                \
    ascsim::CompareLanes(call, AscendC::CMPMODE::MODE, ascsim::UnderMask(repeats), nullptr,     \
                         ASCSIM_STRIDED(src0), ASCSIM_STRIDED(src1));                           \
  }                                                                                             \
  template <class T, class U>                                                                   \
  void WithScalar(__ubuf__ U* dst, __ubuf__ T* src, ascsim::Exactly<T> scalar, uint8_t repeats, \
                  ASCSIM_TWO_STRIDES, ASCSIM_WHERE) {                                           \
    const ascsim::Call call{#WithScalar, where};                                                \
    const ascsim::Operand bits = ASCSIM_STRIDED(dst);                                           \
    ascsim::CompareLanes(call, AscendC::CMPMODE::MODE, ascsim::UnderMask(repeats), &bits.view,  \
                         ASCSIM_STRIDED(src), ascsim::ScalarOperand(scalar));                   \
  }

// `...` is any further parameter, with a comma after it.
#define ASCSIM_REDUCTION(Name, KIND, group, order, ...)                                           \
  template <class T>                                                                              \
  void Name(__ubuf__ T* dst, __ubuf__ T* src, uint8_t repeats, uint16_t dst_repeat,               \
            uint16_t src_block, uint16_t src_repeat, __VA_ARGS__ ASCSIM_WHERE) {                  \
    const ascsim::Call call{#Name, where};                                                        \
    ascsim::ReduceGroups(call, AscendC::ReduceType::KIND, ascsim::ReduceGroup::group, order,      \
                         ascsim::UnderMask(repeats), ascsim::OperandAt(call, dst, 1, dst_repeat), \
                         ASCSIM_STRIDED(src));                                                    \
  }

#define ASCSIM_BROADCAST_INSTRUCTION(Name)                                                   \
  template <class T>                                                                         \
  void Name(__ubuf__ T* dst, __ubuf__ T* src, uint16_t dst_block, uint16_t dst_repeat,       \
            uint8_t repeats, ASCSIM_WHERE) {                                                 \
    const ascsim::Call call{#Name, where};                                                   \
    ascsim::FillBlocks(call, repeats, ASCSIM_STRIDED(dst), ascsim::ViewOfPointer(call, src), \
                       nullptr);                                                             \
  }

// With pattern 0, src1 holds a bit for each element.
#define ASCSIM_GATHER_MASK_INSTRUCTION(Name)                                                       \
  template <class T, class U>                                                                      \
  void Name(__ubuf__ T* dst, __ubuf__ T* src0, __ubuf__ U* src1, uint16_t repeats,                 \
            uint8_t src0_block, uint8_t pattern, uint16_t src0_repeat, uint8_t src1_repeat,        \
            ASCSIM_WHERE) {                                                                        \
    const ascsim::Call call{#Name, where};                                                         \
    ascsim::GatherUnderMask(call, ascsim::OperandAt(call, dst), ascsim::ViewOfPointer(call, src0), \
                            src1, pattern, {src0_block, repeats, src0_repeat, src1_repeat});       \
  }

namespace ascsim {

struct TwoStrides {
  uint16_t dst_block = 1;
  uint16_t src_block = 1;
  uint16_t dst_repeat = 8;
  uint16_t src_repeat = 8;
};

template <class To, class From>
void ConvertAt(Call call, AscendC::RoundMode rounding, const Extent& extent, To* dst, From* src,
               TwoStrides strides) {
  CastElements(call, rounding, extent, OperandAt(call, dst, strides.dst_block, strides.dst_repeat),
               OperandAt(call, src, strides.src_block, strides.src_repeat));
}

// Copies of any length. The gap is in bytes in global memory, and in blocks in the Unified Buffer.
struct UnalignedBursts {
  uint16_t count;
  uint32_t bytes;
  uint32_t source_gap;
  uint32_t destination_gap;
};

inline void CopyInUnaligned(Call call, void* dst, const void* src, uint32_t element_bytes,
                            UnalignedBursts bursts, uint8_t left, uint8_t right) {
  CopyBytes(call, ViewOfPointer(call, dst), ViewOfGlobal(src),
            {element_bytes, bursts.count, bursts.bytes, bursts.source_gap,
             int64_t{32} * bursts.destination_gap, true},
            {false, left, right, 0});
}

inline void CopyOutUnaligned(Call call, void* dst, const void* src, uint32_t element_bytes,
                             UnalignedBursts bursts) {
  CopyBytes(call, ViewOfGlobal(dst), ViewOfPointer(call, src),
            {element_bytes, bursts.count, bursts.bytes, int64_t{32} * bursts.source_gap,
             bursts.destination_gap, true});
}

inline int64_t AccumulatedBits(Call call) {
  int64_t bits = 0;
  ReadReduced(call, sizeof bits, &bits, nullptr);
  return bits;
}

}  // namespace ascsim
