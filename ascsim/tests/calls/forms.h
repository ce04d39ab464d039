// Which elements a call works on, in its count, mask and repeat forms.
#pragma once

#include "on_core.h"

namespace forms {

using namespace AscendC;
using namespace on_core;
using testing::ElementsAre;

TEST(Forms, ACountLeavesTheRestAlone) {
  OnCore([] {
    const auto y = Holding<float>({-1});
    Muls(y, Counting<float>(), 2.0f, 67);
    EXPECT_THAT(Values(y[64], 5), ElementsAre(128, 130, 132, -1, -1));
  });
}

TEST(Forms, AMaskOfLanesAppliesToEachRepeat) {
  OnCore([] {
    const auto y = Holding<float>({-1});
    Adds(y, Counting<float>(), 1.0f, 2, 2, {1, 1, 8, 8});
    EXPECT_THAT(Values(y, 3), ElementsAre(1, 2, -1));
    EXPECT_THAT(Values(y[64], 3), ElementsAre(65, 66, -1));
    EXPECT_THAT(Values(y[128], 1), ElementsAre(-1));
  });
}

TEST(Forms, AMaskOfBitsHasHoles) {
  OnCore([] {
    const auto y = Holding<half>({-1});
    uint64_t mask[2] = {0b101, 0b10};
    Abs(y, Counting<half>(), mask, 1, {1, 1, 8, 8});
    EXPECT_THAT(Values(y, 4), ElementsAre(0, -1, 2, -1));
    EXPECT_THAT(Values(y[64], 3), ElementsAre(-1, 65, -1));
  });
}

TEST(Forms, StridesCountBlocksAndZeroBroadcasts) {
  OnCore([] {
    const auto y = Fresh<float>();
    const auto x = Counting<float>();
    Add(y, x, x, 64, 2, {1, 2, 0, 8, 16, 0});
    EXPECT_THAT(Values(y, 3, 8), ElementsAre(0, 16, 32));
    EXPECT_THAT(Values(y[64], 2), ElementsAre(128, 130));
  });
}

TEST(Forms, ACounterSetOnceServesLaterCalls) {
  OnCore([] {
    const auto y = Holding<float>({-1});
    const auto x = Counting<float>();
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(130);
    Mul<float, false>(y, x, x, MASK_PLACEHOLDER, 1, {1, 1, 1, 8, 8, 8});
    SetMaskNorm();
    ResetMask();
    EXPECT_THAT(Values(y[128], 3), ElementsAre(128 * 128, 129 * 129, -1));
  });
}

TEST(Forms, CopyAloneCountsWithinEachRepeat) {
  OnCore([] {
    const auto y = Holding<float>({-1});
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(80);
    Copy<float, false>(y, Counting<float>(), MASK_PLACEHOLDER, 2, {1, 2, 16, 1});
    SetMaskNorm();
    ResetMask();
    EXPECT_THAT(Values(y[64], 3, 8), ElementsAre(128, 144, -1));
    EXPECT_THAT(Values(y[128], 2, 8), ElementsAre(8, 24));
  });
}

TEST(Forms, TheThreeFusedCallsDifferInWhatTheyAdd) {
  OnCore([] {
    const auto a = Holding<float>({3});
    const auto b = Holding<float>({5});
    const auto fused = Holding<float>({2});
    const auto accumulated = Holding<float>({2});
    const auto scaled = Holding<float>({2});
    FusedMulAdd(fused, a, b, 8);
    MulAddDst(accumulated, a, b, 8);
    Axpy(scaled, a, 10.0f, 8);
    EXPECT_THAT(Values(fused, 1), ElementsAre(2 * 3 + 5));
    EXPECT_THAT(Values(accumulated, 1), ElementsAre(2 + 3 * 5));
    EXPECT_THAT(Values(scaled, 1), ElementsAre(2 + 3 * 10));
  });
}

TEST(Forms, CompareGivesBitsLowestFirstAndSelectReadsThem) {
  OnCore([] {
    const auto x = Holding<float>({1, 5, 2, 7});
    const auto bits = Fresh<uint8_t>();
    const auto y = Fresh<float>();
    Compares(bits, x, 3.0f, CMPMODE::LT, 64);
    EXPECT_THAT(Values(bits, 1), ElementsAre(0b01010101));
    Select(y, bits, x, -1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    EXPECT_THAT(Values(y, 4), ElementsAre(1, -1, 2, -1));
    Select(y, bits, x, Counting<float>(), SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
    EXPECT_THAT(Values(y, 4), ElementsAre(1, 1, 2, 3));
  });
}

TEST(Forms, ReductionsOfATensorARepeatAndABlock) {
  OnCore([] {
    const auto x = Counting<float>();
    const auto y = Fresh<float>();
    ReduceSum(y, x, Fresh<float>(), 1000);
    EXPECT_THAT(Values(y, 1), ElementsAre(999 * 1000 / 2));
    WholeReduceSum(y, x, 4, 2, 1, 1, 8);
    EXPECT_THAT(Values(y, 2), ElementsAre(0 + 1 + 2 + 3, 64 + 65 + 66 + 67));
    BlockReduceMax(y, x, 1, 64, 1, 1, 8);
    EXPECT_THAT(Values(y, 3), ElementsAre(7, 15, 23));
  });
}

TEST(Forms, GatherTakesByteOffsets) {
  OnCore([] {
    const auto y = Fresh<float>();
    Gather(y, Counting<float>(), Holding<uint32_t>({40, 0, 4}), 8, 3);
    EXPECT_THAT(Values(y, 3), ElementsAre(12, 2, 3));
  });
}

TEST(Forms, ShiftsKeepTheSignOfSignedTypesOnly) {
  OnCore([] {
    const auto is_signed = Holding<int16_t>({-8});
    const auto is_unsigned = Holding<int16_t>({-8}).ReinterpretCast<uint16_t>();
    ShiftRight(is_signed, is_signed, int16_t{1}, 16);
    ShiftRight(is_unsigned, is_unsigned, uint16_t{1}, 16);
    EXPECT_THAT(Values(is_signed, 1), ElementsAre(-4));
    EXPECT_THAT(Values(is_unsigned, 1), ElementsAre(0x7ffc));
  });
}

TEST(Forms, APaddedCopyFillsWholeBlocks) {
  const std::vector<float> host = {1, 2, 3, 4, 5, 6, 7, 8};
  void* device = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  ASSERT_EQ(aclrtMalloc(&device, 32, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  aclrtMemcpy(device, 32, host.data(), 32, ACL_MEMCPY_HOST_TO_DEVICE);
  OnCore([&] {
    GlobalTensor<float> x;
    x.SetGlobalBuffer((__gm__ float*)device);
    const auto y = Fresh<float>();
    DataCopyPad(y, x[1], {2, 8, 4, 0, 0}, DataCopyPadExtParams<float>{true, 1, 1, -1});
    EXPECT_THAT(Values(y, 4), ElementsAre(-1, 2, 3, -1));
    EXPECT_THAT(Values(y[8], 4), ElementsAre(-1, 5, 6, -1));
  });
  aclrtFree(device);
}

}  // namespace forms
