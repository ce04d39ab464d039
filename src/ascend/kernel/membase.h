// The 910B's vector unit. Its instructions overlap, so each step ends with a barrier, and the
// kernel does not depend on the compiler's automatic synchronisation.
#pragma once

#include <cstdint>

#include "device.h"

namespace ogive::ascend {

template <class T>
using Vector = AscendC::LocalTensor<T>;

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

// Adds the terms from a^kPower down. Axpy multiplies and adds in one cycle, where the fused
// multiply-add takes six, so Horner's rule in a^2 spends three steps on two terms instead of four.
template <class Fit, int kPower, class T>
OGIVE_VECTOR void AddLowerTerms(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a) {
  constexpr float kCoefficient = Fit::kP[kPower];
  if constexpr (Fit::kDegree >= 4 && kPower % 2 == 1) {
    Axpy(u, to, a, kCoefficient);
  } else {
    if constexpr (kCoefficient != 0) Adds(u, to, to, kCoefficient);
    if constexpr (kPower > 0) Mul(u, to, to, Fit::kDegree >= 4 ? u.square : a);
  }
  if constexpr (kPower > 0) AddLowerTerms<Fit, kPower - 1>(u, to, a);
}

template <class Fit, class T>
OGIVE_VECTOR void Polynomial(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a) {
  constexpr float kLeading = Fit::kP[Fit::kDegree];
  if constexpr (Fit::kDegree >= 4) Mul(u, u.square, a, a);
  Muls(u, to, Fit::kDegree >= 4 && Fit::kDegree % 2 == 0 ? u.square : a, kLeading);
  AddLowerTerms<Fit, Fit::kDegree - 1>(u, to, a);
}

// Makes u.square the square of `a`, unless Polynomial has left it so.
template <class Fit, class T>
OGIVE_VECTOR void Square(VectorUnit<T>& u, Vector<T>& a) {
  if constexpr (Fit::kDegree < 4) Mul(u, u.square, a, a);
}

template <class To, class From>
OGIVE_VECTOR void Convert(const Vector<To>& to, const Vector<From>& from, uint32_t count) {
  using AscendC::RoundMode;
  AscendC::Cast(to, from, sizeof(To) == 4 ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, count);
  AscendC::PipeBarrier<PIPE_V>();
}

// Runs once, while the first tile is on its way in. No tile has more than `count` lanes.
template <class Op>
OGIVE_SCALAR void PrepareVectorUnit(uint32_t count) {
  using Device = OnDevice<Op>;
  if constexpr (Device::kNeeds.copies_sign) {
    constexpr uint32_t kAddress = Device::kBuffers.sign_mask;
    const auto lanes = static_cast<int32_t>(count);
    if constexpr (Device::kNeeds.in_half) {
      AscendC::Duplicate(Device::template At<int16_t>(kAddress), int16_t{0x7fff}, lanes);
    } else {
      AscendC::Duplicate(Device::template At<int32_t>(kAddress), int32_t{0x7fffffff}, lanes);
    }
    AscendC::PipeBarrier<PIPE_V>();
  }
}

template <class Op, class T>
OGIVE_SCALAR void Compute(Slot<T>& slot, uint32_t count) {
  using Device = OnDevice<Op>;
  using Computed = typename Device::Computed;
  constexpr Buffers kAt = Device::kBuffers;
  VectorUnit<Computed> u;
  u.count = static_cast<int32_t>(count);
  u.t = Device::template At<Computed>(kAt.t);
  u.square = Device::template At<Computed>(kAt.square);
  u.spare = Device::template At<Computed>(kAt.spare);
  u.sign_mask = Device::template At<Computed>(kAt.sign_mask);
  if constexpr (Device::kIsWidened) {
    u.x = Device::template At<Computed>(kAt.x);
    u.y = Device::template At<Computed>(kAt.y);
    Convert(u.x, slot.source, count);
    if constexpr (Op::kSecond == Second::kBias) {
      Convert(u.y, slot.second, count);
      Add(u, u.x, u.x, u.y);
    }
    Op::Formula::Apply(u);
    if constexpr (Op::kSecond == Second::kFactor) {
      Convert(u.x, slot.second, count);
      Mul(u, u.y, u.y, u.x);
    }
    Convert(slot.result, u.y, count);
  } else {
    u.x = slot.source;
    u.y = slot.result;
    if constexpr (Op::kSecond == Second::kBias) Add(u, u.x, u.x, slot.second);
    Op::Formula::Apply(u);
    if constexpr (Op::kSecond == Second::kFactor) Mul(u, u.y, u.y, slot.second);
  }
}

}  // namespace ogive::ascend
