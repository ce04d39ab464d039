// A formula is a few steps of a vector unit `u`, from u.x to u.y, and may spoil u.x. A step is one
// instruction over a tile on the 910B, and over a group of registers on the 950. The unit defines
// the steps: membase.h, regbase.h, or the one that lists them for an export.
//
// The two sources of a step must not share memory banks on the 910B, so every step pairs one of x
// and square with one of y, t, spare and the sign mask.
#pragma once

#include <cstdint>

#include "qualifiers.h"

namespace ogive::ascend {

// What a formula asks of the vector unit.
struct Needs {
  bool in_half;          // Computes in float16 rather than float32.
  uint32_t temporaries;  // How many it uses of t, square and spare, in that order.
  bool copies_sign;      // Calls SaveSign and RestoreSign.
  uint32_t steps;        // Instructions on the 910B (0 leaves only the copies),
  uint32_t cycles;       // and their cycles for 256 bytes. The host sizes tiles by these.
};

// to = to * a + Fit::kP[kPower], in a unit with kFuses. C++17 must know beforehand that it is a
// template.
template <class Fit, int kPower>
void MultiplyAdd() = delete;

// Horner's rule, from the term in a^kPower down. On the 910B, Axpy multiplies and adds in one cycle
// where the fused multiply-add takes six, so from degree 4 the rule runs in a^2, and spends three
// steps on two terms instead of four.
template <class Fit, int kPower, class Unit, class Vector>
OGIVE_VECTOR void AddLowerTerms(Unit& u, Vector& to, Vector& a) {
  constexpr float kCoefficient = Fit::kP[kPower];
  if constexpr (Unit::kFuses && kCoefficient != 0) {
    MultiplyAdd<Fit, kPower>(u, to, a);
  } else if constexpr (Unit::kFuses) {
    Mul(u, to, to, a);
  } else if constexpr (Fit::kDegree >= 4 && kPower % 2 == 1) {
    Axpy(u, to, a, kCoefficient);
  } else {
    if constexpr (kCoefficient != 0) Adds(u, to, to, kCoefficient);
    if constexpr (kPower > 0) Mul(u, to, to, Fit::kDegree >= 4 ? u.square : a);
  }
  if constexpr (kPower > 0) AddLowerTerms<Fit, kPower - 1>(u, to, a);
}

template <class Fit, class Unit, class Vector>
OGIVE_VECTOR void Polynomial(Unit& u, Vector& to, Vector& a) {
  constexpr float kLeading = Fit::kP[Fit::kDegree];
  constexpr float kNext = Fit::kP[Fit::kDegree - 1];
  if constexpr (Unit::kFuses) {
    if constexpr (kLeading == 1) {
      Adds(u, to, a, kNext);
    } else {
      Muls(u, to, a, kLeading);
      Adds(u, to, to, kNext);
    }
    AddLowerTerms<Fit, Fit::kDegree - 2>(u, to, a);
  } else {
    if constexpr (Fit::kDegree >= 4) Mul(u, u.square, a, a);
    Muls(u, to, Fit::kDegree >= 4 && Fit::kDegree % 2 == 0 ? u.square : a, kLeading);
    AddLowerTerms<Fit, Fit::kDegree - 1>(u, to, a);
  }
}

// The instructions that Polynomial takes on the 910B.
template <class Fit>
constexpr uint32_t kPolynomialSteps = (Fit::kDegree < 4 ? 2 * Fit::kDegree - 1
                                                        : 3 * Fit::kDegree / 2) +
                                      (Fit::kP[0] != 0 ? 1 : 0);

// Makes u.square the square of `a`, unless Polynomial has left it so.
template <class Fit, class Unit, class Vector>
OGIVE_VECTOR void Square(Unit& u, Vector& a) {
  if constexpr (Unit::kFuses || Fit::kDegree < 4) Mul(u, u.square, a, a);
}

// All of an operator's steps. Load returns the vector that holds the operand: the one offered, or
// the operand itself where the unit can compute on it as it lies.
template <class Op, class Unit, class Place>
OGIVE_VECTOR void ApplyOperator(Unit& u, Place source, Place second, Place third, Place result,
                                Place second_result) {
  Load(u, u.x, source);
  if constexpr (Op::kHasBias) Add(u, u.x, u.x, Load(u, u.y, second));
  Op::Formula::Apply(u);
  if constexpr (Op::kHasFactor) Mul(u, u.y, u.y, Load(u, u.x, second));
  if constexpr (Op::kHasTwoResults) {
    auto& dy = Load(u, u.x, third);
    Mul(u, u.y, u.y, dy);
    Mul(u, u.t, u.t, dy);
    Store(u, second_result, u.t);
  }
  Store(u, result, u.y);
}

}  // namespace ogive::ascend
