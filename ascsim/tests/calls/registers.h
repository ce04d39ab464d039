// The register API's masks, load and store modes, and cast traits.
#pragma once

#include "on_core.h"

namespace registers {

using namespace AscendC;
using namespace on_core;
using testing::ElementsAre;

// Auto-sync does not follow pointers, so the scalar unit's accesses are ordered by hand.
template <auto kFunction, class... Arguments>
void Call(Arguments... arguments) {
  PipeBarrier<PIPE_ALL>();
  asc_vf_call<kFunction>(arguments...);
  PipeBarrier<PIPE_ALL>();
}

template <class T>
__ubuf__ T* Pointer(const LocalTensor<T>& tensor) {
  return (__ubuf__ T*)tensor.GetPhyAddr();
}

__simd_vf__ inline void Doubled(__ubuf__ float* y, __ubuf__ float* x, uint32_t count) {
  Reg::RegTensor<float> value;
  for (uint16_t i = 0; i < 2; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::LoadAlign(value, x + i * 64);
    Reg::Add(value, value, value, mask);
    Reg::StoreAlign(y + i * 64, value, mask);
  }
}

TEST(Registers, UpdateMaskCountsDownToTheTail) {
  OnCore([] {
    const auto y = Holding<float>({-1});
    Call<Doubled>(Pointer(y), Pointer(Counting<float>()), 66u);
    EXPECT_THAT(Values(y[56], 11),
                ElementsAre(112, 114, 116, 118, 120, 122, 124, 126, 128, 130, -1));
  });
}

__simd_vf__ inline void AddedInThreeLanes(__ubuf__ float* y, __ubuf__ float* x) {
  Reg::RegTensor<float> value;
  Reg::MaskReg three = Reg::CreateMask<float, Reg::MaskPattern::VL3>();
  Reg::MaskReg all = Reg::CreateMask<float, Reg::MaskPattern::ALL>();
  Reg::LoadAlign(value, x);
  Reg::Adds(value, value, 10.0f, three);
  Reg::StoreAlign(y, value, all);
}

TEST(Registers, InactiveLanesOfAResultBecomeZero) {
  OnCore([] {
    const auto y = Holding<float>({-1});
    Call<AddedInThreeLanes>(Pointer(y), Pointer(Counting<float>()));
    EXPECT_THAT(Values(y, 5), ElementsAre(10, 11, 12, 0, 0));
  });
}

constexpr Reg::CastTrait kEven = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                  Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
constexpr Reg::CastTrait kOdd = {Reg::RegLayout::ONE, Reg::SatMode::UNKNOWN,
                                 Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};

template <Reg::LoadDist kMode, const Reg::CastTrait& kTrait>
__simd_vf__ inline void Widened(__ubuf__ float* y, __ubuf__ half* x) {
  Reg::RegTensor<half> narrow;
  Reg::RegTensor<float> wide;
  Reg::MaskReg all = Reg::CreateMask<half>();
  Reg::LoadAlign<half, kMode>(narrow, x);
  Reg::Cast<float, half, kTrait>(wide, narrow, all);
  Reg::StoreAlign(y, wide, all);
}

TEST(Registers, ALayoutPicksEvenOrOddElementsUnlessTheLoadUnpacks) {
  OnCore([] {
    const auto x = Counting<half>();
    const auto y = Fresh<float>();
    Call<Widened<Reg::LoadDist::DIST_NORM, kEven>>(Pointer(y), Pointer(x));
    EXPECT_THAT(Values(y, 3), ElementsAre(0, 2, 4));
    Call<Widened<Reg::LoadDist::DIST_NORM, kOdd>>(Pointer(y), Pointer(x));
    EXPECT_THAT(Values(y, 3), ElementsAre(1, 3, 5));
    Call<Widened<Reg::LoadDist::DIST_UNPACK_B16, kEven>>(Pointer(y), Pointer(x));
    EXPECT_THAT(Values(y, 3), ElementsAre(0, 1, 2));
    Call<Widened<Reg::LoadDist::DIST_BRC_B16, kEven>>(Pointer(y), Pointer(x) + 5);
    EXPECT_THAT(Values(y, 3), ElementsAre(5, 5, 5));
  });
}

TEST(Registers, TheOlderSpellingWorks) {
  OnCore([] {
    const auto y = Fresh<float>();
    __ubuf__ float* from = Pointer(Counting<float>());
    __ubuf__ float* to = Pointer(y);
    PipeBarrier<PIPE_ALL>();
    __VEC_SCOPE__ {
      MicroAPI::RegTensor<float> x, result;
      MicroAPI::MaskReg all = MicroAPI::CreateMask<float>();
      MicroAPI::DataCopy(x, from);
      MicroAPI::Duplicate(result, 3.0f);
      MicroAPI::FusedMulDstAdd(result, x, x, all);
      MicroAPI::DataCopy(to, result, all);
    }
    PipeBarrier<PIPE_ALL>();
    EXPECT_THAT(Values(y, 3), ElementsAre(0, 4, 8));
  });
}

}  // namespace registers
