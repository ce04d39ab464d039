// Cast, in each rounding mode that each pair of types has.
#pragma once

#include "elementwise.h"

constexpr RoundMode kModes[] = {RoundMode::CAST_NONE, RoundMode::CAST_RINT,  RoundMode::CAST_FLOOR,
                                RoundMode::CAST_CEIL, RoundMode::CAST_ROUND, RoundMode::CAST_TRUNC,
                                RoundMode::CAST_ODD};
constexpr const char* kModeNames[] = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"};

// Ties and near ties of the integers, of bfloat16_t above 256 and of half above 2048.
inline const Setup kTies =
    Setup().A({2.5, 3.5, -2.5,   -0.3, 0.7,  0,     100,    -100, 127.5, 200,   -200,
               257, 259, 257.01, 2049, 2051, -2049, 2048.5, 2052, 40000, -40000});
inline const Setup kFloatTies = Setup().A({16777217, 16777219, -16777217, 33554433, 5});

// Runs the modes from `first` to `last` of kModes, each into its own 64 elements.
#define CASTS(setup, Listed, first, last)                                                          \
  ROW_WITH(setup, Listed,                                                                          \
           (for (int mode = first; mode <= last; ++mode) Cast(y[64 * mode], a, kModes[mode], 64)), \
           i / 64 < first || i / 64 > last ? d[i] : at.Converted(a[i % 64], kModeNames[i / 64]))

// clang-format off
CASTS(kTies, OF(To<half, float>), 0, 6);
CASTS(kTies, OF(To<bfloat16_t, float>, float, To<int16_t, float>, To<int32_t, float>, To<int64_t, float>,
                To<int16_t, half>, To<int32_t, half>, To<int32_t, bfloat16_t>), 1, 5);
CASTS(kTies, OF(To<int8_t, half>, To<uint8_t, half>, To<half, int16_t>), 0, 5);
CASTS(kTies, OF(To<float, half>, To<float, bfloat16_t>, To<half, int8_t>, To<half, uint8_t>, To<float, int16_t>,
                To<int16_t, int32_t>, To<int64_t, int32_t>, To<int32_t, int64_t>), 0, 0);
CASTS(kFloatTies, OF(To<float, int32_t>), 0, 5);
CASTS(kFloatTies, OF(To<float, int64_t>), 1, 5);
FORMS(Setup(), OF(To<half, float>, To<float, half>), Cast, (y, a, RoundMode::CAST_NONE), UNARY_STRIDES, false, a);
ROW(OF(To<half, int32_t>), (SetDeqScale(half(0.25f)); Cast(y, a, RoundMode::CAST_NONE, 70)), BELOW(70, a[i] / 4));

// int4b_t, low nibble first.
ROW_WITH(Setup().A({1, -2, 20, -20}), OF(To<uint8_t, half>),
         (Cast(y.template ReinterpretCast<int4b_t>(), a, RoundMode::CAST_RINT, 128)), BELOW(64, i % 2 ? 0x87 : 0xE1));
ROW_WITH(Setup().A({0xE1}), OF(To<half, uint8_t>),
         (Cast(y, a.template ReinterpretCast<int4b_t>(), RoundMode::CAST_NONE, 128)), BELOW(128, i % 2 ? -2 : 1));

// Scalars.
ROW_WITH(Setup().B({-2.5}), OF(To<int32_t, float>),
         (Note(y, Cast<U, T, RoundMode::CAST_ROUND>(s), Cast<U, T, RoundMode::CAST_RINT>(s),
               ScalarCast<U, T, RoundMode::CAST_FLOOR>(s), ScalarCast<U, T, RoundMode::CAST_CEIL>(s))),
         at.Starts({-3, -2, -3, -2}));
ROW_WITH(Setup().B({2048.5}), OF(To<half, float>), (y.SetValue(0, Cast<U, T, RoundMode::CAST_ODD>(s))), at.Starts({2050}));
ROW_WITH(Setup().B({259}), OF(To<bfloat16_t, float>), (y.SetValue(0, ToBfloat16(s)); y.SetValue(1, Cast(s))),
         at.Starts({260, 260}));
ROW(OF(To<float, bfloat16_t>), (y.SetValue(0, ToFloat(s)); y.SetValue(1, Cast(s))), at.Starts({b[0], b[0]}));

#if CHIP == 950
CASTS(kTies, OF(To<bfloat16_t, half>, To<half, bfloat16_t>), 1, 5);
CASTS(kTies, OF(To<int16_t, int8_t>, To<int32_t, int8_t>, To<uint16_t, uint8_t>, To<uint32_t, uint8_t>,
                To<int32_t, int16_t>, To<uint8_t, int16_t>, To<uint8_t, uint16_t>, To<uint32_t, uint16_t>,
                To<uint8_t, int32_t>, To<uint16_t, int32_t>, To<uint8_t, uint32_t>, To<int16_t, uint32_t>,
                To<uint16_t, uint32_t>), 0, 0);
CASTS(kPositive, OF(To<uint32_t, int16_t>), 0, 0);
#endif
// clang-format on
