#include "ascsim/library/fill.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "ascsim/membase/copy.h"
#include "ascsim/membase/elementwise.h"
#include "ascsim/membase/pipe.h"
#include "calls/sync/sync.h"
#include "library/common/host.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

using Shape = std::span<const uint32_t>;

// Stops at a size that no buffer has.
uint32_t ElementsIn(Shape shape) {
  uint64_t count = 1;
  for (const uint32_t length : shape) count = std::min<uint64_t>(count * length, UINT32_MAX);
  return count;
}

void RequireBroadcastable(const Site& site, Shape to, Shape from) {
  for (size_t axis = 0; axis < to.size(); ++axis) {
    if (from[axis] == to[axis] || from[axis] == 1) continue;
    Refuse(site, FindingId::kOutOfBounds, fmt::format("cannot make the shape {} from {}", to, from),
           "each axis of the source is 1, or as long as the destination's");
  }
}

// On dav-2201, which spreads bytes as half, and a column through a block for each of its elements.
ScratchBytes BroadcastScratch(uint64_t rows, uint64_t columns, uint64_t src_count, bool of_column,
                              uint64_t size) {
  const uint64_t widened =
      size == 1 ? (RoundUp(src_count, 16) + RoundUp(rows * columns, 16)) * sizeof(half) : 0;
  if (src_count == rows * columns || src_count == 1) return widened + (size == 1 ? kBlockBytes : 0);
  if (!of_column) return widened + kBlockBytes;
  size = std::max<uint64_t>(size, sizeof(half));
  const uint64_t padded_row =
      columns * size % kBlockBytes == 0 ? 0 : RoundUp(columns * size, kBlockBytes);
  return {widened + kBlockBytes / size * (kBlockBytes + padded_row),
          widened + RoundUp(rows, 8) * kBlockBytes + rows * padded_row};
}

// An instruction for each axis that grows, from the last to the first.
void SpreadAxes(Routine& routine, const Operand& dst, const Operand& src, Shape to, Shape from) {
  if (ElementsIn(to) == 0) return;
  Values x = routine.Read("src", src, ElementsIn(from));
  for (size_t axis = to.size(); axis-- > 0;) {
    if (from[axis] == to[axis]) continue;
    const uint32_t outer = ElementsIn(from.first(axis));
    const uint32_t inner = ElementsIn(to.subspan(axis + 1));
    const size_t grown = size_t{to[axis]} * inner;
    x = inner == 1 ? Spread(Reshape(x, outer, 1), outer, to[axis])
                   : Rearrange(VectorClass::kMove, x, outer, ElementsIn(to.subspan(axis)),
                               [&](size_t i) { return i / grown * inner + i % inner; });
  }
  routine.Write("dst", dst, x);
}

InPlace BroadcastRule(Shape to, Shape from) {
  // Unless a column grows, each element of the source stays where it is.
  return to.size() <= 2 && (from.front() == 1 || ElementsIn(to) == ElementsIn(from))
             ? InPlace::kSurvived
             : InPlace::kRefused;
}

}  // namespace

void BroadcastAxis(const Site& site, const Operand& dst, const Operand& src,
                   const uint32_t* dst_shape, const uint32_t* src_shape, int32_t rank,
                   int32_t axis) {
  const Shape to(dst_shape, rank);
  const Shape from(src_shape, rank);
  RequireTypes(site, src.type, kAllTypes & ~kIntegers64, kAllTypes);
  Perform(site, BroadcastRule(to, from), [&](Routine& routine) {
    RequireBroadcastable(site, to, from);
    const uint32_t count = ElementsIn(from);
    const bool grows_one_axis = count != 1 && count != ElementsIn(to) && ElementsIn(to) != 0;
    if (grows_one_axis && from[axis] != 1) {
      Refuse(site, FindingId::kOutOfBounds,
             fmt::format("is to grow axis {} of the shape {}, but that axis is not 1", axis, from),
             fmt::format("give {} as the axis", 1 - axis));
    }
    if (!HasRegisters()) {
      if (grows_one_axis && axis == 0) RequireWholeBlocks(site, "a row", from[1], src.type);
      routine.NeedScratch(
          BroadcastScratch(rank == 2 ? to[0] : 1, to.back(), count, axis == 1, SizeOf(src.type)));
    }
    SpreadAxes(routine, dst, src, to, from);
  });
}

void PlanBroadcast(Call call, uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape,
                   AscendC::BroadcastTiling& tiling) {
  Require3510(Core::Current(), call);
  RequireRange({call, nullptr}, "a rank", rank, 1, AscendC::BroadcastTiling::kMostDimensions);
  tiling = {rank, rank, ElementsIn({dst_shape, rank}), ElementsIn({src_shape, rank}), {}, {}};
  std::copy_n(src_shape, rank, tiling.oriSrcShape);
  std::copy_n(dst_shape, rank, tiling.oriDstShape);
}

void Broadcast(const Site& site, const Operand& dst, const Operand& src,
               const AscendC::BroadcastTiling& tiling) {
  Require3510(Core::Current(), site.call, " with a BroadcastTiling");
  RequireTypes(site, src.type, 0, kAllTypes);
  RequireRange(site, "a tiling with a rank", tiling.oriRank, 1,
               AscendC::BroadcastTiling::kMostDimensions);
  const Shape to(tiling.oriDstShape, tiling.oriRank);
  const Shape from(tiling.oriSrcShape, tiling.oriRank);
  RequireBroadcastable(site, to, from);
  Perform(site, BroadcastRule(to, from),
          [&](Routine& routine) { SpreadAxes(routine, dst, src, to, from); });
}

void Arange(const Site& site, const Operand& dst, const Operand& first, const Operand& step,
            int32_t count) {
  constexpr TypeSet kOn2201 = kFloats | SetOf(Type::kInt16, Type::kInt32);
  RequireTypes(site, dst.type, kOn2201, kOn2201 | SetOf(Type::kInt64));
  if (!RunsHere(site)) return;
  RequireRange(site, "a count", count, 0, INT32_MAX);
  const uint32_t block = kBlockBytes / SizeOf(dst.type);
  // dav-2201 makes one block on the scalar unit, and any others whole on the vector unit.
  const bool is_scalar_work = !HasRegisters() && static_cast<uint32_t>(count) <= block;
  const uint32_t written = HasRegisters() || is_scalar_work ? count : RoundUp(count, block);
  Perform(site, InPlace::kAllowed, [&](Routine& routine) {
    const Type type = IsFloating(dst.type) ? Type::kFloat : dst.type;
    const auto scalar = [&](const Operand& given) {
      return Cast(type, routine.Read("", given, 1));
    };
    routine.Write("dst", dst, Indices(routine, type, written) * scalar(step) + scalar(first));
  });
  if (is_scalar_work) AwaitVectorPipe(Core::Current(), site.call);
}

// Fills the Unified Buffer above the TPipe's buffers, and copies that out as often as it takes.
void FillGlobal(Call call, const GlobalView& dst, const Operand& value, uint64_t count) {
  const Site site{call, nullptr};
  RequireTypes(site, value.type, kTypes16And32 & ~kBfloats, kAllTypes);
  if (!RunsHere(site) || count == 0) return;
  constexpr uint32_t kMostBytes = 255 * kRepeatBytes;
  const auto size = static_cast<uint32_t>(SizeOf(value.type));
  const LocalView buffer = StackBuffer(call);
  const uint32_t length = std::min(buffer.bytes, kMostBytes) / size;
  if (length == 0) {
    Refuse(site, FindingId::kUbOverflow, "has no room above the TPipe's buffers",
           "call it before InitBuffer");
  }
  Elementwise(call, Operation::kMove, Counted(length), {Operand::kTensor, value.type, 1, 8, buffer},
              value);
  constexpr auto kEvent = static_cast<uint8_t>(AscendC::HardEvent::V_MTE3);
  const int8_t id = FreeEventId(call, kEvent, false);
  RaiseFlag(call, kEvent, id);
  AwaitFlag(call, kEvent, id);
  GlobalView rest = dst;
  for (uint64_t done = 0; done < count; done += length, rest.address += uint64_t{length} * size) {
    CopyBytes(call, rest, buffer,
              {.element_bytes = size,
               .run_bytes = std::min<uint64_t>(length, count - done) * size,
               .is_padded = true});
  }
  DrainPipe(call, PIPE_MTE3);
}

}  // namespace ascsim::library

namespace AscendC {

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                               const TensorShape& src_shape, const TensorShape& dst_shape,
                               uint32_t element_bytes, bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  using namespace ascsim::library;
  const Rows to(dst_shape);
  const Rows from(src_shape);
  const ScratchBytes bytes = HostPlansForRegisters()
                                 ? 0
                                 : BroadcastScratch(to.count, to.length, src_shape.GetShapeSize(),
                                                    from.length == 1, element_bytes);
  bytes.Give(most, least);
}

void GetArangeMaxMinTmpSize(ASCSIM_MOST_LEAST) { most = least = 0; }

void GetArithProgressionMaxMinTmpSize(ASCSIM_MOST_LEAST) { GetArangeMaxMinTmpSize(most, least); }

}  // namespace AscendC
