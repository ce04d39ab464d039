#include "calls/reg/memory_log.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "core/core.h"

namespace ascsim::reg {
namespace {

// A loop walks a few pointers side by side; an access may continue any of this many latest runs.
constexpr size_t kOpenRuns = 32;
constexpr size_t kRunsBeforeCoalescing = 1024;

// Bits [first, end) of a block's byte mask.
uint32_t ByteMask(uint32_t first, uint32_t end) {
  return static_cast<uint32_t>((1ULL << end) - (1ULL << first));
}

bool SameLine(SourceLine a, SourceLine b) { return a.line == b.line && a.file == b.file; }

}  // namespace

void MemoryLog::Start(uint32_t unified_bytes, uint64_t instruction) {
  for (std::vector<Touch>& touches : touches_) touches.resize(unified_bytes / kBlockBytes);
  start_ = instruction;
  for (auto& after : ordered_) after[0] = after[1] = instruction;
  accesses_.clear();
  coalesce_at_ = kRunsBeforeCoalescing;
  unordered_.clear();
}

void MemoryLog::Load(const Event& event, uint32_t offset, uint32_t bytes, uint8_t element_bytes) {
  if (Follow<false>(event, offset, bytes)) return;
  AddRun({.address = offset,
          .run_bytes = bytes,
          .operand = event.call.name,
          .element_bytes = element_bytes});
}

void MemoryLog::Store(const Event& event, uint32_t offset, uint32_t bytes, uint8_t element_bytes) {
  if (Follow<true>(event, offset, bytes)) return;
  AddRun({.is_write = true,
          .address = offset,
          .run_bytes = bytes,
          .operand = event.call.name,
          .element_bytes = element_bytes});
}

template <bool kWrites>
bool MemoryLog::Follow(Event event, uint32_t offset, uint32_t bytes) {
  event.offset = offset;
  const uint32_t end = offset + bytes;
  const uint64_t last_barrier = std::max(ordered_[kWrites][0], ordered_[kWrites][1]);
  bool was_stored = true;
  for (uint32_t block = offset / kBlockBytes; block * kBlockBytes < end; ++block) {
    const uint32_t base = block * kBlockBytes;
    const uint32_t touched =
        ByteMask(std::max(offset, base) - base, std::min(end - base, kBlockBytes));
    Touch& load = touches_[0][block];
    Touch& store = touches_[1][block];
    was_stored &= store.event.instruction > start_ && (touched & ~store.all) == 0;
    // The hardware keeps two accesses in order if they name one register.
    if (store.event.instruction > ordered_[1][kWrites] && (store.recent & touched) != 0 &&
        store.event.reg != event.reg) {
      // A store that needs a load of these bytes is ordered as well as that load was.
      const bool follows_load = kWrites && load.event.instruction > store.event.instruction &&
                                (load.event.loads & event.loads) != 0;
      if (!follows_load)
        AddUnordered(store.event, true, event, kWrites, block, store.recent & touched);
    }
    if (kWrites && load.event.instruction > ordered_[0][1] && (load.recent & touched) != 0 &&
        load.event.reg != event.reg && (load.event.loads & event.loads) == 0) {
      AddUnordered(load.event, false, event, true, block, load.recent & touched);
    }
    Touch& own = kWrites ? store : load;
    own.all = touched | (own.event.instruction > start_ ? own.all : 0);
    own.recent = touched | (kWrites && own.event.instruction > last_barrier ? own.recent : 0);
    own.event = event;
  }
  return was_stored;
}

void MemoryLog::AddUnordered(const Event& first, bool first_writes, const Event& second,
                             bool second_writes, uint32_t block, uint32_t shared) {
  const uint64_t distance = second.instruction - first.instruction;
  for (UnorderedPair& pair : unordered_) {
    if (SameLine(pair.first_line, first.call.where) &&
        SameLine(pair.second_line, second.call.where)) {
      pair.distance = std::min(pair.distance, distance);
      return;
    }
  }
  const int skipped = std::countr_zero(shared);
  const uint32_t end = block * kBlockBytes + skipped + std::countr_one(shared >> skipped);
  // Each side keeps its start, which tells the checker whose buffer it was meant for.
  const auto side = [&](const Event& event, bool writes) {
    return Access{.is_write = writes,
                  .address = event.offset,
                  .run_bytes = end - event.offset,
                  .operand = event.call.name};
  };
  unordered_.push_back({side(first, first_writes), side(second, second_writes), first.call.where,
                        second.call.where, distance});
}

void MemoryLog::AddRun(const Access& run) {
  // A run that ends just here comes first: a load past the end of one buffer then stays with that
  // buffer's run, instead of joining its neighbour's.
  Access* holder = nullptr;
  for (size_t back = 1; back <= std::min(kOpenRuns, accesses_.size()); ++back) {
    Access& open = accesses_[accesses_.size() - back];
    if (open.is_write != run.is_write || open.element_bytes != run.element_bytes) continue;
    const uint64_t inside = run.address - open.address;
    if (inside <= open.run_bytes) holder = &open;
    if (inside == open.run_bytes) break;
  }
  if (holder != nullptr) {
    holder->run_bytes = std::max(holder->run_bytes, run.address + run.run_bytes - holder->address);
    return;
  }
  accesses_.push_back(run);
  if (accesses_.size() == coalesce_at_) CoalesceRuns();
}

// Gathers and strided loops leave many short runs.
void MemoryLog::CoalesceRuns() {
  std::sort(accesses_.begin(), accesses_.end(), [](const Access& a, const Access& b) {
    return std::tie(a.is_write, a.address) < std::tie(b.is_write, b.address);
  });
  size_t last = 0;
  for (const Access& run : accesses_) {
    Access& open = accesses_[last];
    if (open.is_write == run.is_write && run.address <= open.address + open.run_bytes) {
      open.run_bytes = std::max(open.run_bytes, run.address + run.run_bytes - open.address);
    } else {
      accesses_[++last] = run;
    }
  }
  accesses_.resize(last + 1);
  coalesce_at_ = 2 * accesses_.size() + kRunsBeforeCoalescing;
}

}  // namespace ascsim::reg
