#include "checker/host/unwritten_memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "checker/byte_ranges.h"
#include "checker/host/host_site.h"

namespace ascsim {
namespace {

// Something that leaves no record may have written the bytes, which the first few of them show.
bool StartsWithPoison(uint64_t begin, uint64_t end) {
  const auto* const data = reinterpret_cast<const std::byte*>(begin);
  return begin < end && std::all_of(data, data + std::min<uint64_t>(end - begin, 8),
                                    [](std::byte byte) { return byte == kPoison; });
}

const MemoryUse* DeviceSide(const HostRecord& record, UseKind kind) {
  const auto found = std::ranges::find_if(
      record.uses, [&](const MemoryUse& use) { return use.kind == kind && !use.is_pinned; });
  return found == record.uses.end() ? nullptr : &*found;
}

}  // namespace

void UnwrittenMemory::Hold(uint64_t address, uint64_t bytes, Finding finding) {
  held_.insert_or_assign(address, Held{address + bytes, std::move(finding)});
}

void UnwrittenMemory::OnHostCall(const HostRecord& record, FindingSink& findings) {
  if (record.call == HostCall::kCopy) return Copy(record, findings);
  for (const MemoryUse& use : record.uses) {
    if (use.is_pinned || use.kind == UseKind::kRead) continue;
    for (const auto& [begin, end] : use.bytes) {
      if (record.call == HostCall::kAllocate) {
        unwritten_.Add(begin, end);
        continue;
      }
      unwritten_.Remove(begin, end);
      if (record.call == HostCall::kFree) {
        held_.erase(held_.lower_bound(begin), held_.lower_bound(end));
      }
    }
  }
}

void UnwrittenMemory::Copy(const HostRecord& record, FindingSink& findings) {
  const MemoryUse* const read = DeviceSide(record, UseKind::kRead);
  const MemoryUse* const written = DeviceSide(record, UseKind::kWrite);
  if (written == nullptr) {
    if (read == nullptr || ReportHeld(*read, findings) || !record.is_checked) return;
    return ReportUnwritten(record, *read, findings);
  }
  // A copy within the device carries unwritten bytes along.
  const bool is_dense = read != nullptr && read->bytes.size() == 1 && written->bytes.size() == 1;
  const RangeSet carried =
      is_dense ? unwritten_.Within(read->bytes.lowest(), read->bytes.limit()) : RangeSet();
  for (const auto& [begin, end] : written->bytes) unwritten_.Remove(begin, end);
  for (const auto& [begin, end] : carried) {
    const uint64_t shift = written->bytes.lowest() - read->bytes.lowest();
    unwritten_.Add(begin + shift, end + shift);
  }
}

bool UnwrittenMemory::ReportHeld(const MemoryUse& read, FindingSink& findings) const {
  bool has_reported = false;
  const auto last = held_.lower_bound(read.bytes.limit());
  for (auto held = held_.lower_bound(read.allocation); held != last; ++held) {
    bool is_there = false;
    const auto look = [&](uint64_t begin, uint64_t end) {
      is_there |= StartsWithPoison(begin, end);
    };
    read.bytes.Visit(held->first, held->second.end, [&](uint64_t begin, uint64_t end) {
      look(begin, end);
      unwritten_.Visit(begin, end, look);  // A later launch may have filled only the start.
    });
    if (is_there) findings.Report(held->second.finding);
    has_reported |= is_there;
  }
  return has_reported;
}

// The host may copy more than it looks at, so only a copy that holds nothing else is an error.
void UnwrittenMemory::ReportUnwritten(const HostRecord& record, const MemoryUse& read,
                                      FindingSink& findings) const {
  ByteRange first;
  bool is_all = true;
  for (const auto& [begin, end] : read.bytes) {
    bool is_whole = false;
    unwritten_.Visit(begin, end, [&, run = ByteRange{begin, end}](uint64_t from, uint64_t to) {
      if (!StartsWithPoison(from, to)) return;
      if (first.size() == 0) first = {from, to};
      is_whole = run == ByteRange{from, to};
    });
    is_all &= is_whole;
  }
  if (first.size() == 0) return;
  findings.Report(MakeFinding(
      FindingId::kUninitialized, is_all ? Severity::kError : Severity::kWarning, record.site,
      fmt::format("{} reads bytes [{}, {}) of a device buffer, which nothing has written",
                  record.name, first.begin - read.allocation, first.end - read.allocation),
      "check that this is the kernel's output, that the kernel was launched, and the length",
      {order_.Describe(read.allocation)}));
}

}  // namespace ascsim
