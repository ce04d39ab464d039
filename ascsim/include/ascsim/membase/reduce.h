// Sums, maxima and minima: of a whole tensor, of each repeat, of each block and of each pair.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

namespace AscendC {
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};
}

namespace ascsim {

enum class ReduceGroup : uint8_t { kPair, kBlock, kRepeat };

// The results of a repeat lie together, and dst.repeat_stride counts such sets.
void ReduceGroups(Call call, AscendC::ReduceType kind, ReduceGroup group,
                  AscendC::ReduceOrder order, const Extent& extent, const Operand& dst,
                  const Operand& src);
void ReduceAll(Call call, AscendC::ReduceType kind, bool gives_index, const Extent& extent,
               const Operand& dst, const Operand& src, const LocalView& scratch);
// What the last reduction left in the core's registers.
void ReadReduced(Call call, size_t bytes, void* value, void* index);

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_REDUCE_GROUPS(Name, kind, group, ...)                                  \
  ascsim::ReduceGroups({#Name, where}, kind, ascsim::ReduceGroup::group, __VA_ARGS__, \
                       ascsim::Repeated(mask, repeats, kSetsMask),                    \
                       dst.operand(1, dst_repeat_stride),                             \
                       src.operand(src_block_stride, src_repeat_stride))
#define ASCSIM_STRIDES \
  int32_t dst_repeat_stride, int32_t src_block_stride, int32_t src_repeat_stride

template <ReduceType kKind, class T, class U, bool kSetsMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::Mask mask,
                  int32_t repeats, ASCSIM_STRIDES,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_WHERE) {
  ASCSIM_REDUCE_GROUPS(ReduceRepeat, kKind, kRepeat, order);
}

template <ReduceType kKind, class T, class U, bool kSetsMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::Mask mask,
                     int32_t repeats, ASCSIM_STRIDES, ASCSIM_WHERE) {
  ASCSIM_REDUCE_GROUPS(ReduceDataBlock, kKind, kBlock, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType kKind, class T, class U, bool kSetsMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::Mask mask,
                    int32_t repeats, ASCSIM_STRIDES, ASCSIM_WHERE) {
  static_assert(kKind == ReduceType::SUM, "ReducePairElem only sums");
  ASCSIM_REDUCE_GROUPS(ReducePairElem, kKind, kPair, ReduceOrder::ORDER_ONLY_VALUE);
}

// The same under their older names, some of which take the repeats before the mask.
#define ASCSIM_WHOLE_REDUCE(Name, KIND)                                                          \
  template <class T, bool kSetsMask = true, class U>                                             \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, ascsim::Mask mask,             \
            int32_t repeats, ASCSIM_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, \
            ASCSIM_WHERE) {                                                                      \
    ASCSIM_REDUCE_GROUPS(Name, ReduceType::KIND, kRepeat, order);                                \
  }
#define ASCSIM_PART_REDUCE(Name, KIND, group)                                           \
  template <class T, bool kSetsMask = true>                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,      \
            ascsim::Mask mask, ASCSIM_STRIDES, ASCSIM_WHERE) {                          \
    ASCSIM_REDUCE_GROUPS(Name, ReduceType::KIND, group, ReduceOrder::ORDER_ONLY_VALUE); \
  }
ASCSIM_WHOLE_REDUCE(WholeReduceSum, SUM)
ASCSIM_WHOLE_REDUCE(WholeReduceMax, MAX)
ASCSIM_WHOLE_REDUCE(WholeReduceMin, MIN)
ASCSIM_PART_REDUCE(BlockReduceSum, SUM, kBlock)
ASCSIM_PART_REDUCE(BlockReduceMax, MAX, kBlock)
ASCSIM_PART_REDUCE(BlockReduceMin, MIN, kBlock)
ASCSIM_PART_REDUCE(PairReduceSum, SUM, kPair)

template <class T, bool kSetsMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats,
                     int32_t mask, int32_t /*dst_block_stride*/, int32_t src_block_stride,
                     int32_t dst_repeat_stride, int32_t src_repeat_stride, ASCSIM_WHERE) {
  ASCSIM_REDUCE_GROUPS(RepeatReduceSum, ReduceType::SUM, kRepeat, ReduceOrder::ORDER_ONLY_VALUE);
}

#undef ASCSIM_PART_REDUCE
#undef ASCSIM_WHOLE_REDUCE
#undef ASCSIM_STRIDES
#undef ASCSIM_REDUCE_GROUPS

template <class T, bool kSetsMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               int32_t count, ASCSIM_WHERE) {
  ascsim::ReduceAll({"ReduceSum", where}, ReduceType::SUM, false, ascsim::Counted(count, kSetsMask),
                    dst.operand(), src.operand(), scratch.view());
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch,
               ascsim::Mask mask, int32_t repeats, int32_t repeat_stride, ASCSIM_WHERE) {
  ascsim::ReduceAll({"ReduceSum", where}, ReduceType::SUM, false,
                    ascsim::Repeated(mask, repeats, true), dst.operand(),
                    src.operand(1, repeat_stride), scratch.view());
}

#define ASCSIM_EXTREMUM(Name, KIND)                                                              \
  template <class T>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, \
            int32_t count, bool gives_index = false, ASCSIM_WHERE) {                             \
    ascsim::ReduceAll({#Name, where}, ReduceType::KIND, gives_index, ascsim::Counted(count),     \
                      dst.operand(), src.operand(), scratch.view());                             \
  }                                                                                              \
  template <class T>                                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& scratch, \
            ascsim::Mask mask, int32_t repeats, int32_t repeat_stride, bool gives_index = false, \
            ASCSIM_WHERE) {                                                                      \
    ascsim::ReduceAll({#Name, where}, ReduceType::KIND, gives_index,                             \
                      ascsim::Repeated(mask, repeats, true), dst.operand(),                      \
                      src.operand(1, repeat_stride), scratch.view());                            \
  }
ASCSIM_EXTREMUM(ReduceMax, MAX)
ASCSIM_EXTREMUM(ReduceMin, MIN)
#undef ASCSIM_EXTREMUM

template <class T>
T GetReduceRepeatSumSpr(ASCSIM_WHERE) {
  T sum;
  ascsim::ReadReduced({"GetReduceRepeatSumSpr", where}, sizeof sum, &sum, nullptr);
  return sum;
}
template <class T>
T GetAccVal(ASCSIM_WHERE) {
  return GetReduceRepeatSumSpr<T>(where);
}

template <class T>
void GetReduceRepeatMaxMinSpr(T& value, T& index, ASCSIM_WHERE) {
  ascsim::ReadReduced({"GetReduceRepeatMaxMinSpr", where}, sizeof value, &value, &index);
}
template <class T>
void GetReduceMaxMinCount(T& value, T& index, ASCSIM_WHERE) {
  GetReduceRepeatMaxMinSpr(value, index, where);
}

}  // namespace AscendC
