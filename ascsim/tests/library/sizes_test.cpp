// The host's scratch sizes, against the figures of the vendor's toolkit.
#include <gtest/gtest.h>

#include <cstdint>
#include <utility>

#include "ascsim/session.h"
#include "tiling/tiling_api.h"

namespace {

using namespace AscendC;
using Sizes = std::pair<uint32_t, uint32_t>;  // The most, and the least.

constexpr bool kIs950 = CHIP == 950;
constexpr uint32_t kCount = 128 * 128;

class ScratchSizes : public testing::Test {
 protected:
  Sizes Of(void (*function)(const ge::Shape&, uint32_t, bool, uint32_t&, uint32_t&),
           uint32_t element_bytes, bool reuses_source = false) {
    function(shape_, element_bytes, reuses_source, sizes_.first, sizes_.second);
    return sizes_;
  }

  const ascsim::Session session_{{.chip = kIs950 ? "950" : "910b"}};
  const ge::Shape shape_{{128, 128}};
  Sizes sizes_;
};

TEST_F(ScratchSizes, AreTilesOfTheSourceAndAtLeastARepeatOfEach) {
  EXPECT_EQ(Of(GetErfMaxMinTmpSize, 4), Sizes(3 * 4 * kCount, 3 * 256));
  EXPECT_EQ(Of(GetErfMaxMinTmpSize, 2), Sizes(8 * 2 * kCount, 8 * 256));
  EXPECT_EQ(Of(GetSinMaxMinTmpSize, 4, true), Sizes(2 * 4 * kCount, 2 * 256));
  EXPECT_EQ(Of(GetLogMaxMinTmpSize, 4), Sizes(0, 0));
  EXPECT_EQ(Of(GetLog2MaxMinTmpSize, 2), Sizes(4 * kCount, 256));
  EXPECT_EQ(Of(GetClampMaxMinTmpSize, 4), Sizes(kCount, 64));
}

TEST_F(ScratchSizes, DependOnTheChip) {
  EXPECT_EQ(Of(GetLgammaMaxMinTmpSize, 4),
            kIs950 ? Sizes(4 * kCount, 4 * kCount) : Sizes(8 * 4 * kCount, 8 * 256));
  EXPECT_EQ(Of(GetDigammaMaxMinTmpSize, 4), kIs950 ? Sizes(0, 0) : Sizes(7 * 4 * kCount, 7 * 256));
}

TEST_F(ScratchSizes, OfSwiGLUTakeTheReuseFlagLast) {
  GetSwiGLUMaxMinTmpSize(shape_, 2, sizes_.first, sizes_.second, false);
  EXPECT_EQ(sizes_, Sizes(6 * 2 * kCount, 6 * 256));
}

TEST_F(ScratchSizes, DecideHowManyRowsSoftMaxTakesAtOnce) {
  constexpr uint32_t kRowBytes = (16 + 128 + 64) * 4;
  EXPECT_EQ(GetSoftMaxMaxTmpSize(shape_, 2, true), 128 * kRowBytes);
  optiling::SoftMaxTiling planned;
  SoftMaxTilingFunc(shape_, 2, 100 * 1024, planned);
  EXPECT_EQ(planned.get_srcM(), 128);
  EXPECT_EQ(planned.get_splitM(), 64);
  EXPECT_EQ(planned.get_tailM(), 0);
}

}  // namespace
