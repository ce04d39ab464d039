// The 910B's vector unit. Its instructions overlap, so each step ends with a barrier, and the
// kernel does not depend on the compiler's automatic synchronisation.
#pragma once

#include <cstdint>

#include "steps.h"
#include "tensors.h"

namespace ogive::ascend {

template <class T>
using Vector = LocalTensor<T>;

template <class T>
struct VectorUnit {
  static constexpr bool kFuses = false;  // It has multiply-adds, but they take six cycles.
  Vector<T> x, y, t, square, spare, sign_mask;
  int32_t count;
};

#define OGIVE_UNARY_STEP(Name)                                            \
  template <class T>                                                      \
  OGIVE_VECTOR void Name(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a) { \
    AscendC::Name(to, a, u.count);                                        \
    AscendC::PipeBarrier<PIPE_V>();                                       \
  }
#define OGIVE_BINARY_STEP(Name)                                                         \
  template <class T>                                                                    \
  OGIVE_VECTOR void Name(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a, Vector<T>& b) { \
    AscendC::Name(to, a, b, u.count);                                                   \
    AscendC::PipeBarrier<PIPE_V>();                                                     \
  }
#define OGIVE_CONSTANT_STEP(Name)                                                  \
  template <class T>                                                               \
  OGIVE_VECTOR void Name(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a, float k) { \
    AscendC::Name(to, a, static_cast<T>(k), u.count);                              \
    AscendC::PipeBarrier<PIPE_V>();                                                \
  }

OGIVE_UNARY_STEP(Abs)
OGIVE_UNARY_STEP(Relu)
OGIVE_UNARY_STEP(Exp)
OGIVE_BINARY_STEP(Add)
OGIVE_BINARY_STEP(Mul)
OGIVE_BINARY_STEP(Div)
OGIVE_BINARY_STEP(Min)
OGIVE_CONSTANT_STEP(Adds)
OGIVE_CONSTANT_STEP(Muls)
OGIVE_CONSTANT_STEP(Mins)
OGIVE_CONSTANT_STEP(Maxs)
OGIVE_CONSTANT_STEP(Axpy)  // to += k * a

// And and Or take 16-bit lanes only.
template <class T>
OGIVE_VECTOR Vector<uint16_t> BitsOf(Vector<T>& a) {
  return a.template ReinterpretCast<uint16_t>();
}

// `to` gets the sign of `a`, and ones in every other bit.
template <class T>
OGIVE_VECTOR void SaveSign(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a) {
  const int32_t lanes = u.count * static_cast<int32_t>(sizeof(T) / 2);
  AscendC::Or(BitsOf(to), BitsOf(a), BitsOf(u.sign_mask), lanes);
  AscendC::PipeBarrier<PIPE_V>();
}

// `saved` becomes the magnitude of `negative` with the sign that it holds.
template <class T>
OGIVE_VECTOR void RestoreSign(VectorUnit<T>& u, Vector<T>& saved, Vector<T>& negative) {
  const int32_t lanes = u.count * static_cast<int32_t>(sizeof(T) / 2);
  AscendC::And(BitsOf(saved), BitsOf(saved), BitsOf(negative), lanes);
  AscendC::PipeBarrier<PIPE_V>();
}

template <class To, class From>
OGIVE_VECTOR void Convert(const Vector<To>& to, const Vector<From>& from, uint32_t count) {
  using AscendC::RoundMode;
  AscendC::Cast(to, from, sizeof(To) == 4 ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, count);
  AscendC::PipeBarrier<PIPE_V>();
}

template <class T, class Stored>
OGIVE_VECTOR Vector<T>& Load(VectorUnit<T>& u, Vector<T>& to, Vector<Stored>& from) {
  if constexpr (sizeof(T) == sizeof(Stored)) {
    return from;
  } else {
    Convert(to, from, u.count);
    return to;
  }
}

// Where no cast is needed, the formula has already worked in the result's buffer.
template <class T, class Stored>
OGIVE_VECTOR void Store(VectorUnit<T>& u, Vector<Stored>& to, Vector<T>& from) {
  if constexpr (sizeof(T) != sizeof(Stored)) Convert(to, from, u.count);
}

template <class Op, class Buffer>
OGIVE_SCALAR Vector<typename Op::Computed> VectorIn() {
  return Vector<typename Op::Computed>(TPosition::VECCALC, Buffer::kAddress, Op::kCapacity);
}

template <class Op, class Tensor>
OGIVE_SCALAR void ComputeTile(Tensor& source, Tensor& second, Tensor& third, Tensor& result,
                              Tensor& second_result, int32_t count) {
  using Buffers = typename Op::Buffers;
  VectorUnit<typename Op::Computed> u;
  u.count = count;
  u.t = VectorIn<Op, typename Buffers::T>();
  u.square = VectorIn<Op, typename Buffers::Square>();
  u.spare = VectorIn<Op, typename Buffers::Spare>();
  u.sign_mask = VectorIn<Op, typename Buffers::SignMask>();
  if constexpr (Op::kIsWidened) {
    u.x = VectorIn<Op, typename Buffers::X>();
    u.y = VectorIn<Op, typename Buffers::Y>();
  } else {
    u.x = source;
    u.y = result;
    if constexpr (Op::kHasTwoResults) u.t = second_result;
  }
  ApplyOperator<Op>(u, source, second, third, result, second_result);
}

}  // namespace ogive::ascend
