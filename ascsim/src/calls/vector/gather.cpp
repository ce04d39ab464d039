#include "ascsim/membase/gather.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "calls/vector/vector_call.h"

namespace ascsim {
namespace {

constexpr uint32_t kBlocksInRepeat = kRepeatBytes / kBlockBytes;

// Touches the range of `table` that the offsets reach, each of which names `unit` bytes. Without
// values that is unknown, and taken to be all of it.
template <class IsUsed>
std::byte* TouchTable(Core& core, Call call, VectorCall& vector, const LocalView& table,
                      bool is_write, const uint32_t* offsets, uint64_t count, uint32_t unit,
                      IsUsed is_used) {
  uint64_t begin = core.computes_values() ? ~0ULL : 0;
  uint64_t end = core.computes_values() ? 0 : table.bytes;
  for (uint64_t i = 0; i < count && core.computes_values(); ++i) {
    if (!is_used(i)) continue;
    const uint64_t address = uint64_t{table.address} + offsets[i];
    if (address >= core.chip().unified_bytes || address % unit != 0) {
      const bool is_outside = address >= core.chip().unified_bytes;
      Fail(is_outside ? FindingId::kOutOfBounds : FindingId::kMisaligned, call.where,
           fmt::format("offset {} of {} is {}, which is {}", i, call.name, offsets[i],
                       is_outside ? "outside the Unified Buffer"
                                  : fmt::format("not a multiple of {}", unit)),
           "offsets are in bytes, and each one that is used must have been written");
    }
    begin = std::min<uint64_t>(begin, offsets[i]);
    end = std::max(end, uint64_t{offsets[i]} + unit);
  }
  if (begin < end)
    vector.Touch(is_write ? "dst" : "src", table.Advanced(begin), is_write, end - begin, 1);
  return core.unified() + table.address;
}

}  // namespace

void MoveByOffsets(Call call, bool gathers, const Extent& extent, const Operand& lanes,
                   const LocalView& table, const LocalView& offset_view) {
  Core& core = Core::Current();
  RequireType(core, call, lanes.type, gathers ? kTypes16And32 : 0, kAllTypes);
  const size_t size = SizeOf(lanes.type);
  VectorCall vector(core, call, extent, size);
  gathers ? vector.Write("dst", lanes) : vector.Read("src", lanes);
  const auto* offsets = reinterpret_cast<const uint32_t*>(
      vector.Touch("the offsets", offset_view, false, vector.span() * sizeof(uint32_t)));
  const auto is_used = [&](uint64_t i) {
    return i % vector.lanes() < vector.Width(i / vector.lanes()) &&
           vector.IsActive(i % vector.lanes());
  };
  std::byte* entries =
      TouchTable(core, call, vector, table, !gathers, offsets, vector.span(), size, is_used);
  if (!vector.Issue(VectorClass::kGather, IsFloating(lanes.type))) return;
  const Followed followed(core, [&] {
    if (!gathers) return Computation{};
    Computation computation = vector.Describe(Formula::kGather);
    computation.dst = vector.LanesOf(0, lanes.type);
    computation.a = LaneArray::Unified(core.unified(), table.address, lanes.type, size);
    computation.b =
        LaneArray::Unified(core.unified(), offset_view.address, Type::kUint32, sizeof(uint32_t));
    return computation;
  });
  // The call may overwrite its own offsets, which have been checked only as they are now.
  const std::vector<uint32_t> checked(offsets, offsets + vector.span());
  for (uint32_t repeat = 0; repeat < vector.repeats(); ++repeat) {
    std::byte* elements = vector.Load(repeat)[0];
    for (uint32_t lane = 0; lane < vector.Width(repeat); ++lane) {
      if (!vector.IsActive(lane)) continue;
      std::byte* entry = entries + checked[repeat * vector.lanes() + lane];
      gathers ? std::memcpy(elements + lane * size, entry, size)
              : std::memcpy(entry, elements + lane * size, size);
    }
    vector.Store(repeat);
  }
}

void FillBlocks(Call call, uint8_t repeats, const Operand& dst, const LocalView& src,
                const LocalView* offset_view) {
  Core& core = Core::Current();
  RequireType(core, call, dst.type, kTypes16And32, kAllTypes);
  const size_t size = SizeOf(dst.type);
  const uint32_t blocks = repeats * kBlocksInRepeat;
  // These calls have no mask, so any type will do for the blocks.
  const KeptMask kept(core);
  core.registers().ResetMask();
  VectorCall vector(core, call, Repeated(0, repeats, false), sizeof(uint32_t));
  vector.Write("dst", {Operand::kTensor, Type::kUint32, std::max<uint16_t>(dst.block_stride, 1),
                       dst.repeat_stride, dst.view});
  std::vector<uint32_t> offsets;
  const std::byte* source = nullptr;
  if (offset_view != nullptr) {
    const auto* given = reinterpret_cast<const uint32_t*>(
        vector.Touch("the offsets", *offset_view, false, blocks * sizeof(uint32_t)));
    offsets.assign(given, given + blocks);
    source = TouchTable(core, call, vector, src, false, given, blocks, kBlockBytes,
                        [](uint64_t) { return true; });
  } else {
    source = vector.Touch("src", src, false, blocks * size);
  }
  if (!vector.Issue(offset_view != nullptr ? VectorClass::kGather : VectorClass::kShuffle,
                    IsFloating(dst.type)))
    return;
  const Followed followed(core, [&] {
    if (offset_view != nullptr) return Computation{};
    const auto in_block = static_cast<uint32_t>(kBlockBytes / size);
    Computation computation{.call = call, .lanes = blocks * in_block};
    computation.dst = LaneArray::Unified(core.unified(), dst.view.address, dst.type, size);
    computation.a = LaneArray::Unified(core.unified(), src.address, dst.type, size);
    computation.dst.block_lanes = computation.a.block_lanes = in_block;
    computation.dst.block_stride = std::max<uint32_t>(dst.block_stride, 1) * kBlockBytes;
    computation.dst.repeat_lanes = kBlocksInRepeat * in_block;
    computation.dst.repeat_stride = dst.repeat_stride * kBlockBytes;
    computation.a.block_stride = size;
    computation.a.step = 0;
    return computation;
  });
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    std::byte* to = vector.Load(repeat)[0];
    for (uint32_t block = repeat * kBlocksInRepeat; block < (repeat + 1) * kBlocksInRepeat;
         ++block, to += kBlockBytes) {
      if (offset_view != nullptr) {
        std::memcpy(to, source + offsets[block], kBlockBytes);
      } else {
        for (size_t at = 0; at < kBlockBytes; at += size)
          std::memcpy(to + at, source + block * size, size);
      }
    }
    vector.Store(repeat);
  }
}

uint64_t GatherChosen(Call call, const Operand& dst, const LocalView& src,
                      const LocalView* bit_view, uint8_t pattern, uint32_t lanes,
                      const AscendC::GatherMaskParams& params) {
  constexpr uint8_t kPatterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  Core& core = Core::Current();
  RequireType(core, call, dst.type, kTypes16And32, kTypes16And32 | kIntegers8);
  if (bit_view == nullptr && (pattern == 0 || pattern >= std::size(kPatterns))) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("GatherMask has patterns 1 to 7, not {}", pattern));
  }
  const uint32_t repeats = params.repeatTimes;
  if (lanes == 0 || repeats == 0) return 0;
  const size_t size = SizeOf(dst.type);
  const uint32_t blocks = (lanes * size + kBlockBytes - 1) / kBlockBytes;
  const int64_t block_stride = params.src0BlockStride * kBlockBytes;
  const bool is_dense = params.src0BlockStride == 1;
  std::vector<Access> accesses{{Space::kUnified, false, src.address,
                                is_dense ? lanes * size : kBlockBytes, is_dense ? 1 : blocks,
                                block_stride, repeats, params.src0RepeatStride * kBlockBytes,
                                "src0"}};
  RequireOperand(core, call, accesses[0], src);
  if (bit_view != nullptr) {
    core.RequireValues(call.name, call.where);
    accesses.push_back({Space::kUnified, false, bit_view->address, (lanes + 7ULL) / 8, 1, 0,
                        repeats, params.src1RepeatStride * kBlockBytes, "src1Pattern"});
    RequireOperand(core, call, accesses[1], *bit_view);
  }

  std::vector<std::byte> chosen;
  for (uint32_t repeat = 0; repeat < repeats && chosen.size() <= core.chip().unified_bytes;
       ++repeat) {
    const std::byte* from = core.unified() + src.address + repeat * accesses[0].repeat_stride;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const uint8_t bits =
          bit_view == nullptr
              ? kPatterns[pattern]
              : static_cast<uint8_t>(core.unified()[bit_view->address +
                                                    repeat * accesses[1].repeat_stride + lane / 8]);
      if ((bits >> lane % 8 & 1) == 0) continue;
      const std::byte* element =
          from + lane * size / kBlockBytes * block_stride + lane * size % kBlockBytes;
      chosen.insert(chosen.end(), element, element + size);
    }
  }
  if (!chosen.empty())
    RequireOperand(core, call,
                   accesses.emplace_back(DenseAccess("dst", true, dst.view.address, chosen.size())),
                   dst.view);
  IssueVector(core, call, accesses,
              {VectorClass::kShuffle, static_cast<uint8_t>(size), IsFloating(dst.type),
               repeats * ((blocks + kBlocksInRepeat - 1) / kBlocksInRepeat),
               uint64_t{repeats} * lanes, VectorForm::kRepeat});
  std::copy(chosen.begin(), chosen.end(), core.unified() + dst.view.address);
  return core.registers().gathered = chosen.size() / size;
}

void CountUp(Call call, const Extent& extent, const Operand& dst, uint64_t first_value) {
  Core& core = Core::Current();
  constexpr TypeSet kOn2201 = kFloats | SetOf(Type::kInt16, Type::kInt32);
  RequireType(core, call, dst.type, kOn2201, kOn2201 | SetOf(Type::kInt8, Type::kInt64));
  VectorCall vector(core, call, extent, SizeOf(dst.type));
  vector.Write("dst", dst);
  if (!vector.Issue(VectorClass::kAdd, IsFloating(dst.type))) return;
  vector.ForEachLaneRange([&](const Pointers& at, uint64_t first, size_t count) {
    for (uint64_t i = 0, index = first; i < count; ++i, ++index) {
      Convert(dst.type, Type::kUint64, AscendC::RoundMode::CAST_RINT, false,
              at[0] + i * SizeOf(dst.type), &index, 1);
    }
    ComputeWithScalar(Operation::kAdd, dst.type, {}, at[0], at[0], first_value, count);
  });
}

}  // namespace ascsim
