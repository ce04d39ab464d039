#include "ascsim/regbase/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "calls/reg/computations.h"
#include "calls/reg/lane_views.h"
#include "calls/reg/vector_unit.h"
#include "core/state_watch.h"

namespace ascsim::reg {
namespace {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;
using AscendC::Reg::MemType;
using AscendC::Reg::StoreDist;

constexpr uint32_t kBlocksPerRegister = kRegisterBytes / kBlockBytes;

// How a load mode lays `bytes` of memory out in a register.
struct LoadLayout {
  enum Kind : uint8_t {
    kWhole,
    kRepeated,    // Each unit fills an equal share of the register.
    kSpaced,      // Each unit starts an equal share, and zeros follow it.
    kEveryOther,  // The even units; the odd ones go to the second register, if there is one.
  };
  Kind kind;
  uint32_t unit;
  uint32_t bytes;
};

// In the order of LoadDist.
constexpr LoadLayout kLoadLayouts[] = {
    {LoadLayout::kWhole, 0, 256},      {LoadLayout::kRepeated, 1, 1},
    {LoadLayout::kRepeated, 2, 2},     {LoadLayout::kRepeated, 4, 4},
    {LoadLayout::kRepeated, 1, 128},   {LoadLayout::kRepeated, 2, 128},
    {LoadLayout::kEveryOther, 1, 512}, {LoadLayout::kEveryOther, 2, 512},
    {LoadLayout::kSpaced, 1, 128},     {LoadLayout::kSpaced, 2, 128},
    {LoadLayout::kSpaced, 4, 128},     {LoadLayout::kSpaced, 1, 64},
    {LoadLayout::kRepeated, 32, 32},   {LoadLayout::kRepeated, 2, 16},
    {LoadLayout::kRepeated, 4, 32},    {LoadLayout::kEveryOther, 1, 512},
    {LoadLayout::kEveryOther, 2, 512}, {LoadLayout::kEveryOther, 4, 512},
};
static_assert(std::size(kLoadLayouts) == static_cast<size_t>(LoadDist::DIST_DINTLV_B32) + 1);

// A store mode keeps the first `kept` bytes of each lane of `lane` bytes.
struct StoreLayout {
  enum Kind : uint8_t { kMasked, kFirstOnly, kInterleaved };
  Kind kind;
  uint32_t lane;  // Zero: the element's own size.
  uint32_t kept;
};

// In the order of StoreDist.
constexpr StoreLayout kStoreLayouts[] = {
    {StoreLayout::kMasked, 0, 0},      {StoreLayout::kMasked, 1, 1},
    {StoreLayout::kMasked, 2, 2},      {StoreLayout::kMasked, 4, 4},
    {StoreLayout::kFirstOnly, 1, 1},   {StoreLayout::kFirstOnly, 2, 2},
    {StoreLayout::kFirstOnly, 4, 4},   {StoreLayout::kMasked, 2, 1},
    {StoreLayout::kMasked, 4, 2},      {StoreLayout::kMasked, 8, 4},
    {StoreLayout::kMasked, 4, 1},      {StoreLayout::kInterleaved, 1, 1},
    {StoreLayout::kInterleaved, 2, 2}, {StoreLayout::kInterleaved, 4, 4},
};
static_assert(std::size(kStoreLayouts) == static_cast<size_t>(StoreDist::DIST_INTLV_B32) + 1);

Lineage* LineageOf(Register* optional) {
  return optional != nullptr ? &optional->lineage : nullptr;
}

void LoadWhole(VectorUnit& unit, const Call& call, const Vector& dst, uint32_t offset) {
  const uint32_t bytes = dst.lanes() * dst.element_bytes;
  const std::byte* memory = unit.Read(call, dst.at->lineage, offset, bytes, dst.element_bytes);
  if (!dst.is_pair) {
    std::memcpy(dst.at->bytes, memory, kRegisterBytes);
    return FollowMove(unit, call, dst, dst.element_bytes, dst.lanes(), LanesOf(dst),
                      UnifiedAt(unit, offset, dst.element_bytes));
  }
  for (int word = 0; word < 2; ++word)
    CopyStrided(dst.at[word].bytes, 1, memory + 4 * word, 2, 4, dst.lanes());
}

void FollowLoad(VectorUnit& unit, const Call& call, LoadLayout layout, const Vector& dst,
                Register* second, uint32_t offset) {
  const uint32_t size = layout.unit == kBlockBytes ? dst.element_bytes : layout.unit;
  const uint32_t share = kRegisterBytes / layout.bytes;
  LaneArray to = Stepped(LanesOf(dst), size);
  LaneArray from = UnifiedAt(unit, offset, size);
  uint32_t lanes = kRegisterBytes / size;
  if (layout.kind == LoadLayout::kEveryOther) {
    from.step *= 2;
    if (second != nullptr) {
      FollowMove(unit, call, dst, size, lanes, Stepped(LanesOf(second, dst), size),
                 UnifiedAt(unit, offset + size, 2 * size));
    }
  } else if (layout.kind == LoadLayout::kSpaced) {
    to.step *= share;
    lanes /= share;
  } else if (layout.unit == kBlockBytes) {
    from.block_lanes = kBlockBytes / size;
  } else {
    from.block_lanes = share;
    from.block_stride = std::exchange(from.step, 0);
  }
  FollowMove(unit, call, dst, size, lanes, to, from);
}

// Stores lanes [first, end) of `packed`, each of `bytes`, wherever they are active.
void StoreActive(VectorUnit& unit, const Call& call, const Lineage& lineage, uint64_t offset,
                 const unsigned char* packed, uint32_t bytes, const ActiveLanes& active,
                 uint32_t first, uint32_t end) {
  const bool is_all = active.all();
  for (uint32_t lane = first; lane < end; ++lane) {
    const uint32_t start = lane;
    if (is_all) lane = end;
    while (lane < end && active[lane]) ++lane;
    if (lane == start) continue;
    const uint32_t length = (lane - start) * bytes;
    std::memcpy(unit.Write(call, lineage, offset + (start - first) * bytes, length, bytes),
                packed + start * bytes, length);
  }
}

// Every `step`th bit, packed.
void StoreMaskBits(VectorUnit& unit, const Call& call, uint32_t offset, const MaskReg& mask,
                   uint32_t step) {
  unit.Record(VectorClass::kStore, 1, {}, {unit.Use(call, &mask)});
  MaskReg packed;
  for (uint32_t bit = 0; bit < kMaskBits / step; ++bit)
    SetBit(packed, bit, BitOf(mask, bit * step));
  const uint32_t bytes = kMaskBits / step / 8;
  std::memcpy(unit.Write(call, mask.lineage, offset, bytes, 0), packed.bits, bytes);
}

// Far enough out of bounds to be refused, and small enough not to wrap.
uint64_t Bounded(uint64_t index) { return std::min<uint64_t>(index, 1ULL << 32); }

}  // namespace

void LoadAligned(Call call, LoadDist dist, Vector dst, Register* second, const void* src) {
  VectorUnit& unit = VectorUnit::For(call);
  const LoadLayout layout = kLoadLayouts[static_cast<int>(dist)];
  const uint32_t offset = unit.Offset(call, src, std::min(layout.bytes, kBlockBytes));
  Lineage& lineage = dst.at->lineage;
  unit.Record(VectorClass::kLoad, dst, {&lineage, LineageOf(second)}, {});
  if (layout.kind == LoadLayout::kWhole) return LoadWhole(unit, call, dst, offset);

  // Only these modes give each lane an element of its own.
  const bool is_elementwise = layout.kind == LoadLayout::kSpaced || second != nullptr;
  const std::byte* memory =
      unit.Read(call, lineage, offset, layout.bytes, is_elementwise ? layout.unit : 0);
  unsigned char* bytes = dst.at->bytes;
  const uint32_t units = layout.bytes / layout.unit;
  const uint32_t share = kRegisterBytes / layout.bytes;
  if (layout.kind == LoadLayout::kEveryOther) {
    CopyStrided(bytes, 1, memory, 2, layout.unit, units / 2);
    if (second != nullptr) {
      CopyStrided(second->bytes, 1, memory + layout.unit, 2, layout.unit, units / 2);
      second->lineage.loads = lineage.loads;
    }
  } else if (layout.kind == LoadLayout::kSpaced) {
    std::memset(bytes, 0, kRegisterBytes);
    CopyStrided(bytes, share, memory, 1, layout.unit, units);
  } else if (layout.unit == kBlockBytes) {
    for (uint32_t block = 0; block < share; ++block)
      std::memcpy(bytes + block * kBlockBytes, memory, kBlockBytes);
  } else {
    for (uint32_t i = 0; i < units; ++i) {
      CopyStrided(bytes + i * share * layout.unit, 1, memory + i * layout.unit, 0, layout.unit,
                  share);
    }
  }
  FollowLoad(unit, call, layout, dst, second, offset);
}

void StoreAligned(Call call, StoreDist dist, void* dst, Vector src, Register* second,
                  const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  StoreLayout layout = kStoreLayouts[static_cast<int>(dist)];
  if (layout.lane == 0) layout.lane = layout.kept = src.element_bytes;
  const bool is_masked = layout.kind == StoreLayout::kMasked;
  const uint32_t offset =
      unit.Offset(call, dst, layout.kind == StoreLayout::kFirstOnly ? layout.kept : kBlockBytes);
  unit.Record(
      VectorClass::kStore, src, {},
      {unit.Use(call, src.at), LineageOf(second), unit.Use(call, is_masked ? &mask : nullptr)});
  const Lineage& lineage = src.at->lineage;
  const uint32_t lanes = src.lanes() * src.element_bytes / layout.lane;
  if (layout.kind == StoreLayout::kFirstOnly) {
    std::memcpy(unit.Write(call, lineage, offset, layout.kept, 0), src.at->bytes, layout.kept);
  } else if (layout.kind == StoreLayout::kInterleaved) {
    std::byte* memory = unit.Write(call, lineage, offset, 2 * kRegisterBytes, layout.kept);
    CopyStrided(memory, 2, src.at->bytes, 1, layout.kept, lanes);
    CopyStrided(memory + layout.kept, 2, second->bytes, 1, layout.kept, lanes);
  } else {
    Lanes packed = Lanes::Of(src);
    if (layout.kept < layout.lane) {
      CopyStrided(packed.data(), 1, Lanes::Of(src).data(), layout.lane / layout.kept, layout.kept,
                  lanes);
    }
    StoreActive(unit, call, lineage, offset, packed.data(), layout.kept,
                {&mask, std::min(lanes, kMaskBits)}, 0, std::min(lanes, kMaskBits));
  }
  const bool is_woven = layout.kind == StoreLayout::kInterleaved;
  for (uint32_t i = 0; i < (is_woven ? 2 : 1); ++i) {
    FollowMove(unit, call, src, layout.kept, layout.kind == StoreLayout::kFirstOnly ? 1 : lanes,
               UnifiedAt(unit, offset + i * layout.kept, (is_woven ? 2 : 1) * layout.kept),
               Stepped(LanesOf(i == 0 ? src.at : second, src), layout.lane),
               is_masked ? &mask : nullptr);
  }
}

void LoadBlocks(Call call, Vector dst, const void* src, uint32_t block_stride,
                const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint64_t offset = unit.Offset(call, src, kBlockBytes);
  unit.Record(VectorClass::kLoad, dst, {&dst.at->lineage}, {unit.Use(call, &mask)});
  unit.NoteBlockStride(block_stride);
  std::memset(dst.at->bytes, 0, kRegisterBytes);
  for (uint64_t block = 0; block < kBlocksPerRegister; ++block) {
    if (static_cast<uint32_t>(mask.bits[block / 2] >> block % 2 * kBlockBytes) == 0) continue;
    std::memcpy(dst.at->bytes + block * kBlockBytes,
                unit.Read(call, dst.at->lineage, offset + block * block_stride * kBlockBytes,
                          kBlockBytes, 0),
                kBlockBytes);
  }
}

void StoreBlocks(Call call, void* dst, Vector src, uint32_t block_stride, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint64_t offset = unit.Offset(call, dst, kBlockBytes);
  unit.Record(VectorClass::kStore, src, {}, {unit.Use(call, src.at), unit.Use(call, &mask)});
  unit.NoteBlockStride(block_stride);
  const uint32_t lanes = kBlockBytes / src.element_bytes;
  for (uint32_t block = 0; block < kBlocksPerRegister; ++block) {
    StoreActive(unit, call, src.at->lineage, offset + uint64_t{block} * block_stride * kBlockBytes,
                src.at->bytes, src.element_bytes, {&mask, src.lanes()}, block * lanes,
                (block + 1) * lanes);
  }
}

void LoadMask(Call call, MaskDist dist, MaskReg& dst, const void* src) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint32_t bits = dist == MaskDist::DIST_NORM ? kMaskBits
                        : dist == MaskDist::DIST_DS ? 2 * kMaskBits
                                                    : kMaskBits / 2;
  const uint32_t offset = unit.Offset(call, src, std::min(bits / 8, kBlockBytes));
  dst = {};
  unit.Record(VectorClass::kLoad, 1, {&dst.lineage}, {});
  const std::byte* memory = unit.Read(call, dst.lineage, offset, bits / 8, 0);
  for (uint32_t bit = 0; bit < kMaskBits; ++bit) {
    const uint32_t from = bit * bits / kMaskBits;
    SetBit(dst, bit, (std::to_integer<int>(memory[from / 8]) >> from % 8 & 1) != 0);
  }
}

void StoreMask(Call call, MaskDist dist, void* dst, const MaskReg& src) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint32_t step = dist == MaskDist::DIST_NORM ? 1 : 2;
  StoreMaskBits(unit, call, unit.Offset(call, dst, kBlockBytes / step), src, step);
}

void PrepareUnaligned(Call call, UnalignReg& buffer) {
  VectorUnit::For(call).Record(VectorClass::kLoad, 1, {}, {});
  buffer.is_primed = true;
}

void LoadUnaligned(Call call, Vector dst, const UnalignReg* buffer, const void* src) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint32_t offset = unit.Offset(call, src, dst.element_bytes);
  if (buffer == nullptr) {
    unit.Record(VectorClass::kLoad, 1, {}, {});
  } else if (!buffer->is_primed && offset % kBlockBytes != 0) {
    unit.core().Report(
        FindingId::kUninitialized, Severity::kError, call.where,
        fmt::format("{} takes its first {} bytes from an UnalignReg that nothing has filled",
                    call.name, kBlockBytes - offset % kBlockBytes),
        "call LoadUnAlignPre with the same address first");
  }
  unit.Record(VectorClass::kLoad, dst, {&dst.at->lineage}, {});
  LoadWhole(unit, call, dst, offset);
}

void StoreUnaligned(Call call, void* dst, Vector src, const UnalignReg* buffer, uint64_t bytes) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint32_t offset = unit.Offset(call, dst, src.element_bytes);
  const auto length =
      static_cast<uint32_t>(std::min<uint64_t>(bytes, src.lanes() * src.element_bytes));
  unit.Record(VectorClass::kStore, src, {}, {unit.Use(call, src.at)});
  std::memcpy(unit.Write(call, src.at->lineage, offset, length, src.element_bytes),
              Lanes::Of(src).data(), length);
  FollowMove(unit, call, src, src.element_bytes, length / src.element_bytes,
             UnifiedAt(unit, offset, src.element_bytes), LanesOf(src));
  if (buffer == nullptr) {
    unit.Record(VectorClass::kStore, 1, {}, {});
  } else if (length > 0) {
    unit.BufferTail(call, buffer, offset, length);
  }
}

void StoreSqueezed(Call call, bool advances, void* dst, Vector src, const UnalignReg& buffer) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.core().state().Use(CoreState::kSqueezeCount, call);
  unit.core().state().Set(CoreState::kSqueezeCount, call);
  int64_t& stored = unit.core().registers().squeezed_bytes;
  StoreUnaligned(call, Advanced(dst, stored), src, &buffer, unit.last_squeezed_bytes());
  if (advances) stored += unit.last_squeezed_bytes();
}

void StoreMaskUnaligned(Call call, void* dst, const MaskReg& src, const UnalignReg& buffer,
                        uint32_t lanes) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint32_t offset = unit.Offset(call, dst, lanes / 8);
  StoreMaskBits(unit, call, offset, src, kMaskBits / lanes);
  unit.BufferTail(call, &buffer, offset, lanes / 8);
}

void FinishUnaligned(Call call, const UnalignReg& buffer) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kStore, 1, {}, {});
  unit.EmptyTail(&buffer);
}

void GatherElements(Call call, Vector dst, const void* base, uint32_t element_bytes, Vector indices,
                    const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint64_t offset = unit.Offset(call, base, element_bytes);
  unit.Record(VectorClass::kGather, dst, {&dst.at->lineage},
              {unit.Use(call, indices.at), unit.Use(call, &mask)});
  if (!unit.computes_values()) return;
  const ActiveLanes active(&mask, dst.lanes());
  const Lanes places = Lanes::Of(indices);
  Lanes lanes = Lanes::Like(dst);
  for (uint32_t lane = 0; lane < std::min(dst.lanes(), indices.lanes()); ++lane) {
    if (!active[lane]) continue;
    std::memcpy(lanes.data() + lane * dst.element_bytes,
                unit.Read(call, dst.at->lineage, offset + Bounded(places[lane]) * element_bytes,
                          element_bytes, 0),
                element_bytes);
  }
  lanes.WriteTo(dst);
}

void GatherBlocks(Call call, Vector dst, const void* base, Vector offsets, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kGather, dst, {&dst.at->lineage},
              {unit.Use(call, offsets.at), unit.Use(call, &mask)});
  if (!unit.computes_values()) return;
  const ActiveLanes active(&mask, offsets.lanes());
  const Lanes places = Lanes::Of(offsets);
  std::memset(dst.at->bytes, 0, kRegisterBytes);
  for (uint32_t block = 0; block < kBlocksPerRegister; ++block) {
    if (!active[block]) continue;
    const uint32_t offset = unit.Offset(call, Advanced(base, places[block]), kBlockBytes);
    std::memcpy(dst.at->bytes + block * kBlockBytes,
                unit.Read(call, dst.at->lineage, offset, kBlockBytes, 0), kBlockBytes);
  }
}

void ScatterElements(Call call, void* base, Vector src, Vector indices, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const uint32_t bytes = src.element_bytes;
  const uint64_t offset = unit.Offset(call, base, bytes);
  unit.Record(VectorClass::kGather, bytes, {},
              {unit.Use(call, src.at), unit.Use(call, indices.at), unit.Use(call, &mask)});
  if (!unit.computes_values()) return;
  const ActiveLanes active(&mask, src.lanes());
  const Lanes places = Lanes::Of(indices);
  const Lanes values = Lanes::Of(src);
  const uint32_t step =
      bytes == 1 ? 2 : 1;  // Indices have 16 bits at least, so only even bytes go.
  for (uint32_t i = 0; i < std::min(src.lanes() / step, indices.lanes()); ++i) {
    if (!active[i * step]) continue;
    std::memcpy(unit.Write(call, src.at->lineage, offset + Bounded(places[i]) * bytes, bytes, 0),
                values.data() + i * step * bytes, bytes);
  }
}

// Scalar accesses inside a function go through raw pointers, which the model does not see.
void OrderMemory(Call call, MemType first, MemType second) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kMemoryBarrier, 1, {}, {});
  const auto covers = [](MemType type, bool writes) {
    return type == MemType::VEC_ALL || type == (writes ? MemType::VEC_STORE : MemType::VEC_LOAD);
  };
  for (const bool first_writes : {false, true}) {
    for (const bool second_writes : {false, true}) {
      if (covers(first, first_writes) && covers(second, second_writes))
        unit.Order(first_writes, second_writes);
    }
  }
}

}  // namespace ascsim::reg
