// Sums are taken in the elements' own type, by adding neighbours until one is left.
#include "ascsim/membase/reduce.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "calls/common/type_rules.h"
#include "calls/sync/sync.h"
#include "calls/vector/vector_call.h"

namespace ascsim {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

struct Reduced {
  uint64_t bits = 0;
  uint64_t index = 0;
};

Operation OperationOf(ReduceType kind) {
  return kind == ReduceType::SUM   ? Operation::kAdd
         : kind == ReduceType::MAX ? Operation::kMax
                                   : Operation::kMin;
}

Reduced Combine(ReduceType kind, Type type, Reduced a, Reduced b) {
  Reduced result;
  Compute(OperationOf(kind), type, {}, &result.bits, &a.bits, &b.bits, 1);
  result.index = result.bits == b.bits && a.bits != b.bits ? b.index : a.index;
  return result;
}

// `leaf(i)` gives nothing for a lane that takes no part.
template <class Leaf>
std::optional<Reduced> ReduceTree(ReduceType kind, Type type, uint32_t first, uint32_t count,
                                  Leaf leaf) {
  if (count == 1) return leaf(first);
  const uint32_t split = std::bit_ceil(count) / 2;
  const auto low = ReduceTree(kind, type, first, split, leaf);
  const auto high = ReduceTree(kind, type, first + split, count - split, leaf);
  if (low && high) return Combine(kind, type, *low, *high);
  return low ? low : high;
}

// Reduces `count` lanes of a repeat that has been loaded, in the type `to`.
std::optional<Reduced> ReduceLanes(const VectorCall& vector, uint32_t repeat,
                                   const std::byte* lanes, ReduceType kind, Type to, Type from,
                                   uint32_t first, uint32_t count) {
  return ReduceTree(kind, to, first, count, [&](uint32_t lane) -> std::optional<Reduced> {
    if (lane >= vector.Width(repeat) || !vector.IsActive(lane)) return std::nullopt;
    Reduced leaf{0, lane};
    if (to == from) {
      std::memcpy(&leaf.bits, lanes + lane * SizeOf(from), SizeOf(from));
    } else {
      Convert(to, from, AscendC::RoundMode::CAST_NONE, false, &leaf.bits,
              lanes + lane * SizeOf(from), 1);
    }
    return leaf;
  });
}

size_t ResultBytes(ReduceOrder order, size_t size) {
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return sizeof(uint32_t);
  return order == ReduceOrder::ORDER_ONLY_VALUE ? size : 2 * size;
}

void StoreResult(std::byte* at, Reduced result, ReduceOrder order, size_t size) {
  const bool index_first =
      order == ReduceOrder::ORDER_INDEX_VALUE || order == ReduceOrder::ORDER_ONLY_INDEX;
  const size_t bytes = ResultBytes(order, size);
  std::memcpy(at, index_first ? &result.index : &result.bits,
              order == ReduceOrder::ORDER_ONLY_INDEX ? bytes : size);
  if (order <= ReduceOrder::ORDER_INDEX_VALUE)
    std::memcpy(at + size, index_first ? &result.bits : &result.index, size);
}

// What dav-3510 stores for a block or a pair that the mask leaves empty.
Reduced EmptyResult(ReduceType kind, Type type) {
  const float value = kind == ReduceType::SUM   ? 0
                      : kind == ReduceType::MAX ? -HUGE_VALF
                                                : HUGE_VALF;
  return {type == Type::kHalf ? BitsOf(half(value)) : BitsOf(value)};
}

// `results` has a lane for each group, where StoreResult puts its value and its index.
Computation Reduction(const VectorCall& vector, ReduceType kind, ReduceOrder order, Type from,
                      uint32_t group, const LaneArray& results) {
  Computation computation = vector.Describe(Formula::kReduce);
  computation.operation = OperationOf(kind);
  computation.group = group;
  computation.a = vector.LanesOf(0, from);
  LaneArray second = results;
  second.first += results.size;
  second.bytes += results.size;
  if (order != ReduceOrder::ORDER_ONLY_INDEX)
    computation.dst = order == ReduceOrder::ORDER_INDEX_VALUE ? second : results;
  if (order != ReduceOrder::ORDER_ONLY_VALUE)
    computation.c = order == ReduceOrder::ORDER_VALUE_INDEX ? second : results;
  return computation;
}

void KeepInRegisters(Core& core, Reduced result) {
  core.registers().reduced_value = result.bits;
  core.registers().reduced_index = result.index;
}

}  // namespace

void ReduceGroups(Call call, ReduceType kind, ReduceGroup group, ReduceOrder order,
                  const Extent& extent, const Operand& dst, const Operand& src) {
  Core& core = Core::Current();
  const bool is_whole = group == ReduceGroup::kRepeat;
  RequireType(core, call, src.type, kFloats, is_whole ? kTypes16And32 & ~kBfloats : kFloats);
  const bool widens = kind == ReduceType::SUM && (SetOf(src.type) & kIntegers16) != 0;
  const TypeSet result_types = widens ? kIntegers32 : SetOf(src.type);
  RequireType(core, call, dst.type, result_types, result_types);
  if (kind == ReduceType::SUM) order = ReduceOrder::ORDER_ONLY_VALUE;

  VectorCall vector(core, call, WithNarrowRepeats(core, call, extent), SizeOf(src.type));
  vector.Read("src", src);
  if (vector.repeats() == 0) return;
  const uint32_t group_lanes = is_whole                      ? vector.lanes()
                               : group == ReduceGroup::kPair ? 2
                                                             : vector.lanes() / 8;
  const auto groups_of = [&](uint32_t repeat) {
    return ((core.features().reductions_write_masked_groups && !core.registers().mask_counts
                 ? vector.lanes()
                 : vector.Width(repeat)) +
            group_lanes - 1) /
           group_lanes;
  };
  const size_t bytes = ResultBytes(order, SizeOf(dst.type));
  const uint32_t set_bytes = vector.lanes() / group_lanes * bytes;
  const uint64_t pitch = uint64_t{dst.repeat_stride} * set_bytes;
  const uint32_t last = vector.repeats() - 1;
  const uint32_t full = groups_of(last) == groups_of(0) ? last + 1 : last;
  std::byte* results = vector.Touch("dst", dst.view, true, groups_of(0) * bytes,
                                    std::min(set_bytes, kBlockBytes), full, pitch);
  if (full == last)
    vector.Touch("dst", dst.view.Advanced(last * pitch), true, groups_of(last) * bytes, 1);
  if (!vector.Issue(VectorClass::kReduce, IsFloating(src.type))) return;
  const Followed followed(core, [&] {
    LaneArray lanes =
        LaneArray::Unified(core.unified(), dst.view.address, dst.type, SizeOf(dst.type));
    lanes.step = bytes;
    lanes.repeat_lanes = vector.lanes() / group_lanes;
    lanes.repeat_stride = pitch;
    return Reduction(vector, kind, order, src.type, group_lanes, lanes);
  });

  std::optional<Reduced> overall;
  for (uint32_t repeat = 0; repeat <= last; ++repeat) {
    const std::byte* lanes = vector.Load(repeat)[0];
    for (uint32_t i = 0; i < groups_of(repeat); ++i) {
      auto result = ReduceLanes(vector, repeat, lanes, kind, dst.type, src.type, i * group_lanes,
                                group_lanes);
      if (!result && !core.features().reductions_write_masked_groups) continue;
      StoreResult(results + repeat * pitch + i * bytes,
                  result ? *result : EmptyResult(kind, dst.type), order, SizeOf(dst.type));
      if (!is_whole || !result) continue;
      result->index += uint64_t{repeat} * vector.lanes();
      overall = overall ? Combine(kind, dst.type, *overall, *result) : result;
    }
  }
  if (overall) KeepInRegisters(core, *overall);
}

void ReduceAll(Call call, ReduceType kind, bool gives_index, const Extent& extent,
               const Operand& dst, const Operand& src, const LocalView& scratch) {
  Core& core = Core::Current();
  const TypeSet on_3510 =
      kFloats | kIntegers32 | kIntegers64 | (kind == ReduceType::SUM ? 0 : kIntegers16);
  RequireType(core, call, src.type, kFloats, on_3510);
  const size_t size = SizeOf(src.type);
  const ReduceOrder order =
      gives_index ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
  // This one form runs on an accumulator, which the scalar unit waits for, and needs no scratch.
  const bool accumulates = core.features().reduces_through_scratch && kind == ReduceType::SUM &&
                           extent.form == Extent::kCount;

  VectorCall vector(core, call, extent, size);
  vector.Read("src", src);
  if (vector.repeats() == 0) return;
  std::byte* result = vector.Touch("dst", dst.view, true, ResultBytes(order, size), size);
  if (core.features().reduces_through_scratch && !accumulates) {
    vector.Touch("sharedTmpBuffer", scratch, true,
                 vector.repeats() * size * (kind == ReduceType::SUM ? 1 : 2));
  }
  const bool computes = vector.Issue(VectorClass::kReduce, IsFloating(src.type));
  if (accumulates) AwaitVectorPipe(core, call);
  if (!computes) return;
  const Followed followed(core, [&] {
    return Reduction(vector, kind, order, src.type, vector.span(),
                     LaneArray::Unified(core.unified(), dst.view.address, src.type, size));
  });

  const auto of_repeat = [&](uint32_t repeat) {
    auto part = ReduceLanes(vector, repeat, vector.Load(repeat)[0], kind, src.type, src.type, 0,
                            vector.lanes());
    part->index += uint64_t{repeat} * vector.lanes();
    return part;
  };
  Reduced total = *ReduceTree(kind, src.type, 0, accumulates ? 1 : vector.repeats(), of_repeat);
  for (uint32_t repeat = 1; accumulates && repeat < vector.repeats(); ++repeat) {
    total = Combine(kind, src.type, total, *of_repeat(repeat));
  }
  StoreResult(result, total, order, size);
  KeepInRegisters(core, total);
}

void ReadReduced(Call call, size_t bytes, void* value, void* index) {
  Core& core = Core::Current();
  core.RequireValues(call.name, call.where);
  AwaitVectorPipe(core, call);
  std::memcpy(value, &core.registers().reduced_value, bytes);
  if (index != nullptr) std::memcpy(index, &core.registers().reduced_index, bytes);
}

}  // namespace ascsim
