// Elementwise calls on LocalTensors, each in its three forms: with a count, with a mask of lanes
// and with a mask of bits.
#pragma once

#include "table.h"

using Formula = Want (*)(Real a, Real b, Real d);
#define FORMULA(...) [](Real a, Real b, Real d) -> Want { return __VA_ARGS__; }

// The count is three more than a repeat.
inline Want Counted(const At& at, Formula formula, bool has_scalar) {
  return BELOW(at.lanes + 3, formula(at.a[at.i], at.b[has_scalar ? 0 : at.i], at.d[at.i]));
}

// Two repeats. In blocks, those of y are 9 apart, those of a 16 and those of b 0; a skips every
// other block within a repeat.
#define UNARY_STRIDES UnaryRepeatParams(1, 2, 9, 16)
#define BINARY_STRIDES BinaryRepeatParams(1, 2, 1, 9, 16, 0)
constexpr uint64_t kHoles[2] = {0x8000'0000'F0F0'0A05, 0x4000'0000'0000'0102};
#define HOLES uint64_t holes[2] = {kHoles[0], lanes > 64 ? kHoles[1] : 0}

inline Want Repeated(const At& at, Formula formula, bool has_scalar, bool has_holes) {
  const int pitch = 9 * 32 / at.out.bytes, block = 32 / at.in.bytes;
  const int repeat = at.i / pitch, lane = at.i % pitch;
  if (repeat >= 2 || lane >= at.lanes) return at.d[at.i];
  const bool is_active =
      has_holes ? (kHoles[lane / 64] >> lane % 64 & 1) != 0 : lane < at.lanes - 3;
  const Real a = at.a[(16 * repeat + lane / block * 2) * block + lane % block];
  return WHERE(is_active, formula(a, at.b[has_scalar ? 0 : lane], at.d[at.i]));
}

// `operands` are those before the count or the mask.
#define COUNT_FORM(setup, Listed, Name, operands, has_scalar, ...) \
  ROW_WITH(setup, Listed, (Name(UNWRAP operands, lanes + 3)),      \
           Counted(at, FORMULA(__VA_ARGS__), has_scalar))
#define FORMS(setup, Listed, Name, operands, strides, has_scalar, ...)       \
  COUNT_FORM(setup, Listed, Name, operands, has_scalar, __VA_ARGS__);        \
  ROW_WITH(setup, Listed, (Name(UNWRAP operands, lanes - 3, 2, strides)),    \
           Repeated(at, FORMULA(__VA_ARGS__), has_scalar, false));           \
  ROW_WITH(setup, Listed, (HOLES; Name(UNWRAP operands, holes, 2, strides)), \
           Repeated(at, FORMULA(__VA_ARGS__), has_scalar, true))

#define UNARY_WITH(setup, Listed, Name, ...) \
  FORMS(setup, Listed, Name, (y, a), UNARY_STRIDES, false, __VA_ARGS__)
#define UNARY(...) UNARY_WITH(Setup(), __VA_ARGS__)
#define BINARY(Listed, Name, ...) \
  FORMS(Setup(), Listed, Name, (y, a, b), BINARY_STRIDES, false, __VA_ARGS__)
#define WITH_SCALAR(Listed, Name, ...) \
  FORMS(Setup().B({3}), Listed, Name, (y, a, s), UNARY_STRIDES, true, __VA_ARGS__)
#define COUNT_ONLY(Listed, Name, operands, ...) \
  COUNT_FORM(Setup(), Listed, Name, operands, false, __VA_ARGS__)
#define COUNT_ONLY_WITH_SCALAR(Listed, Name, ...) \
  COUNT_FORM(Setup().B({3}), Listed, Name, (y, a, s), true, __VA_ARGS__)

inline const Setup kPositive = Setup().A(Ramp(0.25, 0.375, 101));
inline const Setup kExponents = Setup().A(Ramp(-9, 0.1875, 101));
inline const Setup kDistances = Setup().B({0, 1, 2, 3, 1});
inline int64_t Whole(Real value) { return static_cast<int64_t>(value); }
// The 910B's Reciprocal and Rsqrt are documented to miss even 1e-3.
inline Want Reciprocated(Real value) { return BY_CHIP(Within(value, value / 256), Ulps(value, 1)); }

using Sums = BY_CHIP(Arithmetic, Wide);
using ScalarSums = BY_CHIP(Arithmetic, Arithmetic::With<bfloat16_t>);
using Logic = BY_CHIP(Shorts, OF(int16_t, uint16_t, int32_t, uint32_t));
using Shifted = Shorts::With<int32_t, uint32_t>;
using Narrowed = Types<To<int8_t, half>, To<int8_t, int16_t>, To<half, float>>;
using Accumulated = Floats::With<To<float, half>>;

// clang-format off
UNARY(BY_CHIP(Floats, Arithmetic), Abs, fabsl(a));
UNARY(OF(half, float, int32_t), Relu, fmaxl(a, 0));
UNARY(Logic, Not, -a - 1);
UNARY_WITH(kExponents, Floats, Exp, Ulps(expl(a), 1));
UNARY_WITH(kPositive, Floats, Ln, Ulps(logl(a), 1));
UNARY_WITH(kPositive, Floats, Sqrt, Ulps(sqrtl(a), 1));
UNARY_WITH(kPositive, Floats, Rsqrt, Reciprocated(1 / sqrtl(a)));
UNARY_WITH(kPositive, Floats, Reciprocal, Reciprocated(1 / a));

BINARY(Sums, Add, a + b);
BINARY(Sums, Sub, a - b);
BINARY(Sums, Mul, a * b);
BINARY(BY_CHIP(Floats, Arithmetic), Div, Ulps(a / b, 1));
BINARY(Sums, Max, fmaxl(a, b));
BINARY(Sums, Min, fminl(a, b));
BINARY(Logic, And, Whole(a) & Whole(b));
BINARY(Logic, Or, Whole(a) | Whole(b));
BINARY(OF(half, float, int16_t), AddRelu, fmaxl(a + b, 0));
BINARY(OF(half, float, int16_t), SubRelu, fmaxl(a - b, 0));
BINARY(Narrowed, AddReluCast, fmaxl(a + b, 0));
BINARY(Narrowed, SubReluCast, fmaxl(a - b, 0));
BINARY(OF(To<int8_t, half>), MulCast, a * b);
BINARY(OF(To<uint8_t, half>), MulCast, fmaxl(a * b, 0));
BINARY(Accumulated, MulAddDst, a * b + d);
BINARY(Floats, FusedMulAdd, a * d + b);
BINARY(Floats, MulAddRelu, fmaxl(a * d + b, 0));
BINARY(Floats, FusedMulAddRelu, fmaxl(a * d + b, 0));

WITH_SCALAR(ScalarSums, Adds, a + b);
WITH_SCALAR(ScalarSums, Muls, a * b);
WITH_SCALAR(ScalarSums, Maxs, fmaxl(a, b));
WITH_SCALAR(ScalarSums, Mins, fminl(a, b));
WITH_SCALAR(Floats, LeakyRelu, a > 0 ? a : a * b);
WITH_SCALAR(Accumulated, Axpy, a * b + d);
WITH_SCALAR(Shifted, ShiftLeft, a * 8);
WITH_SCALAR(Shifted, ShiftRight, floorl(a / 8));
ROW(OF(int16_t, int32_t), (ShiftRight(y, a, T(2), lanes, 1, {1, 1, 8, 8}, true)),
    BELOW(lanes, floorl(a[i] / 4 + 0.5)));
ROW_WITH(Setup().A({0xFFF8}), OF(uint16_t), (ShiftRight(y, a, T(1), 1)), at.Starts({0x7FFC}));

ROW(Wide, (Duplicate(y, s, lanes + 3)), BELOW(lanes + 3, b[0]));
ROW(Wide, (Duplicate(y, s, lanes - 3, 2, 1, 9)), Repeated(at, FORMULA(b), true, false));
ROW(Wide, (HOLES; Duplicate(y, s, holes, 2, 1, 9)), Repeated(at, FORMULA(b), true, true));
ROW(Wide, (Copy(y, a, lanes - 3, 2, CopyRepeatParams(1, 2, 9, 16))), Repeated(at, FORMULA(a), false, false));
ROW(Wide, (HOLES; Copy(y, a, holes, 2, {1, 2, 9, 16})), Repeated(at, FORMULA(a), false, true));

// Whole tensors.
ROW(Floats, (y = a + b), a[i] + b[i]);
ROW(Floats, (y = a - b), a[i] - b[i]);
ROW(Floats, (y = a * b), a[i] * b[i]);
ROW(Floats, (y = a / b), Ulps(a[i] / b[i], 1));
ROW(Shorts, (y = a & b), Whole(a[i]) & Whole(b[i]));
ROW(Shorts, (y = a | b), Whole(a[i]) | Whole(b[i]));

// Masks that are set once, for later calls.
#define SQUARE Mul<T, false>(y, a, a, MASK_PLACEHOLDER, 1, {1, 1, 1, 8, 8, 8})
ROW(Floats, (SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(130); SQUARE; SetMaskNorm(); ResetMask()),
    BELOW(130, a[i] * a[i]));
ROW(Floats, (SetVectorMask<T>(5); SQUARE; ResetMask()), BELOW(5, a[i] * a[i]));
ROW(Half, (SetVectorMask<T>(2, 5); SQUARE; ResetMask()), WHERE(i == 0 || i == 2 || i == 65, a[i] * a[i]));
// Three blocks and 16 lanes; the second mask is not set.
ROW(Float, (AscendCUtils::SetMask<T>(3 * AscendCUtils::GetC0Count(4) + AscendCUtils::GetBitSize(2));
            AscendCUtils::SetMask<T, false>(AscendCUtils::GetC0Size()); SQUARE; AscendCUtils::ResetMask()),
    BELOW(40, a[i] * a[i]));
ROW(Floats, (SetVectorMask<T>(5); ResetMask(); SQUARE), BELOW(lanes, a[i] * a[i]));
// Copy alone keeps its repeats in counter mode, and counts within each.
ROW(Float, (SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(80);
            Copy<T, false>(y, a, MASK_PLACEHOLDER, 2, {1, 2, 16, 1}); SetMaskNorm(); ResetMask()),
    WHERE(i < 256 && i % 128 < 80, a[i / 128 * 8 + i % 128 / 8 * 16 + i % 8]));

#if CHIP == 950
using Outer = Longs::With<int8_t, uint8_t>;  // These have only the count form.
COUNT_ONLY(OF(int8_t, int64_t), Abs, (y, a), fabsl(a));
COUNT_ONLY(OF(int8_t, int16_t, int32_t, int64_t, half, float), Neg, (y, a), -a);
COUNT_ONLY(OF(int64_t), Relu, (y, a), fmaxl(a, 0));
COUNT_ONLY(Outer, Not, (y, a), -a - 1);
COUNT_ONLY(Outer, Add, (y, a, b), a + b);
COUNT_ONLY(Outer, Sub, (y, a, b), a - b);
COUNT_ONLY(Longs, Mul, (y, a, b), a * b);
COUNT_ONLY(Longs, Div, (y, a, b), a / b);
COUNT_ONLY(Outer, Max, (y, a, b), fmaxl(a, b));
COUNT_ONLY(Outer, Min, (y, a, b), fminl(a, b));
COUNT_ONLY(Outer, And, (y, a, b), Whole(a) & Whole(b));
COUNT_ONLY(Outer, Or, (y, a, b), Whole(a) | Whole(b));
COUNT_ONLY(Floats, Prelu, (y, a, b), a > 0 ? a : a * b);
COUNT_ONLY(Longs, MulAddDst, (y, a, b), a * b + d);
COUNT_ONLY(OF(bfloat16_t, int64_t, uint64_t), FusedMulAdd, (y, a, b), a * d + b);
COUNT_ONLY(OF(To<float, int64_t>, To<int32_t, int64_t>), MulCast, (y, a, b), a * b);
COUNT_ONLY(Every, Copy, (y, a), a);
COUNT_ONLY_WITH_SCALAR(Outer, Adds, a + b);
COUNT_ONLY_WITH_SCALAR(Longs, Muls, a * b);
COUNT_ONLY_WITH_SCALAR(Outer, Maxs, fmaxl(a, b));
COUNT_ONLY_WITH_SCALAR(Outer, Mins, fminl(a, b));
COUNT_ONLY_WITH_SCALAR(Outer, ShiftLeft, a * 8);
COUNT_ONLY_WITH_SCALAR(Outer, ShiftRight, floorl(a / 8));
WITH_SCALAR(ScalarSums, Subs, a - b);
WITH_SCALAR(Floats, Divs, Ulps(a / b, 1));
WITH_SCALAR(Shorts, Ands, Whole(a) & Whole(b));
WITH_SCALAR(Shorts, Ors, Whole(a) | Whole(b));
COUNT_FORM(kDistances, OF(int8_t, int16_t, int32_t, int64_t), ShiftLeft, (y, a, b), false, a * exp2l(b));
COUNT_FORM(kDistances, OF(int8_t, int16_t, int32_t, int64_t), ShiftRight, (y, a, b), false, floorl(a / exp2l(b)));

// The scalar may come first, or be a tensor's first element.
constexpr BinaryConfig kScalarFirst = {0};
FORMS(Setup(), Floats, Subs, (y, s, a), UNARY_STRIDES, true, b - a);
FORMS(Setup(), Floats, Divs, (y, s, a), UNARY_STRIDES, true, Ulps(b / a, 1));
FORMS(Setup(), Floats, Subs, (y, a, b), UNARY_STRIDES, true, a - b);
ROW(Floats, (Subs<BinaryDefaultType, true, kScalarFirst>(y, b, a, 9)), BELOW(9, b[0] - a[i]));
ROW(Every, (Duplicate(y, a, 9)), BELOW(9, a[0]));
#endif
// clang-format on
