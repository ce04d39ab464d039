#include "membase/memory_rules.h"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "device/guarded_memory.h"

namespace ascsim {
namespace {

using AscendC::TPosition;

const char* VerbOf(const Access& access) { return access.is_write ? "writes" : "reads"; }

std::vector<std::string> BufferNote(const LocalBuffer* buffer) {
  if (buffer == nullptr) return {};
  return {fmt::format("the buffer is {} bytes at Unified Buffer offset {:#x}, allocated at {}:{}",
                      buffer->bytes, buffer->address, buffer->where.file, buffer->where.line)};
}

}  // namespace

void RequireVectorPosition(Call call, TPosition position) {
  if (position == TPosition::VECIN || position == TPosition::VECOUT ||
      position == TPosition::VECCALC)
    return;
  Fail(FindingId::kNotModelled, call.where,
       fmt::format("{} uses a position outside the Unified Buffer; only VECIN, VECOUT and VECCALC "
                   "are modelled",
                   call.name));
}

void RequireRoom(Core& core, Call call, uint64_t begin, uint64_t end) {
  if (end <= core.usable_unified_bytes()) return;
  // dav-2201 touches its reserve only in the few calls that need scratch, which check for this.
  const uint32_t capacity =
      core.is_3510() ? core.usable_unified_bytes() : core.chip().unified_bytes;
  if (end > capacity) {
    Fail(FindingId::kUbOverflow, call.where,
         fmt::format("{} needs the Unified Buffer up to byte {} ({} KB), but {} has {} ({} KB)",
                     call.name, end, (end + 1023) / 1024, core.chip().name, capacity,
                     capacity / 1024),
         "use shorter tiles or fewer buffers",
         {fmt::format("this buffer is {} bytes at offset {:#x}", end - begin, begin)});
  }
  core.Report(
      FindingId::kUbOverflow, Severity::kWarning, call.where,
      fmt::format("{} reaches byte {} of the Unified Buffer, inside the top 8 KB that calls "
                  "such as Select use as scratch",
                  call.name, end),
      fmt::format("stay below byte {}, or build with --cce-disable-asc-reserved-ubuf",
                  core.usable_unified_bytes()));
}

void RequireAligned(Core& core, Call call, const char* operand, const LocalView& view,
                    uint32_t alignment) {
  if (view.limit == 0 && view.slot < 0) {
    Fail(FindingId::kOutOfBounds, call.where,
         fmt::format("{} of {} is a LocalTensor that has no memory", operand, call.name),
         "take it from AllocTensor, DeQue or Get, or give it an address");
  }
  if (view.address % alignment == 0) return;
  const LocalBuffer* buffer = core.BufferAt(view.address);
  Fail(FindingId::kMisaligned, call.where,
       fmt::format("{} of {} starts at byte {} of {}, but a Unified Buffer operand must start on a "
                   "multiple of {} bytes",
                   operand, call.name, view.address - (buffer != nullptr ? buffer->address : 0),
                   buffer != nullptr && buffer->address % alignment == 0 ? "its buffer"
                                                                         : "a misplaced buffer",
                   alignment),
       fmt::format("keep offsets to multiples of {} bytes", alignment), BufferNote(buffer));
}

void RequireInBuffer(Core& core, Call call, const Access& access, const LocalView& view) {
  const uint64_t end = EndOf(access);
  if (end <= view.limit && end <= core.chip().unified_bytes) return;
  const bool has_limit = view.limit != LocalView::kUnknownLimit;
  const LocalBuffer* buffer = has_limit ? core.BufferEndingAt(view.limit) : nullptr;
  const int64_t start = buffer != nullptr ? buffer->address : 0;
  const std::string message =
      fmt::format("{} {} bytes [{}, {}) of {}, but {} has {} bytes", call.name, VerbOf(access),
                  static_cast<int64_t>(access.address) - start, static_cast<int64_t>(end) - start,
                  access.operand, buffer != nullptr ? "its buffer" : "the Unified Buffer",
                  buffer != nullptr ? buffer->bytes : core.chip().unified_bytes);
  const char* fix = "check the count and the element type; InitBuffer takes bytes, not elements";
  if (end > core.chip().unified_bytes)
    Fail(FindingId::kOutOfBounds, call.where, message, fix, BufferNote(buffer));
  core.Report(FindingId::kOutOfBounds, Severity::kError, call.where, message, fix,
              BufferNote(buffer));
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

  const std::string message =
      fmt::format("{} {} bytes [{}, {}) of {}, which has {} bytes", call.name, VerbOf(access),
                  static_cast<int64_t>(access.address - buffer->address),
                  static_cast<int64_t>(end - buffer->address),
                  buffer->argument < 0 ? "a device allocation"
                                       : fmt::format("kernel argument {}", buffer->argument + 1),
                  buffer->bytes);
  if (starts_inside && end < limit + kBlockBytes) {
    core.Report(
        FindingId::kOutOfBounds, Severity::kWarning, call.where, message,
        "copy the tail with DataCopyPad, which takes an exact length",
        {"the excess lies in the allocation's own padding, but a tensor that is a view has none"});
    return limit;
  }
  const char* fix = "check this core's offset, the length of its last tile and the element type";
  if (!starts_inside || access.runs > 1) {
    Fail(FindingId::kOutOfBounds, call.where, message, fix, {fmt::format("core {}", core.block())});
  }
  core.Report(FindingId::kOutOfBounds, Severity::kError, call.where, message, fix);
  access.run_bytes = limit - access.address;
  return limit;
}

}  // namespace ascsim
