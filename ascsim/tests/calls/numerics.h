// How instructions round. Expected values are worked out by hand from IEEE 754 and the manual.
#pragma once

#include <cmath>
#include <limits>

#include "on_core.h"

namespace numerics {

using namespace AscendC;
using namespace on_core;
using testing::ElementsAre;
using testing::IsNan;

constexpr bool kIs3510 = __NPU_ARCH__ == 3510;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

TEST(Numerics, HalfArithmeticRoundsAtEveryStep) {
  OnCore([] {
    const auto sum = Holding<half>({2048});
    Adds(sum, sum, half(1), 16);
    Adds(sum, sum, half(1), 16);
    EXPECT_THAT(Values(sum, 1), ElementsAre(2048)) << "2049 is a tie, and goes to even";
  });
}

TEST(Numerics, EveryCastModeToIntegers) {
  OnCore([] {
    const auto from = Holding<float>({2.5f, 3.5f, -2.5f, -0.3f, 0.7f});
    const auto cast = [&](RoundMode mode) {
      const auto to = Fresh<int32_t>();
      Cast(to, from, mode, 5);
      return Values(to, 5);
    };
    EXPECT_THAT(cast(RoundMode::CAST_RINT), ElementsAre(2, 4, -2, 0, 1));
    EXPECT_THAT(cast(RoundMode::CAST_ROUND), ElementsAre(3, 4, -3, 0, 1));
    EXPECT_THAT(cast(RoundMode::CAST_FLOOR), ElementsAre(2, 3, -3, -1, 0));
    EXPECT_THAT(cast(RoundMode::CAST_CEIL), ElementsAre(3, 4, -2, 0, 1));
    EXPECT_THAT(cast(RoundMode::CAST_TRUNC), ElementsAre(2, 3, -2, 0, 0));
  });
}

// From 2048 to 4096, float16 has every second integer.
TEST(Numerics, EveryCastModeToHalf) {
  OnCore([] {
    const auto from = Holding<float>({2049, 2051, -2049, 2048.5f, 2052});
    const auto cast = [&](RoundMode mode) {
      const auto to = Fresh<half>();
      Cast(to, from, mode, 5);
      return Values(to, 5);
    };
    EXPECT_THAT(cast(RoundMode::CAST_NONE), ElementsAre(2048, 2052, -2048, 2048, 2052));
    EXPECT_THAT(cast(RoundMode::CAST_RINT), ElementsAre(2048, 2052, -2048, 2048, 2052));
    EXPECT_THAT(cast(RoundMode::CAST_ROUND), ElementsAre(2050, 2052, -2050, 2048, 2052));
    EXPECT_THAT(cast(RoundMode::CAST_FLOOR), ElementsAre(2048, 2050, -2050, 2048, 2052));
    EXPECT_THAT(cast(RoundMode::CAST_CEIL), ElementsAre(2050, 2052, -2048, 2050, 2052));
    EXPECT_THAT(cast(RoundMode::CAST_TRUNC), ElementsAre(2048, 2050, -2048, 2048, 2052));
    EXPECT_THAT(cast(RoundMode::CAST_ODD), ElementsAre(2050, 2050, -2050, 2050, 2052));
  });
}

TEST(Numerics, BFloat16HasEightBits) {
  OnCore([] {
    const auto narrow = Fresh<bfloat16_t>();
    const auto wide = Fresh<float>();
    Cast(narrow, Holding<float>({257, 259, 257.01f}), RoundMode::CAST_RINT, 3);
    Cast(wide, narrow, RoundMode::CAST_NONE, 3);
    EXPECT_THAT(Values(wide, 3), ElementsAre(256, 260, 258));
  });
}

TEST(Numerics, ReciprocalMisses1e4OnThe910BOnly) {
  OnCore([] {
    const auto x = Counting<float>();
    const auto y = Fresh<float>();
    Reciprocal(y, x[8], 1000);
    double worst = 0;
    for (int i = 0; i < 1000; ++i) worst = std::max(worst, std::abs(y(i) * (i + 8.0) - 1));
    EXPECT_GT(worst, kIs3510 ? 0 : 1e-3);
    EXPECT_LT(worst, kIs3510 ? 1.2e-7 : 4e-3);
  });
}

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which the rounded product loses.
TEST(Numerics, OnlyThe950FusesItsRounding) {
  OnCore([] {
    const auto product = Holding<float>({1 + 0x1p-12f});
    FusedMulAdd(product, Holding<float>({1 + 0x1p-12f}), Holding<float>({-1 - 0x1p-11f}), 8);
    EXPECT_THAT(Values(product, 1), ElementsAre(kIs3510 ? 0x1p-24f : 0));
  });
}

TEST(Numerics, OnlyThe950FlushesSubnormalQuotients) {
  OnCore([] {
    const auto quotient = Fresh<float>();
    const auto product = Fresh<float>();
    Div(quotient, Holding<float>({0x1p-120f}), Holding<float>({1024}), 8);
    Muls(product, Holding<float>({0x1p-120f}), 0x1p-10f, 8);
    EXPECT_THAT(Values(quotient, 1), ElementsAre(kIs3510 ? 0 : 0x1p-130f));
    EXPECT_THAT(Values(product, 1), ElementsAre(0x1p-130f));
  });
}

TEST(Numerics, MaxAndMinPassNanOnFromEitherSide) {
  OnCore([] {
    const auto a = Holding<float>({kNan, 1, 3});
    const auto b = Holding<float>({1, kNan, 2});
    const auto result = Fresh<float>();
    Max(result, a, b, 3);
    EXPECT_THAT(Values(result, 3), ElementsAre(IsNan(), IsNan(), 3));
    Mins(result, a, 2.0f, 3);
    EXPECT_THAT(Values(result, 3), ElementsAre(IsNan(), 1, 2));
  });
}

// e lies between these two floats, nearer to the first.
TEST(Numerics, WorstCaseTakesTheFartherNeighbour) {
  for (const bool is_worst : {false, true}) {
    ascsim::SessionOptions options;
    if (is_worst) options.numerics = ascsim::Numerics::kWorstCase;
    OnCore(
        [&] {
          const auto x = Holding<float>({1, 0});
          Exp(x, x, 2);
          EXPECT_THAT(Values(x, 2), ElementsAre(is_worst ? 0x1.5bf0aap+1f : 0x1.5bf0a8p+1f, 1));
        },
        options);
  }
}

TEST(Numerics, FreshMemoryIsNan) {
  ascsim::SessionOptions unchecked;
  unchecked.check = false;
  OnCore([] { EXPECT_THAT(Values(Fresh<half>(), 1), ElementsAre(IsNan())); }, unchecked);
}

// The accident of a kernel built for one type and given another: 1.0f is the halves 0 and 1.875.
TEST(Numerics, Float32ReadAsFloat16KeepsItsBytes) {
  OnCore([] {
    const auto result = Fresh<half>();
    Adds(result, Holding<float>({1}).ReinterpretCast<half>(), half(0), 2);
    EXPECT_THAT(Values(result, 2), ElementsAre(0, 1.875f));
  });
}

}  // namespace numerics
