// Elementwise vector calls. Each has a count form and a repeat form; the latter takes its mask as a
// number of lanes or as bits.
#pragma once

#include <cstdint>

#include "ascsim/membase/precision.h"
#include "ascsim/membase/repeat_params.h"

namespace ascsim {

void Elementwise(Call call, Operation operation, const Extent& extent, const Operand& dst,
                 const Operand& a, const Operand& b = {}, Precision precision = {});
void CopyRepeats(Call call, const Extent& extent, const Operand& dst, const Operand& src);
void CastElements(Call call, AscendC::RoundMode rounding, const Extent& extent, const Operand& dst,
                  const Operand& src);
// One of the two has int4b_t elements, two to a byte, and its strides count blocks of those bytes.
void CastNibbles(Call call, AscendC::RoundMode rounding, const Extent& extent, const Operand& dst,
                 const Operand& src);
template <class T, class U>
inline constexpr auto kCaster =
    std::is_same_v<T, AscendC::int4b_t> || std::is_same_v<U, AscendC::int4b_t> ? CastNibbles
                                                                               : CastElements;
void SetDequantizeScale(float scale);

}  // namespace ascsim

#define ASCSIM_UNARY_DST dst.operand(params.dstBlkStride, params.dstRepStride)
#define ASCSIM_UNARY_SRC src.operand(params.srcBlkStride, params.srcRepStride)

// `...` is the call's further template parameters, each after a comma; `precision` may use them.
#define ASCSIM_UNARY(Name, operation, precision, ...)                                            \
  template <class T __VA_ARGS__>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count, ASCSIM_WHERE) { \
    ascsim::Elementwise({#Name, where}, ascsim::Operation::operation, ascsim::Counted(count),    \
                        dst.operand(), src.operand(), {}, precision);                            \
  }                                                                                              \
  template <class T, bool kSetsMask = true __VA_ARGS__>                                          \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::Mask mask,             \
            uint8_t repeats, const UnaryRepeatParams& params, ASCSIM_WHERE) {                    \
    ascsim::Elementwise({#Name, where}, ascsim::Operation::operation,                            \
                        ascsim::Repeated(mask, repeats, kSetsMask), ASCSIM_UNARY_DST,            \
                        ASCSIM_UNARY_SRC, {}, precision);                                        \
  }

// Source is T, or U for a call whose sources may have another type than its destination.
#define ASCSIM_BINARY_FORMS(Name, operation, precision, Source, types, ...)                   \
  template <types __VA_ARGS__>                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                       \
            const LocalTensor<Source>& src1, int32_t count, ASCSIM_WHERE) {                   \
    ascsim::Elementwise({#Name, where}, ascsim::Operation::operation, ascsim::Counted(count), \
                        dst.operand(), src0.operand(), src1.operand(), precision);            \
  }                                                                                           \
  template <types, bool kSetsMask = true __VA_ARGS__>                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                       \
            const LocalTensor<Source>& src1, ascsim::Mask mask, uint8_t repeats,              \
            const BinaryRepeatParams& params, ASCSIM_WHERE) {                                 \
    ascsim::Elementwise({#Name, where}, ascsim::Operation::operation,                         \
                        ascsim::Repeated(mask, repeats, kSetsMask), ASCSIM_UNARY_DST,         \
                        src0.operand(params.src0BlkStride, params.src0RepStride),             \
                        src1.operand(params.src1BlkStride, params.src1RepStride), precision); \
  }
#define ASCSIM_TWO_TYPES class T, class U
#define ASCSIM_BINARY(Name, operation) ASCSIM_BINARY_FORMS(Name, operation, {}, T, class T, )
#define ASCSIM_MIXED_BINARY(Name, operation) \
  ASCSIM_BINARY_FORMS(Name, operation, {}, U, ASCSIM_TWO_TYPES, )

#define ASCSIM_WITH_SCALAR(Name, operation)                                                       \
  template <class = BinaryDefaultType, bool kSetsMask = true,                                     \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T, class A, class B>       \
  void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, int32_t count,               \
            ASCSIM_WHERE) {                                                                       \
    constexpr int kScalar = ascsim::ScalarIndex<A, B>(kConfig);                                   \
    ascsim::Elementwise({#Name, where}, ascsim::Operation::operation,                             \
                        ascsim::Counted(count, kSetsMask), dst.operand(),                         \
                        ascsim::TensorOrScalar<T>(src0, kScalar == 0),                            \
                        ascsim::TensorOrScalar<T>(src1, kScalar == 1));                           \
  }                                                                                               \
  template <class = BinaryDefaultType, bool kSetsMask = true,                                     \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T, class A, class B>       \
  void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, ascsim::Mask mask,           \
            uint8_t repeats, const UnaryRepeatParams& params, ASCSIM_WHERE) {                     \
    constexpr int kScalar = ascsim::ScalarIndex<A, B>(kConfig);                                   \
    ascsim::Elementwise(                                                                          \
        {#Name, where}, ascsim::Operation::operation, ascsim::Repeated(mask, repeats, kSetsMask), \
        ASCSIM_UNARY_DST,                                                                         \
        ascsim::TensorOrScalar<T>(src0, kScalar == 0, params.srcBlkStride, params.srcRepStride),  \
        ascsim::TensorOrScalar<T>(src1, kScalar == 1, params.srcBlkStride, params.srcRepStride)); \
  }

namespace AscendC {

ASCSIM_UNARY(Abs, kAbs, {}, )
ASCSIM_UNARY(Neg, kNeg, {}, )
ASCSIM_UNARY(Not, kNot, {}, )
ASCSIM_UNARY(Relu, kRelu, {}, )

#define ASCSIM_CONFIGURED(Name, NAME)                              \
  ASCSIM_UNARY(Name, k##Name, ascsim::PrecisionOf(kConfig.algo), , \
               const Name##Config& kConfig = DEFAULT_##NAME##_CONFIG)
ASCSIM_CONFIGURED(Exp, EXP)
ASCSIM_CONFIGURED(Ln, LN)
ASCSIM_CONFIGURED(Sqrt, SQRT)
ASCSIM_CONFIGURED(Rsqrt, RSQRT)
ASCSIM_CONFIGURED(Reciprocal, RECIPROCAL)
#undef ASCSIM_CONFIGURED

ASCSIM_BINARY(Add, kAdd)
ASCSIM_BINARY(Sub, kSub)
ASCSIM_BINARY(Mul, kMul)
ASCSIM_BINARY(Max, kMax)
ASCSIM_BINARY(Min, kMin)
ASCSIM_BINARY(And, kAnd)
ASCSIM_BINARY(Or, kOr)
ASCSIM_BINARY(Prelu, kLeakyRelu)
ASCSIM_BINARY(AddRelu, kAddRelu)
ASCSIM_BINARY(SubRelu, kSubRelu)
ASCSIM_BINARY(FusedMulAdd, kFusedMulAdd)
ASCSIM_BINARY(FusedMulAddRelu, kFusedMulAddRelu)
ASCSIM_BINARY(MulAddRelu, kFusedMulAddRelu)
ASCSIM_MIXED_BINARY(MulAddDst, kMulAddDst)
ASCSIM_MIXED_BINARY(AddReluCast, kAddRelu)
ASCSIM_MIXED_BINARY(SubReluCast, kSubRelu)
ASCSIM_MIXED_BINARY(MulCast, kMul)
ASCSIM_BINARY_FORMS(Div, kDiv, ascsim::PrecisionOf(kConfig.algo), T, class T, ,
                    const DivConfig& kConfig = DEFAULT_DIV_CONFIG)

ASCSIM_WITH_SCALAR(Adds, kAdd)
ASCSIM_WITH_SCALAR(Subs, kSub)
ASCSIM_WITH_SCALAR(Muls, kMul)
ASCSIM_WITH_SCALAR(Divs, kDiv)
ASCSIM_WITH_SCALAR(Maxs, kMax)
ASCSIM_WITH_SCALAR(Mins, kMin)
ASCSIM_WITH_SCALAR(Ands, kAnd)
ASCSIM_WITH_SCALAR(Ors, kOr)
ASCSIM_WITH_SCALAR(LeakyRelu, kLeakyRelu)

// The distance is a scalar or, on dav-3510, a tensor of signed integers.
#define ASCSIM_SHIFT(Name)                                                                         \
  template <class T, bool kSetsMask = true>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::Exactly<T> distance,     \
            int32_t count, ASCSIM_WHERE) {                                                         \
    ascsim::Elementwise({#Name, where}, ascsim::Operation::k##Name,                                \
                        ascsim::Counted(count, kSetsMask), dst.operand(), src.operand(),           \
                        ascsim::ScalarOperand(distance));                                          \
  }                                                                                                \
  template <class T, class U>                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& distances, \
            int32_t count, ASCSIM_WHERE) {                                                         \
    static_assert(sizeof(T) == sizeof(U), "the distances must be as wide as the elements");        \
    ascsim::Elementwise({#Name, where}, ascsim::Operation::k##Name, ascsim::Counted(count),        \
                        dst.operand(), src.operand(), distances.operand());                        \
  }                                                                                                \
  template <class T, bool kSetsMask = true>                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::Exactly<T> distance,     \
            ascsim::Mask mask, uint8_t repeats, const UnaryRepeatParams& params,                   \
            bool rounds = false, ASCSIM_WHERE) {                                                   \
    const bool applies = rounds && std::is_signed_v<T>;                                            \
    ascsim::Elementwise(                                                                           \
        {#Name, where},                                                                            \
        applies ? ascsim::Operation::kShiftRightRounded : ascsim::Operation::k##Name,              \
        ascsim::Repeated(mask, repeats, kSetsMask), ASCSIM_UNARY_DST, ASCSIM_UNARY_SRC,            \
        ascsim::ScalarOperand(distance));                                                          \
  }
ASCSIM_SHIFT(ShiftLeft)
ASCSIM_SHIFT(ShiftRight)
#undef ASCSIM_SHIFT

template <class T, class U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::Exactly<U> scalar,
          int32_t count, ASCSIM_WHERE) {
  ascsim::Elementwise({"Axpy", where}, ascsim::Operation::kMulAddDst, ascsim::Counted(count),
                      dst.operand(), src.operand(), ascsim::ScalarOperand(scalar));
}

template <class T, class U, bool kSetsMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::Exactly<U> scalar,
          ascsim::Mask mask, uint8_t repeats, const UnaryRepeatParams& params, ASCSIM_WHERE) {
  ascsim::Elementwise({"Axpy", where}, ascsim::Operation::kMulAddDst,
                      ascsim::Repeated(mask, repeats, kSetsMask), ASCSIM_UNARY_DST,
                      ASCSIM_UNARY_SRC, ascsim::ScalarOperand(scalar));
}

// The value is a scalar or, on dav-3510, a tensor's first element.
template <class T, class Value>
void Duplicate(const LocalTensor<T>& dst, const Value& value, int32_t count, ASCSIM_WHERE) {
  ascsim::Elementwise({"Duplicate", where}, ascsim::Operation::kMove, ascsim::Counted(count),
                      dst.operand(), ascsim::TensorOrScalar<T>(value, true));
}

template <class T, bool kSetsMask = true>
void Duplicate(const LocalTensor<T>& dst, ascsim::Exactly<T> value, ascsim::Mask mask,
               uint8_t repeats, uint16_t block_stride, uint8_t repeat_stride, ASCSIM_WHERE) {
  ascsim::Elementwise({"Duplicate", where}, ascsim::Operation::kMove,
                      ascsim::Repeated(mask, repeats, kSetsMask),
                      dst.operand(block_stride, repeat_stride), ascsim::ScalarOperand(value));
}

template <class T, bool kSetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_WHERE) {
  ascsim::Elementwise({"Copy", where}, ascsim::Operation::kMove, ascsim::Counted(count, kSetsMask),
                      dst.operand(), src.operand());
}

template <class T, bool kSetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::Mask mask, uint8_t repeats,
          const CopyRepeatParams& params, ASCSIM_WHERE) {
  ascsim::CopyRepeats({"Copy", where}, ascsim::Repeated(mask, repeats, kSetsMask),
                      dst.operand(params.dstStride, params.dstRepeatSize),
                      src.operand(params.srcStride, params.srcRepeatSize));
}

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode rounding, uint32_t count,
          ASCSIM_WHERE) {
  ascsim::kCaster<T, U>({"Cast", where}, rounding, ascsim::Counted(count), dst.operand(),
                        src.operand());
}

template <class T, class U, bool kSetsMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode rounding,
          ascsim::Mask mask, uint8_t repeats, const UnaryRepeatParams& params, ASCSIM_WHERE) {
  ascsim::kCaster<T, U>({"Cast", where}, rounding, ascsim::Repeated(mask, repeats, kSetsMask),
                        ASCSIM_UNARY_DST, ASCSIM_UNARY_SRC);
}

// The factor of a Cast from int32_t to half.
inline void SetDeqScale(half scale) { ascsim::SetDequantizeScale(scale); }

}  // namespace AscendC

#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_MIXED_BINARY
#undef ASCSIM_BINARY
#undef ASCSIM_TWO_TYPES
#undef ASCSIM_BINARY_FORMS
#undef ASCSIM_UNARY
#undef ASCSIM_UNARY_SRC
#undef ASCSIM_UNARY_DST
