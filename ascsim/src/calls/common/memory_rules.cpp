#include "calls/common/memory_rules.h"

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "core/block_memory.h"
#include "model/buffer_names.h"

namespace ascsim {
namespace {

using AscendC::TPosition;

const char* VerbOf(const Access& access) { return access.is_write ? "writes" : "reads"; }

std::string The(Space space) {
  return (space == Space::kUnified || space >= Space::kBias ? "the " : "") +
         std::string(NameOf(space));
}

std::vector<std::string> BufferNote(const LocalBuffer* buffer) {
  if (buffer == nullptr) return {};
  return {Describe(*buffer)};
}

std::string OutsideText(Call call, const Access& access, const GlobalBuffer& buffer) {
  return fmt::format("{} {} bytes [{}, {}) of {}, which has {} bytes", call.name, VerbOf(access),
                     static_cast<int64_t>(access.address - buffer.address),
                     static_cast<int64_t>(EndOf(access) - buffer.address),
                     buffer.argument < 0 ? "a device allocation"
                                         : fmt::format("kernel argument {}", buffer.argument + 1),
                     buffer.bytes);
}

}  // namespace

Space RequireModelledPosition(Call call, TPosition position) {
  if (SpaceOf(position) != Space::kGlobal) return SpaceOf(position);
  Fail(FindingId::kNotModelled, call.where,
       fmt::format("{} uses a position in no memory that is modelled", call.name));
}

void RequireRoom(Core& core, Call call, Space space, uint64_t begin, uint64_t end, bool is_placed) {
  const uint32_t whole = CapacityOf(core.chip(), space);
  const uint32_t usable = space == Space::kUnified ? core.usable_unified_bytes() : whole;
  if (end <= usable) return;
  // dav-2201 touches its reserve only in the few calls that need scratch, which check for this.
  // On dav-3510, one of the vendor's measured samples places tensors over all of it.
  const bool has_stack = core.chip().vector_stack_bytes > 0;
  const uint32_t capacity = has_stack && !is_placed ? usable : whole;
  if (end > capacity) {
    // Making a buffer only adds up addresses. RequireInBuffer refuses the use of what is not there.
    Finding finding =
        MakeFinding(FindingId::kUbOverflow, Severity::kWarning, call.where,
                    fmt::format("{} needs {} up to byte {} ({} KB), but {} has {} ({} KB)",
                                call.name, The(space), end, (end + 1023) / 1024, core.chip().name,
                                capacity, capacity / 1024),
                    "use shorter tiles or fewer buffers",
                    {fmt::format("this buffer is {} bytes at offset {:#x}", end - begin, begin)});
    if (end < LocalView::kUnknownLimit) return core.Report(std::move(finding));
    finding.severity = Severity::kError;
    throw KernelFault(std::move(finding));
  }
  core.Report(FindingId::kUbOverflow, Severity::kWarning, call.where,
              fmt::format("{} reaches byte {} of the Unified Buffer, inside the top 8 KB that {}",
                          call.name, end,
                          has_stack ? "the compiler keeps for spills and scratch"
                                    : "calls such as Select use as scratch"),
              fmt::format("stay below byte {}, or build with --cce-disable-asc-reserved-ubuf{}",
                          usable, has_stack ? " and --cce-disable-vf-stack-reserved-ubuf" : ""));
}

void RequireAligned(Core& core, Call call, const char* operand, const LocalView& view,
                    uint32_t alignment) {
  if (view.limit == 0 && view.slot < 0) {
    Fail(FindingId::kOutOfBounds, call.where,
         fmt::format("{} of {} is a LocalTensor that has no memory", operand, call.name),
         "take it from AllocTensor, DeQue or Get, or give it an address");
  }
  if (view.address % alignment == 0) return;
  const Space space = SpaceOf(view.position);
  const LocalBuffer* buffer = core.BufferIn(view.address, view.address + 1, space);
  Fail(FindingId::kMisaligned, call.where,
       fmt::format("{} of {} starts at byte {} of {}, but an operand in {} must start on a "
                   "multiple of {} bytes",
                   operand, call.name, view.address - (buffer != nullptr ? buffer->address : 0),
                   buffer != nullptr && buffer->address % alignment == 0 ? "its buffer"
                                                                         : "a misplaced buffer",
                   The(space), alignment),
       fmt::format("keep offsets to multiples of {} bytes", alignment), BufferNote(buffer));
}

void RequireInBuffer(Core& core, Call call, const Access& access, const LocalView& view) {
  if (SpaceOf(view.position) != access.space) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} of {} must be in {}, not in {}", access.operand, call.name,
                     The(access.space), The(SpaceOf(view.position))));
  }
  if (view.slot >= 0) WarnIfFreed(core, call, access.operand, view);
  const uint64_t end = EndOf(access);
  const uint32_t capacity = CapacityOf(core.chip(), access.space);
  // The compiler's spills would overwrite a queue's buffer that reaches into their stack.
  const bool meets_stack =
      view.slot >= 0 && access.space == Space::kUnified && core.chip().vector_stack_bytes > 0;
  const uint32_t room = meets_stack ? core.usable_unified_bytes() : capacity;
  if (end <= view.limit && end <= room) return;
  const bool has_limit = view.limit != LocalView::kUnknownLimit;
  const LocalBuffer* buffer = has_limit ? core.BufferEndingAt(view.limit, access.space) : nullptr;
  if (has_limit && end <= view.limit) {
    std::vector<std::string> notes = BufferNote(buffer);
    notes.push_back(core.name());
    Fail(FindingId::kUbOverflow, call.where,
         fmt::format("{} {} {} up to byte {} ({} KB), but {} has {} ({} KB)", call.name,
                     VerbOf(access), The(access.space), end, (end + 1023) / 1024, core.chip().name,
                     room, room / 1024),
         "use shorter tiles or fewer buffers", std::move(notes));
  }
  const int64_t start = buffer != nullptr ? buffer->address : 0;
  const std::string message =
      fmt::format("{} {} bytes [{}, {}) of {}, but {} has {} bytes", call.name, VerbOf(access),
                  static_cast<int64_t>(access.address) - start, static_cast<int64_t>(end) - start,
                  access.operand, buffer != nullptr ? "its buffer" : The(access.space),
                  buffer != nullptr ? buffer->bytes : capacity);
  const char* fix = "check the count and the element type; InitBuffer takes bytes, not elements";
  if (end > capacity) Fail(FindingId::kOutOfBounds, call.where, message, fix, BufferNote(buffer));
  if (access.address >= view.limit) {
    return core.Report(FindingId::kOutOfBounds, Severity::kError, call.where, message, fix,
                       BufferNote(buffer));
  }
  // Only the Unified Buffer's lanes are followed. For the rest, it counts whose memory that is.
  if (access.is_write || access.space != Space::kUnified) {
    const LocalBuffer* neighbour = core.BufferIn(view.limit, end, access.space);
    std::vector<std::string> notes = BufferNote(buffer);
    const bool is_harmless = neighbour == nullptr && end <= room;
    if (is_harmless) notes.emplace_back("the excess lies in no other buffer");
    if (neighbour != nullptr) {
      notes.push_back(fmt::format("the excess lies in the buffer allocated at {}:{}",
                                  neighbour->where.file, neighbour->where.line));
    }
    return core.Report(FindingId::kOutOfBounds, is_harmless ? Severity::kWarning : Severity::kError,
                       call.where, message, fix, std::move(notes));
  }
  core.Raise({Doubt::kReadPastBuffer, view.limit, end - view.limit,
              MakeFinding(FindingId::kOutOfBounds, Severity::kWarning, call.where, message, fix,
                          BufferNote(buffer))});
}

void RequireAfterStart(Core& core, Call call, const Access& access, const LocalView& view) {
  const LocalBuffer* buffer = core.BufferEndingAt(view.limit, access.space);
  if (buffer == nullptr || access.address >= buffer->address) return;
  // Tensors with addresses of their own may lie inside each other.
  const LocalBuffer* holder = core.BufferAt(access.address);
  if (holder != nullptr && holder->address + holder->bytes >= view.limit) return;
  const int64_t first = static_cast<int64_t>(access.address) - buffer->address;
  core.Report(FindingId::kOutOfBounds, Severity::kError, call.where,
              fmt::format("{} {} bytes [{}, {}) of {}, before the start of its buffer", call.name,
                          VerbOf(access), first, first + static_cast<int64_t>(access.run_bytes),
                          access.operand),
              "look for an index that went below zero, or that came from unwritten memory",
              BufferNote(buffer));
}

std::optional<EarlyStart> StartBeforeAllocation(Core& core, Call call, const GlobalView& view,
                                                uint64_t bytes) {
  const GlobalBuffer* buffer = core.GlobalBufferAt(view.origin, /*for_writing=*/false);
  if (buffer == nullptr || view.address >= buffer->address) return std::nullopt;
  const uint64_t early = buffer->address - view.address;
  if (early >= std::min<uint64_t>(bytes, kBlockBytes)) return std::nullopt;
  const Access read = DenseAccess("src", false, view.address, bytes, Space::kGlobal);
  return EarlyStart{
      early, MakeFinding(FindingId::kOutOfBounds, Severity::kWarning, call.where,
                         OutsideText(call, read, *buffer),
                         "shift the data with leftPadding of DataCopyPad instead", {core.name()})};
}

uint64_t RequireInAllocation(Core& core, Call call, Access& access, const GlobalView& view) {
  const GlobalBuffer* buffer = core.GlobalBufferAt(view.origin, access.is_write);
  if (buffer == nullptr) {
    Fail(FindingId::kOutOfBounds, call.where,
         fmt::format("{} {} address {:#x}, which is not in device memory", call.name,
                     VerbOf(access), access.address),
         view.origin == nullptr
             ? "call SetGlobalBuffer first, with an address that is not null"
             : "pass the kernel memory from aclrtMalloc or GmAlloc, and check the offset");
  }
  const uint64_t limit = buffer->address + buffer->bytes;
  const uint64_t end = EndOf(access);
  const bool starts_inside = access.address - buffer->address < buffer->bytes;
  if (starts_inside && end <= limit) return limit;

  const std::string message = OutsideText(call, access, *buffer);
  const bool is_in_padding =
      access.address >= buffer->address && end <= buffer->address + buffer->padded_bytes;
  if ((starts_inside && end < limit + kBlockBytes) || (is_in_padding && !access.is_write)) {
    core.Report(
        FindingId::kOutOfBounds, Severity::kWarning, call.where, message,
        "copy the tail with DataCopyPad, which takes an exact length",
        {"the excess lies in the allocation's own padding, but a tensor that is a view has none"});
    return limit;
  }
  const char* fix = "check this core's offset, the length of its last tile and the element type";
  if (!starts_inside || access.runs > 1) {
    Fail(FindingId::kOutOfBounds, call.where, message, fix, {core.name()});
  }
  core.Report(FindingId::kOutOfBounds, Severity::kError, call.where, message, fix);
  access.run_bytes = limit - access.address;
  return limit;
}

}  // namespace ascsim
