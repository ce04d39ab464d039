// The 950's vector unit. Each element is loaded once and stored once. A formula is one chain of
// dependent steps, so four registers go through it side by side, to keep both issue slots busy.
#pragma once

#include <cstdint>
#include <type_traits>

#include "steps.h"
#include "tensors.h"

namespace ogive::ascend {

constexpr uint32_t kRegisterBytes = 256;

// The compiler's host pass may lack the register types, and has no use for them.
#ifdef __NPU_ARCH__

namespace Reg = AscendC::Reg;

template <class T>
struct Vector {
  static constexpr uint32_t kLanes = kRegisterBytes / sizeof(T);  // Of one register.
  Reg::RegTensor<T> r0, r1, r2, r3;
};

// A multiply-add takes no scalar, so coefficients wait in registers. Those that a formula leaves
// alone cost nothing, and no formula needs all 32.
template <class T>
struct VectorUnit {
  static constexpr bool kFuses = true;
  Vector<T> x, y, t, square, spare;
  Reg::RegTensor<T> p0, p1, p2, p3, p4, p5, sign_mask;
  Reg::MaskReg all;
};

#define OGIVE_UNARY_STEP(Name)                                            \
  template <class T>                                                      \
  OGIVE_VECTOR void Name(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a) { \
    Reg::Name(to.r0, a.r0, u.all);                                        \
    Reg::Name(to.r1, a.r1, u.all);                                        \
    Reg::Name(to.r2, a.r2, u.all);                                        \
    Reg::Name(to.r3, a.r3, u.all);                                        \
  }
#define OGIVE_BINARY_STEP(Name)                                                         \
  template <class T>                                                                    \
  OGIVE_VECTOR void Name(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a, Vector<T>& b) { \
    Reg::Name(to.r0, a.r0, b.r0, u.all);                                                \
    Reg::Name(to.r1, a.r1, b.r1, u.all);                                                \
    Reg::Name(to.r2, a.r2, b.r2, u.all);                                                \
    Reg::Name(to.r3, a.r3, b.r3, u.all);                                                \
  }
#define OGIVE_CONSTANT_STEP(Name)                                                  \
  template <class T>                                                               \
  OGIVE_VECTOR void Name(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a, float k) { \
    Reg::Name(to.r0, a.r0, static_cast<T>(k), u.all);                              \
    Reg::Name(to.r1, a.r1, static_cast<T>(k), u.all);                              \
    Reg::Name(to.r2, a.r2, static_cast<T>(k), u.all);                              \
    Reg::Name(to.r3, a.r3, static_cast<T>(k), u.all);                              \
  }

OGIVE_UNARY_STEP(Abs)
OGIVE_UNARY_STEP(Relu)
OGIVE_UNARY_STEP(Exp)
OGIVE_BINARY_STEP(Add)
OGIVE_BINARY_STEP(Mul)
OGIVE_BINARY_STEP(Div)
OGIVE_BINARY_STEP(Min)
OGIVE_BINARY_STEP(MulAddDst)  // to += a * b
OGIVE_CONSTANT_STEP(Adds)
OGIVE_CONSTANT_STEP(Muls)
OGIVE_CONSTANT_STEP(Mins)
OGIVE_CONSTANT_STEP(Maxs)
OGIVE_CONSTANT_STEP(Axpy)  // to += k * a

template <class T>
using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

template <class T>
OGIVE_VECTOR Reg::RegTensor<Bits<T>>& BitsOf(Reg::RegTensor<T>& a) {
  return reinterpret_cast<Reg::RegTensor<Bits<T>>&>(a);
}

// `to` gets the sign of `a`, and ones in every other bit.
template <class T>
OGIVE_VECTOR void SaveSign(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a) {
  Reg::Or(BitsOf(to.r0), BitsOf(a.r0), BitsOf(u.sign_mask), u.all);
  Reg::Or(BitsOf(to.r1), BitsOf(a.r1), BitsOf(u.sign_mask), u.all);
  Reg::Or(BitsOf(to.r2), BitsOf(a.r2), BitsOf(u.sign_mask), u.all);
  Reg::Or(BitsOf(to.r3), BitsOf(a.r3), BitsOf(u.sign_mask), u.all);
}

// `saved` becomes the magnitude of `negative` with the sign that it holds.
template <class T>
OGIVE_VECTOR void RestoreSign(VectorUnit<T>& u, Vector<T>& saved, Vector<T>& negative) {
  Reg::And(BitsOf(saved.r0), BitsOf(saved.r0), BitsOf(negative.r0), u.all);
  Reg::And(BitsOf(saved.r1), BitsOf(saved.r1), BitsOf(negative.r1), u.all);
  Reg::And(BitsOf(saved.r2), BitsOf(saved.r2), BitsOf(negative.r2), u.all);
  Reg::And(BitsOf(saved.r3), BitsOf(saved.r3), BitsOf(negative.r3), u.all);
}

template <int kPower, class T>
OGIVE_VECTOR Reg::RegTensor<T>& CoefficientOf(VectorUnit<T>& u) {
  static_assert(kPower <= 5, "VectorUnit holds the coefficients of degree 7 at most");
  if constexpr (kPower == 0) return u.p0;
  if constexpr (kPower == 1) return u.p1;
  if constexpr (kPower == 2) return u.p2;
  if constexpr (kPower == 3) return u.p3;
  if constexpr (kPower == 4) return u.p4;
  return u.p5;
}

template <class Fit, int kPower, class T>
OGIVE_VECTOR void LoadCoefficients(VectorUnit<T>& u) {
  constexpr float kCoefficient = Fit::kP[kPower];
  if constexpr (kCoefficient != 0) {
    Reg::Duplicate(CoefficientOf<kPower>(u), static_cast<T>(kCoefficient));
  }
  if constexpr (kPower > 0) LoadCoefficients<Fit, kPower - 1>(u);
}

template <class Fit, int kPower, class T>
OGIVE_VECTOR void MultiplyAdd(VectorUnit<T>& u, Vector<T>& to, Vector<T>& a) {
  Reg::MulDstAdd(to.r0, a.r0, CoefficientOf<kPower>(u), u.all);
  Reg::MulDstAdd(to.r1, a.r1, CoefficientOf<kPower>(u), u.all);
  Reg::MulDstAdd(to.r2, a.r2, CoefficientOf<kPower>(u), u.all);
  Reg::MulDstAdd(to.r3, a.r3, CoefficientOf<kPower>(u), u.all);
}

constexpr Reg::CastTrait kWiden = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                   Reg::MaskMergeMode::ZEROING, AscendC::RoundMode::UNKNOWN};
constexpr Reg::CastTrait kNarrow = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                    Reg::MaskMergeMode::ZEROING, AscendC::RoundMode::CAST_RINT};

// The load spreads 16-bit values over 32-bit lanes, and the store packs them again.
template <class T, class Stored>
OGIVE_VECTOR void Load(Reg::RegTensor<T>& to, __ubuf__ Stored* from, Reg::MaskReg& all) {
  if constexpr (sizeof(T) == sizeof(Stored)) {
    Reg::LoadAlign(to, from);
  } else {
    Reg::RegTensor<Stored> narrow;
    Reg::LoadAlign<Stored, Reg::LoadDist::DIST_UNPACK_B16>(narrow, from);
    Reg::Cast<T, Stored, kWiden>(to, narrow, all);
  }
}

template <class T, class Stored>
OGIVE_VECTOR void Store(__ubuf__ Stored* to, Reg::RegTensor<T>& from, Reg::MaskReg& all) {
  if constexpr (sizeof(T) == sizeof(Stored)) {
    Reg::StoreAlign(to, from, all);
  } else {
    Reg::RegTensor<Stored> narrow;
    Reg::Cast<Stored, T, kNarrow>(narrow, from, all);
    Reg::StoreAlign<Stored, Reg::StoreDist::DIST_PACK_B32>(to, narrow, all);
  }
}

template <class T, class Stored>
OGIVE_VECTOR Vector<T>& Load(VectorUnit<T>& u, Vector<T>& to, __ubuf__ Stored* from) {
  Load(to.r0, from, u.all);
  Load(to.r1, from + Vector<T>::kLanes, u.all);
  Load(to.r2, from + 2 * Vector<T>::kLanes, u.all);
  Load(to.r3, from + 3 * Vector<T>::kLanes, u.all);
  return to;
}

template <class T, class Stored>
OGIVE_VECTOR void Store(VectorUnit<T>& u, __ubuf__ Stored* to, Vector<T>& from) {
  Store(to, from.r0, u.all);
  Store(to + Vector<T>::kLanes, from.r1, u.all);
  Store(to + 2 * Vector<T>::kLanes, from.r2, u.all);
  Store(to + 3 * Vector<T>::kLanes, from.r3, u.all);
}

template <class Formula, class T>
OGIVE_VECTOR void PrepareRegisters(VectorUnit<T>& u) {
  u.all = Reg::CreateMask<T, Reg::MaskPattern::ALL>();
  if constexpr (!std::is_void_v<typename Formula::Fit>) {
    LoadCoefficients<typename Formula::Fit, Formula::Fit::kDegree - 2>(u);
  }
  if constexpr (Formula::kNeeds.copies_sign) {
    Reg::Duplicate(BitsOf(u.sign_mask), static_cast<Bits<T>>(sizeof(T) == 2 ? 0x7fff : 0x7fffffff));
  }
}

#endif

// A hardware loop: a 16-bit counter, a fixed bound and no branch. Buffers hold whole groups, so
// the last group needs no mask; its surplus lanes never leave the chip.
template <class Op, class Stored>
__simd_vf__ inline void ComputeGroups(__ubuf__ Stored* source, __ubuf__ Stored* second,
                                      __ubuf__ Stored* third, __ubuf__ Stored* result,
                                      __ubuf__ Stored* second_result, uint16_t groups) {
#ifdef __NPU_ARCH__
  using T = typename Op::Computed;
  VectorUnit<T> u;
  PrepareRegisters<typename Op::Formula>(u);
  for (uint16_t group = 0; group < groups; ++group) {
    const uint32_t at = group * 4 * Vector<T>::kLanes;
    ApplyOperator<Op, VectorUnit<T>, __ubuf__ Stored*>(u, source + at, second + at, third + at,
                                                       result + at, second_result + at);
  }
#endif
}

template <class Op, class Tensor>
OGIVE_SCALAR void ComputeTile(Tensor& source, Tensor& second, Tensor& third, Tensor& result,
                              Tensor& second_result, int32_t count) {
  using T = typename Op::Stored;
  constexpr int32_t kGroup = 4 * kRegisterBytes / sizeof(typename Op::Computed);
  asc_vf_call<ComputeGroups<Op, T>>(
      (__ubuf__ T*)source.GetPhyAddr(), (__ubuf__ T*)second.GetPhyAddr(),
      (__ubuf__ T*)third.GetPhyAddr(), (__ubuf__ T*)result.GetPhyAddr(),
      (__ubuf__ T*)second_result.GetPhyAddr(),
      static_cast<uint16_t>((count + kGroup - 1) / kGroup));
}

}  // namespace ogive::ascend
