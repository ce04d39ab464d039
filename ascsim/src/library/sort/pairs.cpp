// The sort of pairs, as the basic calls that the vendor's is made of.
#include <algorithm>
#include <utility>

#include "ascsim/library/sorting.h"
#include "ascsim/membase/elementwise.h"
#include "ascsim/membase/gather.h"
#include "calls/sync/sync.h"
#include "library/common/frame.h"
#include "library/common/host.h"

namespace ascsim::library {
namespace {

constexpr uint32_t kPairBytes = 8;
constexpr uint32_t kPairsInRepeat = kRepeatBytes / kPairBytes;
constexpr uint32_t kListsAtOnce = 4;

Operand PairsFrom(Operand pairs, uint32_t first) {
  pairs.view = pairs.view.Advanced(uint64_t{first} * kPairBytes);
  return pairs;
}

void CopyPairs(Call call, Operand dst, Operand src, uint32_t count) {
  dst.type = src.type = Type::kUint32;
  Elementwise(call, Operation::kMove, Counted(int64_t{2} * count), dst, src);
}

// Merges each four of the sorted runs of `run` pairs. The last ones may be fewer and shorter.
void MergeRound(Call call, const Operand& dst, const Operand& src, uint32_t count, uint32_t run) {
  const auto merge = [&](uint32_t first, uint32_t pairs, uint16_t repeats) {
    LocalView lists[kListsAtOnce];
    uint16_t lengths[kListsAtOnce] = {};
    uint16_t valid = 0;
    for (uint32_t list = 0; list < kListsAtOnce && list * run < pairs; ++list) {
      lists[list] = PairsFrom(src, first + list * run).view;
      lengths[list] = std::min(run, pairs - list * run);
      valid |= 1U << list;
    }
    valid == 1 ? CopyPairs(call, PairsFrom(dst, first), PairsFrom(src, first), pairs)
               : MergeRuns(call, PairsFrom(dst, first), lists, {lengths, false, valid, repeats});
  };
  const uint32_t group = kListsAtOnce * run;
  if (count >= group) merge(0, group, count / group);
  if (count % group != 0) merge(count - count % group, count % group, 1);
}

}  // namespace

// The sources have been read by the time the scratch is written, so it may lie over them.
void SortPairs(const Site& site, const Operand& dst, const Indexed& src, int32_t repeats,
               bool merges) {
  if (!RunsHere(site)) return;
  RequireRange(site, "a repeatTime", repeats, 0, 255);
  const uint32_t count = repeats * kPairsInRepeat;
  // The vendor's merges never ask the scratch for its size, so only its buffer's end binds them.
  LocalView scratch = *site.scratch;
  if (scratch.limit != LocalView::kUnknownLimit && scratch.limit > scratch.address)
    scratch.bytes = scratch.limit - scratch.address;
  const Site whole_buffer{site.call, &scratch};
  Frame frame(whole_buffer);
  frame.AddOperand("dst", true, dst, count * kPairBytes / SizeOf(dst.type));
  frame.Open(InPlace::kAllowed);
  SortRuns(site.call, dst, src.values.view, src.indices.view, repeats);
  if (!merges || repeats <= 1) return;
  frame.TakeScratch(uint64_t{count} * kPairBytes);
  Operand from = dst;
  Operand to = dst;
  to.view = scratch;
  for (uint32_t run = kPairsInRepeat; run < count; run *= kListsAtOnce) {
    frame.StartPass();
    MergeRound(site.call, to, from, count, run);
    std::swap(from, to);
  }
  frame.StartPass();
  if (from.view.address != dst.view.address) CopyPairs(site.call, dst, from, count);
}

void MergePairs(Call call, const Operand& dst, const LocalView (&lists)[4],
                const AscendC::MrgSort4Info& info, uint32_t* taken) {
  if (!RunsHere({call, nullptr})) return;
  MergeRuns(call, dst, lists, info);
  if (!info.ifExhaustedSuspension) return;
  AwaitVectorPipe(Core::Current(), call);
  for (uint32_t list = 0; list < kListsAtOnce; ++list) taken[list] = MergedFrom(list);
}

void SplitPairs(const Site& site, const Indexed& dst, const Operand& pairs, int32_t repeats) {
  constexpr uint8_t kEvens = 1;
  constexpr uint8_t kOdds = 2;
  constexpr uint8_t kFirstOfFour = 3;
  if (!RunsHere(site)) return;
  RequireTypes(site, pairs.type, kFloats, kFloats);
  RequireRange(site, "a repeatTime", repeats, 0, 255);
  const auto gather = [&](const Operand& to, uint8_t pattern) {
    GatherChosen(site.call, to, pairs.view, nullptr, pattern, kRepeatBytes / SizeOf(to.type),
                 {1, static_cast<uint16_t>(repeats), 8, 0});
  };
  gather(dst.values, pairs.type == Type::kHalf ? kFirstOfFour : kEvens);
  if (dst.indices.view.bytes != 0) gather(dst.indices, kOdds);
}

}  // namespace ascsim::library

namespace AscendC {

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t /*count*/,
                          uint32_t /*element_bytes*/) {
  return 0;
}

uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, uint32_t count,
                        uint32_t /*element_bytes*/) {
  return count * ascsim::library::kPairBytes;
}

}  // namespace AscendC
