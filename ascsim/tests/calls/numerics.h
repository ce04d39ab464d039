// How instructions round. Expected values are worked out from IEEE 754 and the manual.
#pragma once

#include "table.h"

// clang-format off
// 2049 is a tie in half, and goes to even at each step.
ROW_WITH(Setup().A({2048}).B({1}), Half, (Adds(y, a, s, 1); Adds(y, y, s, 1)), at.Starts({2048}));

// The 910B's Reciprocal keeps 9 bits, and the nearest such number is this far from a third.
ROW_WITH(Setup().A({3}).B({1.0L / 3}), OF(To<int32_t, float>),
         (Reciprocal(a, a, 1); Sub(a, a, b, 1); Abs(a, a, 1); Note(y, a.GetValue(0) > 1e-4f)),
         at.Starts({BY_CHIP(1, 0)}));

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which a rounded product loses. Only the 950 fuses.
ROW_WITH(Setup().A({1 + 0x1p-12}).B({-1 - 0x1p-11}).D({1 + 0x1p-12}), Float, (FusedMulAdd(y, a, b, 1)),
         at.Starts({BY_CHIP(0, 0x1p-24)}));

// Only the 950 flushes subnormal results, and only those of its inexact instructions.
inline const Setup kTiny = Setup().A({0x1p-120}).B({1024});
ROW_WITH(kTiny, Float, (Div(y, a, b, 1)), at.Starts({BY_CHIP(0x1p-130, 0)}));
ROW_WITH(kTiny, Float, (Muls(y, a, 0x1p-10f, 1)), at.Starts({0x1p-130}));

inline const Setup kNans = Setup().A({NAN, 1, 3}).B({1, NAN, 2});
ROW_WITH(kNans, Floats, (Max(y, a, b, 3)), at.Starts({NAN, NAN, 3}));
ROW_WITH(kNans, Float, (Mins(y, a, 2.0f, 3)), at.Starts({NAN, 1, 2}));

// e lies between these two floats, nearer to the first.
ROW_WITH(Setup().A({1, 0}), Float, (Exp(y, a, 2)), at.Starts({0x1.5bf0a8p+1, 1}));
ROW_WITH(Setup().A({1, 0}).WorstCase(), Float, (Exp(y, a, 2)), at.Starts({0x1.5bf0aap+1, 1}));

// Memory that nothing has written is NaN.
ROW_WITH(Setup().Unchecked(), Floats, (Abs(y, Local<T>(kRegions), 1)), at.Starts({NAN}));

// A kernel built for one type and given another: 1.0f is the halves 0 and 1.875.
ROW_WITH(Setup().A({1}), OF(To<half, float>), (Abs(y, a.template ReinterpretCast<T>(), 2)), at.Starts({0, 1.875}));

// Clearing bit 48 of CTRL keeps half results finite.
inline const Setup kHuge = Setup().A({60000});
ROW_WITH(kHuge, Half, (Add(y, a, a, 1)), at.Starts({INFINITY}));
ROW_WITH(kHuge, Half, (const int64_t old = GetCtrlSpr<48, 48>(); SetCtrlSpr<48, 48>(0); Add(y, a, a, 1);
                       SetCtrlSpr<48, 48>(old); Add(y[16], a, a, 1)),
         i == 16 ? INFINITY : at.Starts({65504}));
ROW_WITH(kHuge, Half, (AscendCUtils::SetOverflow(0); Add(y, a, a, 1); AscendCUtils::SetOverflow(1); Add(y[16], a, a, 1)),
         i == 16 ? INFINITY : at.Starts({65504}));

#if CHIP == 950
constexpr DivConfig kDivKeepsSubnormals = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr ExpConfig kExpKeepsSubnormals = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr LnConfig kLnKeepsSubnormals = {LnAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr SqrtConfig kSqrtKeepsSubnormals = {SqrtAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr RsqrtConfig kRsqrtKeepsSubnormals = {RsqrtAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr ReciprocalConfig kReciprocalKeepsSubnormals = {ReciprocalAlgo::PRECISION_1ULP_FTZ_FALSE};
inline const Setup kSubnormal = Setup().A({0x1p-130});
ROW_WITH(kTiny, Float, (Div<T, kDivKeepsSubnormals>(y, a, b, 1)), at.Starts({0x1p-130}));
ROW_WITH(Setup().A({-95}), Float, (Exp(y, a, 1)), at.Starts({0}));
ROW_WITH(Setup().A({-95}), Float, (Exp<T, kExpKeepsSubnormals>(y, a, 1)), at.Starts({Ulps(expl(-95), 1)}));
ROW_WITH(kSubnormal, Float, (Ln<T, kLnKeepsSubnormals>(y, a, 1)), at.Starts({Ulps(logl(a[0]), 1)}));
ROW_WITH(kSubnormal, Float, (Sqrt<T, kSqrtKeepsSubnormals>(y, a, 1)), at.Starts({0x1p-65}));
ROW_WITH(kSubnormal, Float, (Rsqrt<T, kRsqrtKeepsSubnormals>(y, a, 1)), at.Starts({0x1p65}));
ROW_WITH(Setup().A({0x1p127}), Float, (Reciprocal<T, kReciprocalKeepsSubnormals>(y, a, 1)), at.Starts({0x1p-127}));
#endif
// clang-format on
