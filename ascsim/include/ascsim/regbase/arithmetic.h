// Register calls that work lane by lane: arithmetic, comparison, selection and conversion.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/regbase/registers.h"

namespace ascsim::reg {

struct Options {
  bool merges = false;  // Inactive lanes keep their old values instead of becoming zero.
  Precision precision = {};
};

constexpr Options OptionsOf(AscendC::Reg::MaskMergeMode mode) {
  return {mode == AscendC::Reg::MaskMergeMode::MERGING};
}

template <class Algo>
constexpr Options OptionsOf(const AscendC::Reg::SpecificMode<Algo>* mode) {
  return {OptionsOf(mode->mrgMode).merges, PrecisionOf(mode->algo)};
}

template <class Algo>
constexpr Options OptionsOf(const AscendC::Reg::SpecificModeWithPrecision<Algo>* mode) {
  Precision precision = PrecisionOf(mode->algo);
  precision.is_exact |= mode->precisionMode;
  if constexpr (std::is_same_v<Algo, AscendC::SqrtAlgo>) {
    if (precision.is_exact || mode->algo == Algo::FAST_INVERSE) precision = {true, true};
  }
  return {OptionsOf(mode->mrgMode).merges, precision};
}

template <auto kMode, bool kMayMerge = false>
constexpr Options Checked() {
  static_assert(kMayMerge || !OptionsOf(kMode).merges, "this call has no MERGING mode");
  return OptionsOf(kMode);
}

// The second source of a call: a register, or without one a scalar.
struct SecondOperand {
  Register* at = nullptr;
  uint64_t scalar = 0;
};

void Elementwise(Call call, Operation operation, Options options, Vector dst, Register* a,
                 SecondOperand b, const MaskReg& mask);
void Logarithm(Call call, double base, Options options, Vector dst, Register* src,
               const MaskReg& mask);
void AbsoluteDifference(Call call, Vector dst, Register* a, Register* b, const MaskReg& mask);
void ExpOfDifference(Call call, AscendC::Reg::RegLayout layout, Vector dst, Vector a, Vector b,
                     const MaskReg& mask);
void WideProduct(Call call, Vector low, Vector high, Vector a, Vector b, const MaskReg& mask);
void AddWithCarry(Call call, bool subtracts, MaskReg& carry, Vector dst, Vector a, Vector b,
                  const MaskReg* carry_in, const MaskReg& mask);
void CompareLanes(Call call, AscendC::CMPMODE mode, MaskReg& dst, Vector a, SecondOperand b,
                  const MaskReg& mask);
void SelectLanes(Call call, Vector dst, Register* a, Register* b, const MaskReg& mask);
void ConvertLanes(Call call, const AscendC::Reg::CastTrait& trait, Vector dst, Vector src,
                  const MaskReg& mask);
void ScaleToHalf(Call call, AscendC::Reg::RegLayout layout, Vector dst, Vector src, float scale,
                 const MaskReg& mask);

// The types that Cast converts `from` to.
constexpr uint32_t CastTargets(Type from) {
  switch (from) {
    case Type::kInt8:
      return kTypes<int16_t, half, int32_t>;
    case Type::kUint8:
      return kTypes<uint16_t, half, uint32_t>;
    case Type::kInt16:
      return kTypes<uint8_t, half, int32_t, uint32_t, float>;
    case Type::kUint16:
      return kTypes<uint8_t, uint32_t>;
    case Type::kInt32:
      return kTypes<uint8_t, int16_t, uint16_t, float, int64_t>;
    case Type::kUint32:
      return kTypes<uint8_t, int16_t, uint16_t>;
    case Type::kInt64:
      return kTypes<int32_t, float>;
    case Type::kHalf:
      return kTypes<int8_t, uint8_t, int16_t, bfloat16_t, int32_t, float>;
    case Type::kBfloat16:
      return kTypes<half, int32_t, float>;
    case Type::kFloat:
      return kTypes<int16_t, half, bfloat16_t, int32_t, int64_t>;
    default:
      return 0;
  }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

#define ASCSIM_REG_UNARY(Name, operation, types)                                 \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, class U> \
  void Name(U& dst, U& src, MaskReg& mask, ASCSIM_WHERE) {                       \
    using namespace ascsim::reg;                                                 \
    Elementwise({#Name, where}, ascsim::Operation::operation, Checked<kMode>(),  \
                VectorOf<T, (types)>(dst), src.reg, {}, mask);                   \
  }
#define ASCSIM_REG_BINARY(Name, operation, types, may_merge)                               \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, class U>           \
  void Name(U& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_WHERE) {                       \
    using namespace ascsim::reg;                                                           \
    Elementwise({#Name, where}, ascsim::Operation::operation, Checked<kMode, may_merge>(), \
                VectorOf<T, (types)>(dst), src0.reg, {src1.reg}, mask);                    \
  }
#define ASCSIM_REG_WITH_SCALAR(Name, operation, types)                                         \
  template <class T = DefaultType, class Scalar, MaskMergeMode kMode = MaskMergeMode::ZEROING, \
            class U>                                                                           \
  void Name(U& dst, U& src, Scalar scalar, MaskReg& mask, ASCSIM_WHERE) {                      \
    using namespace ascsim::reg;                                                               \
    Elementwise({#Name, where}, ascsim::Operation::operation, Checked<kMode>(),                \
                VectorOf<T, (types)>(dst), src.reg, {nullptr, ScalarFor<U>(scalar)}, mask);    \
  }
#define ASCSIM_REG_SHIFT(Name)                                                               \
  template <class T = DefaultType, class Count = DefaultType,                                \
            MaskMergeMode kMode = MaskMergeMode::ZEROING, class U, class V>                  \
  void Name(U& dst, U& src, V& counts, MaskReg& mask, ASCSIM_WHERE) {                        \
    using namespace ascsim::reg;                                                             \
    static_assert(sizeof(typename U::ActualT) == sizeof(typename V::ActualT));               \
    Elementwise({#Name, where}, ascsim::Operation::k##Name, Checked<kMode>(),                \
                VectorOf<T, kIntegers>(dst), src.reg, {VectorOf<Count, kSigned>(counts).at}, \
                mask);                                                                       \
  }
#define ASCSIM_REG_LOGARITHM(base)                                                          \
  template <class T = DefaultType, auto kMode = MaskMergeMode::ZEROING, class U>            \
  void Log##base(U& dst, U& src, MaskReg& mask, ASCSIM_WHERE) {                             \
    using namespace ascsim::reg;                                                            \
    Logarithm({"Log" #base, where}, base, Checked<kMode>(), VectorOf<T, kHalfOrFloat>(dst), \
              src.reg, mask);                                                               \
  }
#define ASCSIM_REG_CARRYING(Name, subtracts)                                                    \
  template <class T = DefaultType, class U>                                                     \
  void Name(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_WHERE) {            \
    using namespace ascsim::reg;                                                                \
    AddWithCarry({#Name, where}, subtracts, carry, VectorOf<T, kTypes<int32_t, uint32_t>>(dst), \
                 VectorOf(src0), VectorOf(src1), nullptr, mask);                                \
  }                                                                                             \
  template <class T = DefaultType, class U>                                                     \
  void Name##C(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& carry_in, MaskReg& mask,      \
               ASCSIM_WHERE) {                                                                  \
    using namespace ascsim::reg;                                                                \
    AddWithCarry({#Name "C", where}, subtracts, carry,                                          \
                 VectorOf<T, kTypes<int32_t, uint32_t>>(dst), VectorOf(src0), VectorOf(src1),   \
                 &carry_in, mask);                                                              \
  }

ASCSIM_REG_UNARY(Abs, kAbs, kSigned | kHalfOrFloat)
ASCSIM_REG_UNARY(Neg, kNeg, kSigned | kHalfOrFloat)
ASCSIM_REG_UNARY(Relu, kRelu, (kTypes<int32_t, int64_t>) | kHalfOrFloat)
ASCSIM_REG_UNARY(Not, kNot, kIntegers | kHalfOrFloat)
ASCSIM_REG_UNARY(Exp, kExp, kHalfOrFloat)
ASCSIM_REG_UNARY(Ln, kLn, kHalfOrFloat)
ASCSIM_REG_UNARY(Log, kLn, kHalfOrFloat)
ASCSIM_REG_UNARY(Sqrt, kSqrt, kHalfOrFloat)
ASCSIM_REG_LOGARITHM(2)
ASCSIM_REG_LOGARITHM(10)

ASCSIM_REG_BINARY(Add, kAdd, kNumbers, true)
ASCSIM_REG_BINARY(Sub, kSub, kNumbers, false)
ASCSIM_REG_BINARY(Mul, kMul, kWideIntegers | kFloating, false)
ASCSIM_REG_BINARY(Div, kDiv, kWideIntegers | kHalfOrFloat, false)
ASCSIM_REG_BINARY(Max, kMax, kNumbers, true)
ASCSIM_REG_BINARY(Min, kMin, kNumbers, true)
ASCSIM_REG_BINARY(And, kAnd, kIntegers, false)
ASCSIM_REG_BINARY(Or, kOr, kIntegers, false)
ASCSIM_REG_BINARY(Xor, kXor, kIntegers, false)
ASCSIM_REG_BINARY(Prelu, kLeakyRelu, kHalfOrFloat, false)
ASCSIM_REG_BINARY(MulAddDst, kMulAddDst, kWideIntegers | kFloating, false)
ASCSIM_REG_BINARY(MulDstAdd, kFusedMulAdd, kFloating, false)
ASCSIM_REG_SHIFT(ShiftLeft)
ASCSIM_REG_SHIFT(ShiftRight)
ASCSIM_REG_CARRYING(Add, false)
ASCSIM_REG_CARRYING(Sub, true)

ASCSIM_REG_WITH_SCALAR(Adds, kAdd, kNumbers)
ASCSIM_REG_WITH_SCALAR(Muls, kMul, kWideIntegers | kHalfOrFloat)
ASCSIM_REG_WITH_SCALAR(Maxs, kMax, kNumbers)
ASCSIM_REG_WITH_SCALAR(Mins, kMin, kNumbers)
ASCSIM_REG_WITH_SCALAR(ShiftLefts, kShiftLeft, kIntegers)
ASCSIM_REG_WITH_SCALAR(ShiftRights, kShiftRight, kIntegers)
ASCSIM_REG_WITH_SCALAR(LeakyRelu, kLeakyRelu, kHalfOrFloat)
ASCSIM_REG_WITH_SCALAR(Axpy, kMulAddDst, (kTypes<int64_t, uint64_t>) | kHalfOrFloat)

#undef ASCSIM_REG_UNARY
#undef ASCSIM_REG_BINARY
#undef ASCSIM_REG_WITH_SCALAR
#undef ASCSIM_REG_SHIFT
#undef ASCSIM_REG_LOGARITHM
#undef ASCSIM_REG_CARRYING

template <class T = DefaultType, MaskMergeMode = MaskMergeMode::ZEROING, class U>
void AbsSub(U& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  AbsoluteDifference({"AbsSub", where}, VectorOf<T, kHalfOrFloat | kTypes<int64_t>>(dst), src0.reg,
                     src1.reg, mask);
}

template <class To = DefaultType, class From = DefaultType, RegLayout kLayout = RegLayout::ZERO,
          MaskMergeMode = MaskMergeMode::ZEROING, class U, class V>
void ExpSub(U& dst, V& src0, V& src1, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  ExpOfDifference({"ExpSub", where}, kLayout, VectorOf<To, kTypes<float>>(dst),
                  VectorOf<From, kHalfOrFloat>(src0), VectorOf(src1), mask);
}

template <class To = DefaultType, class From = DefaultType, class Scalar,
          RegLayout kLayout = RegLayout::ZERO, class U, class V>
void MulsCast(U& dst, V& src, Scalar scalar, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  ScaleToHalf({"MulsCast", where}, kLayout, VectorOf<To, kTypes<half>>(dst),
              VectorOf<From, kTypes<float>>(src), scalar, mask);
}

template <class T = DefaultType, class U>
void Mull(U& low, U& high, U& src0, U& src1, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  WideProduct({"Mull", where}, VectorOf<T, kTypes<int32_t, uint32_t>>(low), VectorOf(high),
              VectorOf(src0), VectorOf(src1), mask);
}

template <class T = DefaultType, CMPMODE kMode = CMPMODE::EQ, class U>
void Compare(MaskReg& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  CompareLanes({"Compare", where}, kMode, dst, VectorOf<T, kNumbers>(src0), {src1.reg}, mask);
}

template <class T = DefaultType, CMPMODE kMode = CMPMODE::EQ, class U, class Scalar>
void Compares(MaskReg& dst, U& src, Scalar scalar, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  CompareLanes({"Compares", where}, kMode, dst, VectorOf<T, kNumbers>(src),
               {nullptr, ScalarFor<U>(scalar)}, mask);
}

// Takes src0 where the mask is set.
template <class T = DefaultType, class U>
void Select(U& dst, U& src0, U& src1, MaskReg& mask, ASCSIM_WHERE) {
  ascsim::reg::SelectLanes({"Select", where}, ascsim::reg::VectorOf<T>(dst), src0.reg, src1.reg,
                           mask);
}

template <class To = DefaultType, class From = DefaultType, const CastTrait& kTrait = castTrait,
          class U, class V>
void Cast(U& dst, V& src, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  constexpr ascsim::Type kFrom = ascsim::TypeOf<typename V::ActualT>();
  constexpr size_t kToBytes = sizeof(typename U::ActualT) / U::REG_NUM;
  constexpr size_t kFromBytes = sizeof(typename V::ActualT) / V::REG_NUM;
  constexpr int kLayouts = kToBytes > kFromBytes ? kToBytes / kFromBytes : kFromBytes / kToBytes;
  static_assert(kLayouts == 1 || static_cast<int>(kTrait.layoutMode) < kLayouts,
                "the trait's RegLayout is too large for these two widths");
  ConvertLanes({"Cast", where}, kTrait, VectorOf<To, CastTargets(kFrom)>(dst), VectorOf<From>(src),
               mask);
}

// Rounds to a whole number of the same type.
template <class T = DefaultType, RoundMode kRounding = RoundMode::CAST_NONE,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, class U>
void Truncate(U& dst, U& src, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  ConvertLanes({"Truncate", where}, {RegLayout::UNKNOWN, SatMode::NO_SAT, kMode, kRounding},
               VectorOf<T, kFloating>(dst), VectorOf(src), mask);
}

}  // namespace AscendC::Reg
