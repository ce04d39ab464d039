// Element types and elementwise operations as run-time values, so that the templates in the
// public headers can forward to compiled code.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ascsim/float16.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  UNKNOWN = 0xFF,
};

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class ReduceType : int8_t { NONE = -1, SUM, MAX, MIN };

}  // namespace AscendC

namespace ascsim {

enum class Type : uint8_t {
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kHalf,
  kBfloat16,
  kFloat,
  kOther,  // Can be copied, but not computed with.
};

template <class T>
constexpr Type TypeOf() {
  using U = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<U, float>) {
    return Type::kFloat;
  } else if constexpr (std::is_same_v<U, half>) {
    return Type::kHalf;
  } else if constexpr (std::is_same_v<U, bfloat16_t>) {
    return Type::kBfloat16;
  } else if constexpr (std::is_integral_v<U>) {
    constexpr int kWidthRank = sizeof(U) == 8 ? 3 : sizeof(U) / 2;
    return static_cast<Type>(2 * kWidthRank + (std::is_signed_v<U> ? 0 : 1));
  } else {
    return Type::kOther;
  }
}

// A scalar operand: the bytes of one element, at the start of a word.
template <class T>
uint64_t BitsOf(const T& value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T) < sizeof bits ? sizeof(T) : sizeof bits);
  return bits;
}

// `d` is the destination's old value; `a` and `b` are the sources.
enum class Operation : uint8_t {
  // Of a alone.
  kMove,
  kAbs,
  kNeg,
  kRelu,
  kNot,
  kExp,
  kLn,
  kSqrt,
  kRsqrt,
  kReciprocal,
  // Of a and b.
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,         // Arithmetic for signed types.
  kShiftRightRounded,  // Adds the last bit that is shifted out.
  kLeakyRelu,          // a > 0 ? a : a * b
  kAddRelu,
  kSubRelu,
  // Of d, a and b.
  kMulAddDst,        // a * b + d; also Axpy.
  kFusedMulAdd,      // d * a + b
  kFusedMulAddRelu,  // max(d * a + b, 0)
};

}  // namespace ascsim
