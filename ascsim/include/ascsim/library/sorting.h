// Sorting, and the k largest or smallest of each row. Equal elements keep their order.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/configs.h"
#include "ascsim/library/tiling_structs.h"
#include "ascsim/membase/reorder.h"

namespace AscendC {

// `outter` rows of `n` elements, which start `inner` elements apart.
struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

}  // namespace AscendC

namespace ascsim::library {

// Either may lack its indices.
struct Indexed {
  Operand values;
  Operand indices = {};
};

struct TopKOptions {
  int32_t k;
  bool is_largest;
  AscendC::TopKMode mode;
  AscendC::TopKConfig config;
};

// These three work on pairs of a score and an index, 32 to a repeat, as Sort32 makes them.
void SortPairs(const Site& site, const Operand& dst, const Indexed& src, int32_t repeats,
               bool merges);
void MergePairs(Call call, const Operand& dst, const LocalView (&lists)[4],
                const AscendC::MrgSort4Info& info, uint32_t* taken);
void SplitPairs(const Site& site, const Indexed& dst, const Operand& pairs, int32_t repeats);

void Sort(const Site& site, const Indexed& dst, const Indexed& src, uint32_t count,
          const AscendC::SortConfig& config, bool reuses_source);
void TopK(const Site& site, const Indexed& dst, const Indexed& src, const Operand& finished,
          const AscendC::TopKInfo& shape, const TopKOptions& options);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

// The elements of T that so many pairs take.
template <class T>
constexpr uint32_t GetSortLen(uint32_t pairs) { return pairs * (8 / sizeof(T)); }
template <class T>
constexpr uint32_t GetSortOffset(uint32_t pairs) { return GetSortLen<T>(pairs); }

// Both chips sort scores as they are.
template <class T>
void Concat(LocalTensor<T>& scores, const LocalTensor<T>& src, const LocalTensor<T>& /*scratch*/,
            int32_t /*repeats*/) {
  scores = src;
}

ASCSIM_CALL_FORM(Sort, (class T, bool kMerges),
    (ASCSIM_DST_SRC, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& scratch,
     int32_t repeats),
    &scratch.view(),
    ascsim::library::SortPairs(site, dst.operand(), {src.operand(), indices.operand()}, repeats,
                               kMerges))
ASCSIM_WITHOUT_SCRATCH(MrgSort, (class T, bool kStopsWhenExhausted = false),
    (const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths,
     uint32_t* taken, uint16_t valid_lists, int32_t repeats),
    ascsim::library::MergePairs(
        site.call, dst.operand(),
        {src.src1.view(), src.src2.view(), src.src3.view(), src.src4.view()},
        {lengths, kStopsWhenExhausted, valid_lists, static_cast<uint16_t>(repeats)}, taken))
ASCSIM_WITHOUT_SCRATCH(Extract, (class T),
    (const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
     const LocalTensor<T>& pairs, int32_t repeats),
    ascsim::library::SplitPairs(site, {scores.operand(), indices.operand()}, pairs.operand(),
                                repeats))

#define ASCSIM_SORT(types, parameters, dst_indices, src_indices)                                  \
  ASCSIM_SCRATCH_OPTIONAL(Sort,                                                                   \
      (ASCSIM_LIST types, bool kReusesSource = false,                                             \
       const SortConfig& kConfig = DEFAULT_SORT_CONFIG),                                          \
      parameters, (uint32_t count),                                                               \
      ascsim::library::Sort(site, {dst.operand(), dst_indices}, {src.operand(), src_indices},     \
                            count, kConfig, kReusesSource))
ASCSIM_SORT((class T), (ASCSIM_DST_SRC), {}, {})
ASCSIM_SORT((class T),
    (const LocalTensor<T>& dst, const LocalTensor<uint32_t>& order, const LocalTensor<T>& src),
    order.operand(), {})
ASCSIM_SORT((class T, class U),
    (const LocalTensor<T>& dst, const LocalTensor<U>& order, const LocalTensor<T>& src,
     const LocalTensor<U>& indices),
    order.operand(), indices.operand())
#undef ASCSIM_SORT

ASCSIM_SCRATCH_OPTIONAL(TopK,
    (class T, bool kHasIndices = false, bool kHasFinished = false, bool = false,
     TopKMode kMode = TopKMode::TOPK_NORMAL, const TopKConfig& kConfig = defaultTopKConfig),
    (const LocalTensor<T>& dst, const LocalTensor<int32_t>& order, const LocalTensor<T>& src,
     const LocalTensor<int32_t>& indices, const LocalTensor<bool>& finished),
    (int32_t k, const TopkTiling&, const TopKInfo& shape, bool is_largest = true),
    ascsim::library::TopK(site, {dst.operand(), order.operand()},
                          {src.operand(), kHasIndices ? indices.operand() : ascsim::Operand{}},
                          kHasFinished ? finished.operand() : ascsim::Operand{}, shape,
                          {k, is_largest, kMode, kConfig}))

}  // namespace AscendC
// clang-format on
