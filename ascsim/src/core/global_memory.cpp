#include "core/global_memory.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <new>

#include "core/guarded_memory.h"
#include "runtime/current_session.h"

namespace ascsim {
namespace {

constexpr uint64_t kAlignment = 512;
constexpr uint64_t kLeastPadding = 32;
constexpr uint64_t kGuardBytes = 4 << 20;
constexpr uint64_t kLargestAllocation = 1ULL << 40;

struct HeldFinding {
  uint64_t address;
  uint64_t bytes;
  Finding finding;
};

struct Allocation {
  std::unique_ptr<GuardedMemory> memory;
  GlobalBuffer buffer;
  const void* session = nullptr;
  bool is_valueless = false;
  std::vector<HeldFinding> held;
};

struct Registry {
  std::mutex mutex;
  std::map<uintptr_t, Allocation> by_mapping_end;
  uint64_t bytes = 0;
};

// Never destroyed: programs free device memory from their own static destructors.
Registry& TheRegistry() {
  static auto* registry = new Registry;
  return *registry;
}

bool IsPoison(const std::byte* data, uint64_t bytes) {
  return std::all_of(data, data + bytes, [](std::byte byte) { return byte == kPoison; });
}

// Calls `use` under the lock, if some allocation holds the address.
template <class Use>
void WithAllocation(const void* address, Use use) {
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  const auto key = reinterpret_cast<uintptr_t>(address);
  const auto found = registry.by_mapping_end.upper_bound(key);
  if (found != registry.by_mapping_end.end() && found->second.memory->mapping_begin() <= key) {
    use(found->second);
  }
}

}  // namespace

void* AllocateGlobal(uint64_t bytes, bool host_visible) {
  if (bytes > kLargestAllocation) return nullptr;
  std::unique_ptr<GuardedMemory> memory;
  try {
    memory =
        std::make_unique<GuardedMemory>(RoundUp(bytes + kLeastPadding, kAlignment), kGuardBytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  std::byte* data = memory->data();
  std::fill(CurrentOptions().compute_values ? data : data + bytes, data + memory->size(), kPoison);

  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  Allocation& allocation = registry.by_mapping_end[memory->mapping_end()];
  allocation.memory = std::move(memory);
  allocation.buffer = {
      .address = reinterpret_cast<uintptr_t>(data), .bytes = bytes, .host_visible = host_visible};
  allocation.session = &CurrentOptions();
  registry.bytes += bytes;
  return data;
}

bool FreeGlobal(void* address) {
  bool freed = false;
  WithAllocation(address, [&](Allocation& allocation) {
    if (allocation.memory->data() != address) return;
    TheRegistry().bytes -= allocation.buffer.bytes;
    TheRegistry().by_mapping_end.erase(allocation.memory->mapping_end());
    freed = true;
  });
  return freed;
}

std::optional<GlobalBuffer> FindGlobal(const void* address) {
  std::optional<GlobalBuffer> buffer;
  WithAllocation(address, [&](const Allocation& allocation) { buffer = allocation.buffer; });
  return buffer;
}

void MarkFilled(const void* address) {
  WithAllocation(address, [](Allocation& allocation) { allocation.buffer.was_filled = true; });
}

void MarkValueless(const void* address) {
  WithAllocation(address, [](Allocation& allocation) { allocation.is_valueless = true; });
}

bool IsValueless(const void* address) {
  bool is_valueless = false;
  WithAllocation(address, [&](const Allocation& found) { is_valueless = found.is_valueless; });
  return is_valueless;
}

bool TakeOverrun(const void* address) {
  bool overran = false;
  WithAllocation(address, [&](const Allocation& allocation) {
    std::byte* padding = allocation.memory->data() + allocation.buffer.bytes;
    std::byte* end = allocation.memory->data() + allocation.memory->size();
    overran = !IsPoison(padding, end - padding);
    if (overran) std::fill(padding, end, kPoison);
  });
  return overran;
}

void HoldFinding(uint64_t address, uint64_t bytes, Finding finding) {
  WithAllocation(reinterpret_cast<const void*>(address), [&](Allocation& allocation) {
    std::erase_if(allocation.held,
                  [&](const HeldFinding& held) { return held.address == address; });
    allocation.held.push_back({address, bytes, std::move(finding)});
  });
}

void NoteCopiedToHost(const void* address, uint64_t bytes) {
  std::vector<Finding> due;
  WithAllocation(address, [&](const Allocation& allocation) {
    const auto copy_begin = reinterpret_cast<uintptr_t>(address);
    for (const HeldFinding& held : allocation.held) {
      const uint64_t begin = std::max<uint64_t>(copy_begin, held.address);
      const uint64_t end = std::min({copy_begin + bytes, held.address + held.bytes, begin + 8});
      if (begin < end && IsPoison(reinterpret_cast<const std::byte*>(begin), end - begin)) {
        due.push_back(held.finding);
      }
    }
  });
  for (Finding& finding : due) CurrentFindings().Report(std::move(finding));
}

std::vector<GlobalBuffer> SessionAllocations() {
  std::vector<GlobalBuffer> buffers;
  const void* session = &CurrentOptions();
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  for (const auto& [end, allocation] : registry.by_mapping_end) {
    if (allocation.session == session) buffers.push_back(allocation.buffer);
  }
  return buffers;
}

uint64_t AllocatedGlobalBytes() {
  Registry& registry = TheRegistry();
  const std::lock_guard lock(registry.mutex);
  return registry.bytes;
}

}  // namespace ascsim
