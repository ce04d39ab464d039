#include "core/global_memory.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "core/pages.h"
#include "core/process_lock.h"

namespace ascsim {
namespace {

constexpr uint64_t kAlignment = 512;
constexpr uint64_t kLeastPadding = 32;
constexpr uint64_t kLargestAllocation = 1ULL << 40;

// Guard pages cost address space and two of a process's 65530 mappings. So once this many
// allocations have them, further small ones share slabs, and have only their padding.
constexpr uint64_t kGuardBytes = 4 << 20;
constexpr size_t kMostGuarded = 64;
constexpr uint64_t kLargestSlot = 1 << 20;
constexpr uint64_t kSlabBytes = 8 << 20;

uint64_t Padded(uint64_t bytes) { return RoundUp(bytes + kLeastPadding, kAlignment); }
uint64_t SlotBytes(uint64_t bytes) { return std::bit_ceil(Padded(bytes)); }
std::byte* DataOf(const GlobalBuffer& buffer) {
  return reinterpret_cast<std::byte*>(buffer.address);
}

thread_local GlobalMemory* accessed_memory = nullptr;
thread_local const void* last_miss = nullptr;

}  // namespace

GlobalMemory::Access::Access(GlobalMemory& memory)
    : memory_(memory), outer_(std::exchange(accessed_memory, &memory)) {
  const ProcessLock lock;
  ++memory_.accesses_;
  last_miss = nullptr;
}

GlobalMemory::Access::~Access() {
  const ProcessLock lock;
  accessed_memory = outer_;
  if (--memory_.accesses_ > 0) return;
  for (const auto& [begin, end] : std::exchange(memory_.open_ends_, {})) {
    SetPageAccess(begin, end, PageAccess::kNone);
  }
}

bool GlobalMemory::OpenPages(const Allocation& allocation) {
  if (!allocation.is_protected) return false;
  const uint64_t begin = allocation.buffer.address;
  const uint64_t end = begin + Padded(allocation.buffer.bytes);
  uint64_t& open_end = open_ends_[begin];  // Of the slot's last user, perhaps.
  if (open_end >= end) return true;
  open_end = end;
  return SetPageAccess(begin, end, PageAccess::kAll);
}

bool GlobalMemory::Open(const void* address) {
  const ProcessLock lock;
  const auto key = reinterpret_cast<uintptr_t>(address);
  const auto found = by_reach_end_.upper_bound(key);
  if (found == by_reach_end_.end() || !found->second.is_protected) return false;
  const GlobalBuffer& buffer = found->second.buffer;
  if (key - buffer.address >= Padded(buffer.bytes)) return false;
  open_ends_.erase(buffer.address);
  return OpenPages(found->second);
}

bool GlobalMemory::OpenAfterFault(const void* address) {
  return accessed_memory != nullptr && accessed_memory->Open(address);
}

const void* GlobalMemory::LastMiss() { return last_miss; }

bool GlobalMemory::IsHostMemory(const void* address) const {
  const ProcessLock lock;
  const auto key = reinterpret_cast<uintptr_t>(address);
  return IsMapped(key) && std::ranges::none_of(slabs_, [&](const GuardedMemory& slab) {
           return slab.mapping_begin() <= key && key < slab.mapping_end();
         });
}

template <class Use>
void GlobalMemory::With(const void* address, Use use) {
  const ProcessLock lock;
  const auto key = reinterpret_cast<uintptr_t>(address);
  const auto found = by_reach_end_.upper_bound(key);
  if (found == by_reach_end_.end() || key < found->second.reach_begin) return;
  if (accessed_memory == this) OpenPages(found->second);
  use(found->second);
}

std::byte* GlobalMemory::TakeSlot(uint64_t slot_bytes, bool is_protected) {
  std::deque<std::byte*>& slots = free_slots_[{slot_bytes, is_protected}];
  if (slots.empty()) {
    std::byte* const slab = slabs_.emplace_back(kSlabBytes, kLargestSlot).data();
    const auto begin = reinterpret_cast<uintptr_t>(slab);
    if (is_protected) SetPageAccess(begin, begin + kSlabBytes, PageAccess::kNone);
    for (uint64_t offset = 0; offset < kSlabBytes; offset += slot_bytes)
      slots.push_back(slab + offset);
  }
  std::byte* const slot = slots.front();
  slots.pop_front();
  return slot;
}

void* GlobalMemory::Allocate(const Request& request) {
  const uint64_t bytes = request.bytes;
  if (bytes > kLargestAllocation) return nullptr;
  std::byte* data = nullptr;
  const Access access(*this);
  try {
    const ProcessLock lock;
    Allocation allocation;
    uintptr_t reach_end = 0;
    if (guarded_count_ < kMostGuarded || SlotBytes(bytes) > kLargestSlot) {
      allocation.own_pages = std::make_unique<GuardedMemory>(Padded(bytes), kGuardBytes);
      ++guarded_count_;
      data = allocation.own_pages->data();
      allocation.reach_begin = allocation.own_pages->mapping_begin();
      reach_end = allocation.own_pages->mapping_end();
      const auto begin = reinterpret_cast<uintptr_t>(data);
      if (request.poisons) PreferHugePages(begin, begin + Padded(bytes));
    } else {
      data = TakeSlot(SlotBytes(bytes), request.is_protected);
      allocation.reach_begin = reinterpret_cast<uintptr_t>(data);
      reach_end = allocation.reach_begin + SlotBytes(bytes);
    }
    allocation.buffer = {.address = reinterpret_cast<uintptr_t>(data),
                         .bytes = bytes,
                         .host_visible = request.host_visible,
                         .padded_bytes = RoundUp(bytes, kBlockBytes) + request.spare_bytes};
    allocation.is_protected = request.is_protected;
    OpenPages(allocation);
    allocation.owner = request.owner;
    by_reach_end_.emplace(reach_end, std::move(allocation));
    bytes_by_owner_[request.owner] += bytes;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  std::fill(request.poisons ? data : data + bytes, data + Padded(bytes), kPoison);
  return data;
}

void GlobalMemory::Free(const void* address) {
  const ProcessLock lock;
  const auto node =
      by_reach_end_.extract(by_reach_end_.upper_bound(reinterpret_cast<uintptr_t>(address)));
  const Allocation& allocation = node.mapped();
  const auto total = bytes_by_owner_.find(allocation.owner);
  total->second -= allocation.buffer.bytes;
  if (total->second == 0) bytes_by_owner_.erase(total);
  if (allocation.own_pages) {
    --guarded_count_;
    open_ends_.erase(allocation.buffer.address);
  } else {
    free_slots_[{SlotBytes(allocation.buffer.bytes), allocation.is_protected}].push_back(
        DataOf(allocation.buffer));
  }
}

std::optional<GlobalBuffer> GlobalMemory::Find(const void* address) {
  std::optional<GlobalBuffer> buffer;
  With(address, [&](const Allocation& allocation) { buffer = allocation.buffer; });
  if (!buffer) last_miss = address;
  return buffer;
}

void GlobalMemory::MarkFilled(const void* address) {
  With(address, [](Allocation& allocation) { allocation.buffer.was_filled = true; });
}

void GlobalMemory::MarkValueless(const void* address) {
  With(address, [](Allocation& allocation) { allocation.is_valueless = true; });
}

bool GlobalMemory::IsValueless(const void* address) {
  bool is_valueless = false;
  With(address, [&](const Allocation& allocation) { is_valueless = allocation.is_valueless; });
  return is_valueless;
}

bool GlobalMemory::TakeOverrun(const void* address) {
  bool overran = false;
  With(address, [&](const Allocation& allocation) {
    std::byte* const padding = DataOf(allocation.buffer) + allocation.buffer.bytes;
    std::byte* const end = DataOf(allocation.buffer) + Padded(allocation.buffer.bytes);
    overran = std::any_of(padding, end, [](std::byte byte) { return byte != kPoison; });
    if (overran) std::fill(padding, end, kPoison);
  });
  return overran;
}

uint64_t GlobalMemory::AllocatedBytes() const {
  const ProcessLock lock;
  uint64_t bytes = 0;
  for (const auto& [owner, owned] : bytes_by_owner_) bytes += owned;
  return bytes;
}

uint64_t GlobalMemory::AllocatedBytes(const void* owner) const {
  const ProcessLock lock;
  const auto total = bytes_by_owner_.find(owner);
  return total == bytes_by_owner_.end() ? 0 : total->second;
}

}  // namespace ascsim
