#include "checker/host/stream_order.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "checker/byte_ranges.h"
#include "checker/host/host_site.h"

namespace ascsim {
namespace {

constexpr size_t kMostPending = 256;  // For each allocation; then the oldest is forgotten.
constexpr size_t kMostFreed = 256;

struct Words {
  const char* label;
  const char* does;
  const char* doing;
};

Words WordsFor(UseKind kind) {
  switch (kind) {
    case UseKind::kRead:
      return {"read ", "reads", "reading"};
    case UseKind::kWrite:
    case UseKind::kAtomic:
      return {"write", "writes", "writing"};
    case UseKind::kReadOrWrite:
      return {"use  ", "uses", "using"};
  }
  __builtin_unreachable();
}

std::string NameOf(StreamId stream) {
  return stream < 0 ? "the default stream" : fmt::format("stream {}", stream);
}

bool CanConflict(UseKind first, UseKind second) {
  if (first == UseKind::kAtomic && second == UseKind::kAtomic) return false;
  const auto writes = [](UseKind kind) {
    return kind == UseKind::kWrite || kind == UseKind::kAtomic;
  };
  return writes(first) || writes(second);
}

struct Overlap {
  ByteRange bytes;
  bool is_certain = false;
};

// A copy in whole blocks reads a little past its tail, and drops what it finds there.
bool IsSurplus(const MemoryUse& use, ByteRange bytes) {
  if (use.kind != UseKind::kRead || bytes.size() >= kCopyUnitBytes) return false;
  if (use.bytes.Contains(bytes.end)) return false;
  uint64_t read_bytes = 0;  // Of the run that ends here.
  use.bytes.Visit(0, bytes.end, [&](uint64_t from, uint64_t to) { read_bytes = to - from; });
  return read_bytes % kCopyUnitBytes == 0;
}

std::optional<Overlap> FindOverlap(const MemoryUse& first, bool first_is_launch,
                                   const MemoryUse& second, bool second_is_launch) {
  if (!CanConflict(first.kind, second.kind)) return std::nullopt;
  std::optional<Overlap> found;
  for (const auto& [begin, end] : first.bytes) {
    second.bytes.Visit(begin, end, [&](uint64_t from, uint64_t to) {
      const ByteRange bytes{from, to};
      const bool is_certain = first.is_exact && second.is_exact &&
                              !(first_is_launch && IsSurplus(first, bytes)) &&
                              !(second_is_launch && IsSurplus(second, bytes));
      if (!found || (is_certain && !found->is_certain)) found = {bytes, is_certain};
    });
    if (found && found->is_certain) break;
  }
  return found;
}

std::string Side(const char* label, StreamId stream, const HostSite& site,
                 const std::string& name) {
  return fmt::format("{} {}  {}  {}", label,
                     stream == kOnHost ? "by the host" : "on " + NameOf(stream), Place(site), name);
}

std::string FixFor(StreamId earlier, StreamId later) {
  if (later == kOnHost) {
    return fmt::format("call aclrtSynchronizeStream({}) between the two; nothing else waits for {}",
                       earlier < 0 ? "nullptr" : "stream", NameOf(earlier));
  }
  return fmt::format(
      "use one stream, or call aclrtRecordEvent on {} and then aclrtStreamWaitEvent on {}",
      NameOf(earlier), NameOf(later));
}

uint64_t TickOf(const std::map<StreamId, uint64_t>& clock, StreamId stream) {
  const auto found = clock.find(stream);
  return found == clock.end() ? 0 : found->second;
}

}  // namespace

void StreamOrder::OnHostCall(const HostRecord& record, FindingSink& findings) {
  switch (record.call) {
    case HostCall::kAllocate:
      for (const MemoryUse& use : record.uses) {
        allocations_[use.allocation] = {
            use.bytes.limit() - use.allocation, use.is_pinned, record.site, {}};
        std::erase_if(freed_, [&](const Freed& old) { return old.bytes.Contains(use.allocation); });
      }
      return;
    case HostCall::kFree:
      Check(record, findings);
      return Free(record);
    case HostCall::kCopy:
    case HostCall::kAccess:
    case HostCall::kLaunch:
      Check(record, findings);
      if (record.stream != kOnHost && record.is_checked) Queue(record);
      return;
    case HostCall::kRecordEvent: {
      Clock& clock = clocks_[record.stream];
      clock[record.stream] = ++ticks_;
      events_[record.event] = clock;
      return;
    }
    case HostCall::kWaitForEvent:
      if (const auto event = events_.find(record.event); event != events_.end()) {
        Await(record.stream, Clock(event->second));
      }
      return;
    case HostCall::kDestroyEvent:
      events_.erase(record.event);
      return;
    case HostCall::kSynchronize:
      for (auto each = clocks_.begin(); each != clocks_.end();) {
        const bool is_meant = record.stream == kOnHost || record.stream == each->first;
        if (is_meant) Await(kOnHost, each->second);
        each = is_meant ? clocks_.erase(each) : std::next(each);
      }
      return;
  }
}

void StreamOrder::Check(const HostRecord& record, FindingSink& findings) {
  if (!record.is_checked) return;
  const auto clock = clocks_.find(record.stream);
  for (const MemoryUse& use : record.uses) {
    if (!busy_.contains(use.allocation)) continue;
    const std::vector<PendingUse>& pending = allocations_.at(use.allocation).pending;
    for (auto earlier = pending.rbegin(); earlier != pending.rend(); ++earlier) {
      const Task& task = *earlier->task;
      if (clock != clocks_.end() && TickOf(clock->second, task.stream) >= task.tick) continue;
      const std::optional<Overlap> overlap =
          FindOverlap(earlier->use, task.site.line.line > 0, use, record.call == HostCall::kLaunch);
      if (!overlap) continue;
      const bool frees = record.call == HostCall::kFree;
      const Words now = frees ? Words{"free ", "frees", ""} : WordsFor(use.kind);
      const Words before = WordsFor(earlier->use.kind);
      const bool is_certain = overlap->is_certain || (frees && task.site.line.line > 0);
      findings.Report(MakeFinding(
          FindingId::kRace, is_certain ? Severity::kError : Severity::kWarning, record.site,
          fmt::format("{} {} bytes that {} may still be {}", record.name, now.does, task.name,
                      before.doing),
          FixFor(task.stream, record.stream),
          {Side(now.label, record.stream, record.site, record.name),
           Side(before.label, task.stream, task.site, task.name),
           fmt::format("both have bytes [{}, {}); {}", overlap->bytes.begin - use.allocation,
                       overlap->bytes.end - use.allocation, Describe(use.allocation))}));
      if (overlap->is_certain) break;
    }
  }
}

void StreamOrder::Queue(const HostRecord& record) {
  clocks_[record.stream][record.stream] = ++ticks_;
  const auto task =
      std::make_shared<const Task>(Task{record.name, record.site, record.stream, ticks_});
  for (const MemoryUse& use : record.uses) {
    const auto allocation = allocations_.find(use.allocation);
    if (allocation == allocations_.end()) continue;
    std::vector<PendingUse>& pending = allocation->second.pending;
    // Whatever races with an earlier round of a loop races with this one too.
    std::erase_if(pending, [&](const PendingUse& old) {
      return old.task->stream == record.stream && old.use.kind == use.kind &&
             old.use.bytes == use.bytes;
    });
    if (pending.size() == kMostPending) pending.erase(pending.begin());
    pending.push_back({task, use});
    busy_.insert(use.allocation);
  }
}

void StreamOrder::Free(const HostRecord& record) {
  for (const MemoryUse& use : record.uses) {
    busy_.erase(use.allocation);
    if (allocations_.erase(use.allocation) == 0 || use.is_pinned) continue;
    if (freed_.size() == kMostFreed) freed_.pop_front();
    freed_.push_back({use.bytes, record.site});
  }
}

void StreamOrder::Await(StreamId waiter, const Clock& clock) {
  if (waiter != kOnHost) {
    Clock& joined = clocks_[waiter];
    for (const auto& [stream, tick] : clock) joined[stream] = std::max(joined[stream], tick);
    return;
  }
  for (auto event = events_.begin(); event != events_.end();) {
    std::erase_if(event->second,
                  [&](const auto& entry) { return TickOf(clock, entry.first) >= entry.second; });
    event = event->second.empty() ? events_.erase(event) : std::next(event);
  }
  std::erase_if(busy_, [&](uint64_t address) {
    std::vector<PendingUse>& pending = allocations_.at(address).pending;
    std::erase_if(pending, [&](const PendingUse& each) {
      return TickOf(clock, each.task->stream) >= each.task->tick;
    });
    return pending.empty();
  });
}

RangeSet StreamOrder::Pending(uint64_t allocation, UseKind kind) const {
  RangeSet bytes;
  for (const PendingUse& each : allocations_.at(allocation).pending) {
    if (each.use.kind != kind) continue;
    for (const auto& [begin, end] : each.use.bytes) bytes.Add(begin, end);
  }
  return bytes;
}

std::string StreamOrder::Describe(uint64_t allocation) const {
  const auto found = allocations_.find(allocation);
  if (found == allocations_.end()) return {};
  return fmt::format("the buffer is {} bytes of {} memory, allocated at {}", found->second.bytes,
                     found->second.is_pinned ? "pinned host" : "device", Place(found->second.site));
}

const HostSite* StreamOrder::FreedAt(uint64_t address) const {
  const auto found = std::find_if(freed_.rbegin(), freed_.rend(),
                                  [&](const Freed& each) { return each.bytes.Contains(address); });
  return found == freed_.rend() ? nullptr : &found->site;
}

}  // namespace ascsim
