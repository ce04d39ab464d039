// Register calls that fill lanes, move values between them, or reduce them.
#pragma once

#include <cstdint>

#include "ascsim/regbase/registers.h"

namespace ascsim::reg {

// A null `mask` enables every lane.
void FillLanes(Call call, bool merges, Vector dst, uint64_t scalar, const MaskReg* mask);
void BroadcastLane(Call call, bool merges, Vector dst, Vector src, uint32_t lane,
                   const MaskReg& mask);
void MoveLanes(Call call, bool merges, Vector dst, Vector src, const MaskReg* mask);
void CountLanes(Call call, bool decreases, Vector dst, uint64_t least);
void InterleaveLanes(Call call, bool undoes, Vector dst0, Vector dst1, Vector src0, Vector src1);
void PackLanes(Call call, AscendC::Reg::HighLowPart part, Vector dst, Vector src);
void UnpackLanes(Call call, AscendC::Reg::HighLowPart part, Vector dst, Vector src);
void GatherLanes(Call call, Vector dst, Vector src, Vector indices);
void SqueezeLanes(Call call, bool counts, Vector dst, Vector src, const MaskReg& mask);
void CountActiveBefore(Call call, Vector dst, const MaskReg& mask);
// The AR register.
int64_t ReadSqueezedBytes(Call call);
void ClearSqueezedBytes();

// Each `group` neighbouring lanes give one result.
void ReduceLanes(Call call, AscendC::ReduceType type, uint32_t group, Vector dst, Vector src,
                 const MaskReg& mask);
void CountValues(Call call, uint32_t first, bool accumulates, Vector dst, Vector src,
                 const MaskReg& mask);

template <AscendC::ReduceType kType, class To, class From, class U, class V>
void Reduce(Call call, uint32_t group_bytes, U& dst, const V& src, const MaskReg& mask) {
  using Source = typename V::ActualT;
  constexpr bool kWidens =
      kType == AscendC::ReduceType::SUM && std::is_integral_v<Source> && sizeof(Source) == 2;
  using Wide = std::conditional_t<std::is_signed_v<Source>, int32_t, uint32_t>;
  ReduceLanes(call, kType, group_bytes / sizeof(Source),
              VectorOf<To, kTypes<std::conditional_t<kWidens, Wide, Source>>>(dst),
              VectorOf<From, kWideIntegers | kHalfOrFloat>(src), mask);
}

}  // namespace ascsim::reg

namespace AscendC {

template <SpecialPurposeReg>
int64_t GetSpr(ASCSIM_WHERE) {
  return ascsim::reg::ReadSqueezedBytes({"GetSpr", where});
}

template <SpecialPurposeReg>
void ClearSpr() {
  ascsim::reg::ClearSqueezedBytes();
}

}  // namespace AscendC

namespace AscendC::Reg {

using AscendC::ClearSpr;

template <class T = DefaultType, class Scalar, class U>
void Duplicate(U& dst, Scalar scalar, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  FillLanes({"Duplicate", where}, false, VectorOf<T>(dst), ScalarFor<U>(scalar), nullptr);
}

template <class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::ZEROING, class Scalar,
          class U, std::enable_if_t<!std::is_same_v<Scalar, U>, int> = 0>
void Duplicate(U& dst, Scalar scalar, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  FillLanes({"Duplicate", where}, kMode == MaskMergeMode::MERGING, VectorOf<T>(dst),
            ScalarFor<U>(scalar), &mask);
}

template <class T = DefaultType, HighLowPart kPart = HighLowPart::LOWEST,
          MaskMergeMode kMode = MaskMergeMode::ZEROING, class U>
void Duplicate(U& dst, U& src, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  BroadcastLane({"Duplicate", where}, kMode == MaskMergeMode::MERGING, VectorOf<T>(dst),
                VectorOf(src), kPart == HighLowPart::LOWEST ? 0 : VectorOf(src).lanes() - 1, mask);
}

template <class T = DefaultType, MaskMergeMode kMode = MaskMergeMode::MERGING, class U>
void Move(U& dst, U& src, MaskReg mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  MoveLanes({"Move", where}, kMode == MaskMergeMode::MERGING, VectorOf<T>(dst), VectorOf(src),
            &mask);
}

template <class T = DefaultType, class U>
void Move(U& dst, U& src, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  MoveLanes({"Move", where}, false, VectorOf<T>(dst), VectorOf(src), nullptr);
}

// In either order, `least` is the smallest value.
template <class T = DefaultType, IndexOrder kOrder = IndexOrder::INCREASE_ORDER, class Scalar,
          class U>
void Arange(U& dst, Scalar least, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  CountLanes({"Arange", where}, kOrder == IndexOrder::DECREASE_ORDER,
             VectorOf<T, kSigned | kHalfOrFloat>(dst), ScalarFor<U>(least));
}

template <class T = DefaultType, class U>
void Interleave(U& dst0, U& dst1, U& src0, U& src1, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  InterleaveLanes({"Interleave", where}, false, VectorOf<T>(dst0), VectorOf(dst1), VectorOf(src0),
                  VectorOf(src1));
}

template <class T = DefaultType, class U>
void DeInterleave(U& dst0, U& dst1, U& src0, U& src1, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  InterleaveLanes({"DeInterleave", where}, true, VectorOf<T>(dst0), VectorOf(dst1), VectorOf(src0),
                  VectorOf(src1));
}

template <class To = DefaultType, class From = DefaultType, HighLowPart kPart = HighLowPart::LOWEST,
          class U, class V>
void Pack(U& dst, V& src, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  static_assert(2 * sizeof(typename U::ActualT) == sizeof(typename V::ActualT),
                "Pack halves the width");
  PackLanes({"Pack", where}, kPart, VectorOf<To, kIntegers>(dst), VectorOf<From, kIntegers>(src));
}

template <class To = DefaultType, class From = DefaultType, HighLowPart kPart = HighLowPart::LOWEST,
          class U, class V>
void UnPack(U& dst, V& src, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  static_assert(sizeof(typename U::ActualT) == 2 * sizeof(typename V::ActualT),
                "UnPack doubles the width");
  UnpackLanes({"UnPack", where}, kPart, VectorOf<To, kIntegers>(dst),
              VectorOf<From, kIntegers>(src));
}

template <class T = DefaultType, class Index = DefaultType, class U, class V>
void Gather(U& dst, U& src, V& indices, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  static_assert(sizeof(typename U::ActualT) == sizeof(typename V::ActualT),
                "indices must be as wide as the elements");
  GatherLanes({"Gather", where}, VectorOf<T>(dst), VectorOf(src),
              VectorOf<Index, kIntegers>(indices));
}

template <class T = DefaultType, GatherMaskMode kMode = GatherMaskMode::NO_STORE_REG, class U>
void Squeeze(U& dst, U& src, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  SqueezeLanes({"Squeeze", where}, kMode == GatherMaskMode::STORE_REG, VectorOf<T>(dst),
               VectorOf(src), mask);
}

template <class T = DefaultType, class U>
void Unsqueeze(U& dst, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  CountActiveBefore({"Unsqueeze", where}, VectorOf<T, kIntegers>(dst), mask);
}

// MAX and MIN put the value in lane 0 and the bits of its index in lane 1.
template <ReduceType kType = ReduceType::SUM, class To = DefaultType, class From = DefaultType,
          MaskMergeMode = MaskMergeMode::ZEROING, class U, class V>
void Reduce(U& dst, const V& src, const MaskReg& mask, ASCSIM_WHERE) {
  ascsim::reg::Reduce<kType, To, From>({"Reduce", where}, V::REG_NUM * ascsim::reg::kRegisterBytes,
                                       dst, src, mask);
}

template <ReduceType kType = ReduceType::SUM, class To = DefaultType, class From = DefaultType,
          MaskMergeMode = MaskMergeMode::ZEROING, class U, class V>
void ReduceDataBlock(U& dst, const V& src, const MaskReg& mask, ASCSIM_WHERE) {
  ascsim::reg::Reduce<kType, To, From>({"ReduceDataBlock", where}, 32, dst, src, mask);
}

template <ReduceType kType, class T, MaskMergeMode, class U>
void ReduceDataBlock(U& dst, const U& src, const MaskReg& mask, ASCSIM_WHERE) {
  ReduceDataBlock<kType, T, T>(dst, src, mask, where);
}

template <PairReduce = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode = MaskMergeMode::ZEROING, class U>
void PairReduceElem(U& dst, const U& src, const MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  ReduceLanes({"PairReduceElem", where}, ReduceType::SUM, 2, VectorOf<T, kHalfOrFloat>(dst),
              VectorOf(src), mask);
}

template <class From = DefaultType, class To = DefaultType, HistogramsBinType kBins,
          HistogramsType kType, class V, class U>
void Histograms(U& dst, V& src, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  CountValues({"Histograms", where}, kBins == HistogramsBinType::BIN0 ? 0 : 128,
              kType == HistogramsType::ACCUMULATE, VectorOf<To, kTypes<uint16_t>>(dst),
              VectorOf<From, kTypes<uint8_t>>(src), mask);
}

}  // namespace AscendC::Reg
