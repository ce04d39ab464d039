// Register calls that work lane by lane. Lanes that the mask leaves out become zero.
#pragma once

#include "cast.h"

#define LANES_WITH(setup, Listed, Name, operands, ...)                   \
  REGISTER_ROW_WITH(setup, Listed, (Reg::Name(UNWRAP operands, thirds)), \
                    i % 3 != 0 ? Want(0) : (FORMULA(__VA_ARGS__))(a[i], b[i], d[i]))
#define LANES(...) LANES_WITH(Setup(), __VA_ARGS__)
#define LANES_AND_SCALAR(Listed, Name, ...) \
  LANES_WITH(Setup().B({3}), Listed, Name, (y, a, s), __VA_ARGS__)
#define MERGED(Name, ...)                                                          \
  REGISTER_ROW(Wide, (Reg::Name<T, Reg::MaskMergeMode::MERGING>(y, a, b, thirds)), \
               WHERE(i % 3 == 0, __VA_ARGS__))

using Signed = Types<int8_t, int16_t, int32_t, int64_t>;
using SignedOrFloats = Signed::With<half, float>;
using Multiplied = Wide::With<int64_t, uint64_t>;

template <Reg::RegLayout kLayout, RoundMode kMode, Reg::SatMode kSaturation = Reg::SatMode::SAT>
constexpr Reg::CastTrait kTrait = {kLayout, kSaturation, Reg::MaskMergeMode::ZEROING, kMode};

// The narrower type has its elements at every `step`th place, from the layout's number on.
inline Want CastLanes(const At& at, int layout, const char* mode) {
  if (at.out.bytes >= at.in.bytes) {
    return at.Converted(at.a[at.i * at.out.bytes / at.in.bytes + layout], mode);
  }
  const int step = at.in.bytes / at.out.bytes;
  return at.i % step == layout ? at.Converted(at.a[at.i / step], mode) : 0;
}
#define CAST_LANES(Listed, LAYOUT, layout, MODE)                                            \
  REGISTER_ROW_WITH(                                                                        \
      kTies, Listed,                                                                        \
      (Reg::Cast<T, U, kTrait<Reg::RegLayout::LAYOUT, RoundMode::CAST_##MODE>>(y, a, all)), \
      CastLanes(at, layout, #MODE))
#define ROUNDED_LANES(MODE)                                                \
  CAST_LANES(Rounded, ZERO, 0, MODE);                                      \
  REGISTER_ROW_WITH(kTies, OF(half, bfloat16_t, float),                    \
                    (Reg::Truncate<T, RoundMode::CAST_##MODE>(y, a, all)), \
                    at.Converted(a[i], #MODE))
using Rounded = Types<To<half, float>, To<bfloat16_t, float>, To<int16_t, float>,
                      To<int32_t, float>, To<int8_t, half>, To<uint8_t, half>, To<int16_t, half>,
                      To<bfloat16_t, half>, To<half, bfloat16_t>, To<int32_t, bfloat16_t>>;

// Whether bit `bit` of a mask is that of a lane of 4 bytes which `thirds` enables.
inline bool IsThird(int bit) { return bit % 12 == 0; }
#define COMPARED_LANES(MODE, symbol)                                    \
  MASK_ROW(float, (Reg::Compare<U, CMPMODE::MODE>(m, a, b, thirds)),    \
           IsThird(bit) && a[bit / 4] symbol b[bit / 4]);               \
  MASK_ROW(int16_t, (Reg::Compares<U, CMPMODE::MODE>(m, a, s, thirds)), \
           bit % 6 == 0 && a[bit / 2] symbol b[0])

inline const Setup kLargeWords =
    Setup().A({0xFFFFFFFF, 5, 0x80000000, 7, 9}).B({1, 0xFFFFFFFA, 0x80000000, 9, 9});
constexpr Reg::DivSpecificMode kExactDiv = {Reg::MaskMergeMode::ZEROING, true,
                                            DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr Reg::ExpSpecificMode kSubnormalExp = {Reg::MaskMergeMode::ZEROING,
                                                ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

// clang-format off
LANES(SignedOrFloats, Abs, (y, a), fabsl(a));
LANES(SignedOrFloats, Neg, (y, a), -a);
LANES(OF(half, float, int32_t, int64_t), Relu, (y, a), fmaxl(a, 0));
LANES(Integers, Not, (y, a), -a - 1);
LANES_WITH(kExponents, Floats, Exp, (y, a), Ulps(expl(a), 1));
LANES_WITH(kPositive, Floats, Ln, (y, a), Ulps(logl(a), 1));
LANES_WITH(kPositive, Floats, Log, (y, a), Ulps(logl(a), 1));
LANES_WITH(kPositive, Floats, Log2, (y, a), Ulps(log2l(a), 1));
LANES_WITH(kPositive, Floats, Log10, (y, a), Ulps(log10l(a), 1));
LANES_WITH(kPositive, Floats, Sqrt, (y, a), Ulps(sqrtl(a), 1));
LANES(Every, Add, (y, a, b), a + b);
LANES(Every, Sub, (y, a, b), a - b);
LANES(Multiplied, Mul, (y, a, b), a * b);
LANES(OF(half, float, int16_t, uint16_t, int32_t, uint32_t, int64_t), Div, (y, a, b), Ulps(a / b, 1));
LANES(Every, Max, (y, a, b), fmaxl(a, b));
LANES(Every, Min, (y, a, b), fminl(a, b));
LANES(Integers, And, (y, a, b), Whole(a) & Whole(b));
LANES(Integers, Or, (y, a, b), Whole(a) | Whole(b));
LANES(Integers, Xor, (y, a, b), Whole(a) ^ Whole(b));
LANES(Floats, Prelu, (y, a, b), a > 0 ? a : a * b);
LANES(Multiplied, MulAddDst, (y, a, b), a * b + d);
LANES(Floats, Mula, (y, a, b), a * b + d);
LANES(OF(half, bfloat16_t, float), MulDstAdd, (y, a, b), d * a + b);
LANES(Floats, FusedMulDstAdd, (y, a, b), d * a + b);
LANES(OF(half, float, int64_t), AbsSub, (y, a, b), fabsl(a - b));
LANES(Floats, FusedAbsSub, (y, a, b), fabsl(a - b));
LANES(Float, ExpSub, (y, a, b), Ulps(expl(a - b), 1));
LANES(Float, FusedExpSub, (y, a, b), Ulps(expl(a - b), 1));
LANES_WITH(kDistances, Signed, ShiftLeft, (y, a, b), a * exp2l(b));
LANES_WITH(kDistances, Signed, ShiftRight, (y, a, b), floorl(a / exp2l(b)));
LANES(Integers, ShiftLefts, (y, a, int16_t(3)), a * 8);
LANES(Integers, ShiftRights, (y, a, int16_t(2)), floorl(a / 4));
LANES_AND_SCALAR(Every, Adds, a + b);
LANES_AND_SCALAR(Arithmetic, Muls, a * b);
LANES_AND_SCALAR(Every, Maxs, fmaxl(a, b));
LANES_AND_SCALAR(Every, Mins, fminl(a, b));
LANES_AND_SCALAR(Floats, LeakyRelu, a > 0 ? a : a * b);
LANES_AND_SCALAR(OF(half, float, int64_t), Axpy, a * b + d);
MERGED(Add, a[i] + b[i]);
MERGED(Max, fmaxl(a[i], b[i]));
MERGED(Min, fminl(a[i], b[i]));
REGISTER_ROW(Every, (Reg::Select(y, a, b, thirds)), i % 3 == 0 ? a[i] : b[i]);
REGISTER_ROW_WITH(Setup().A({0x1p-120}).B({1024}), Float, (Reg::Div<T, &kExactDiv>(y, a, b, all)), 0x1p-130);
REGISTER_ROW_WITH(Setup().A({-95}), Float, (Reg::Exp<T, &kSubnormalExp>(y, a, all)), Ulps(expl(-95), 1));

REGISTER_ROW(OF(To<float, half>), (Reg::ExpSub<T, U, Reg::RegLayout::ONE>(y, a, b, all)), Ulps(expl(a[2 * i + 1] - b[2 * i + 1]), 1));
REGISTER_ROW_WITH(kTies, OF(To<half, float>), (Reg::MulsCast<T, U, U, Reg::RegLayout::ONE>(y, a, 0.5f, all)),
                  i % 2 ? at.Converted(a[i / 2] / 2, "ROUND") : 0);
REGISTER_ROW(OF(To<half, float>), (Reg::FusedMulsCast(y, a, s, all)), i % 2 ? 0 : a[i / 2] * b[0]);

// Results of more than 32 bits. The carry of a difference says that nothing was borrowed.
REGISTER_ROW_WITH(kLargeWords, Words, (Reg::RegTensor<T> high; Reg::Mull(y, high, a, b, all)), a[i] * b[i]);
REGISTER_ROW_WITH(kLargeWords, Words, (Reg::RegTensor<T> low; Reg::Mull(low, y, a, b, all)), floorl(a[i] * b[i] / 0x1p32));
#define CARRY(Name, ...) MASK_ROW_WITH(kLargeWords, uint32_t, (Reg::RegTensor<U> r; Reg::Name(m, r, a, b, all)), bit % 4 == 0 && (__VA_ARGS__))
CARRY(Add, a[bit / 4] + b[bit / 4] >= 0x1p32);
CARRY(AddCarryOut, a[bit / 4] + b[bit / 4] >= 0x1p32);
CARRY(Sub, a[bit / 4] >= b[bit / 4]);
CARRY(SubCarryOut, a[bit / 4] >= b[bit / 4]);
#define CARRIED(Name, ...) REGISTER_ROW(Words, (Reg::MaskReg carry; Reg::Name(carry, y, a, b, thirds, all)), __VA_ARGS__)
CARRIED(AddC, a[i] + b[i] + (i % 3 == 0));
CARRIED(AddCarryOuts, a[i] + b[i] + (i % 3 == 0));
CARRIED(SubC, a[i] - b[i] - (i % 3 != 0));
CARRIED(SubCarryOuts, a[i] - b[i] - (i % 3 != 0));

COMPARED_LANES(LT, <);
COMPARED_LANES(GT, >);
COMPARED_LANES(LE, <=);
COMPARED_LANES(GE, >=);
COMPARED_LANES(EQ, ==);
COMPARED_LANES(NE, !=);
MASK_ROW(float, (Reg::CompareScalar<U, CMPMODE::LT>(m, a, s, thirds)), IsThird(bit) && a[bit / 4] < b[0]);

ROUNDED_LANES(RINT);
ROUNDED_LANES(FLOOR);
ROUNDED_LANES(CEIL);
ROUNDED_LANES(ROUND);
ROUNDED_LANES(TRUNC);
CAST_LANES(OF(To<half, float>), ONE, 1, ODD);
CAST_LANES(OF(To<float, half>, To<float, bfloat16_t>, To<float, int16_t>, To<half, int8_t>, To<half, uint8_t>,
              To<int32_t, half>, To<int32_t, int16_t>, To<int16_t, int8_t>, To<uint16_t, uint8_t>, To<uint32_t, uint16_t>,
              To<int16_t, int32_t>, To<uint16_t, uint32_t>, To<uint8_t, int16_t>), ONE, 1, RINT);
CAST_LANES(OF(To<half, int16_t>, To<float, int32_t>, To<float, half>), ZERO, 0, RINT);
CAST_LANES(OF(To<int32_t, int8_t>, To<uint32_t, uint8_t>, To<uint8_t, int32_t>), THREE, 3, RINT);

// A trait's SatMode counts only while bit 60 of CTRL is clear. Until then, bit 59 decides.
__simd_vf__ inline void NarrowedWithoutSaturation(__ubuf__ int16_t* y, __ubuf__ int32_t* a) {
  Reg::RegTensor<int32_t> wide;
  Reg::RegTensor<int16_t> narrow;
  Reg::MaskReg all = Reg::CreateMask<uint8_t>(), first = Reg::CreateMask<int16_t, Reg::MaskPattern::VL1>();
  Reg::LoadAlign(wide, a);
  Reg::Cast<int16_t, int32_t, kTrait<Reg::RegLayout::ZERO, RoundMode::UNKNOWN, Reg::SatMode::NO_SAT>>(narrow, wide, all);
  Reg::StoreAlign(y, narrow, first);
}
#define NARROWED(control, result)                                                                   \
  ROW_WITH(Setup().A({0x12345}), OF(To<int16_t, int32_t>),                                          \
           (SetCtrlSpr<60, 60>(control >> 1); SetCtrlSpr<59, 59>(control & 1); \
            asc_vf_call<NarrowedWithoutSaturation>(Pointer<T>(kY), Pointer<U>(kA))), \
           at.Starts({result}))
NARROWED(0b00, 0x2345);
NARROWED(0b10, 0x7FFF);
NARROWED(0b11, 0x2345);

// Two registers hold 64 elements of 64 bits.
FUNCTION_ROW(Longs, (Reg::RegTensor<T, Reg::RegTraitNumTwo> u, v; Reg::MaskReg m = Reg::CreateMask<T, Reg::MaskPattern::ALL, Reg::RegTraitNumTwo>();
                     Reg::LoadAlign(u, pa); Reg::LoadAlign(v, pb); Reg::Sub(u, u, v, m); Reg::StoreAlign(py, u, m)),
             BELOW(64, a[i] - b[i]));
// clang-format on
