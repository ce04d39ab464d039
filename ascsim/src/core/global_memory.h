// A device's global memory. Device addresses are host addresses. Any thread may call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "core/guarded_memory.h"
#include "model/observer.h"

namespace ascsim {

class GlobalMemory {
 public:
  struct Request {
    uint64_t bytes = 0;
    const void* owner = nullptr;  // Its session.
    bool host_visible = false;
    bool poisons = true;  // Otherwise its pages stay untouched, so any size is cheap.
  };

  // Aligned to 512 bytes, and followed by padding. Null when the host refuses the memory.
  void* Allocate(const Request& request);
  // `address` must be the start of a live allocation.
  void Free(const void* address);

  // The allocation that `address` lies in, its padding and guard pages included, so that an
  // overrun can be blamed on the right buffer.
  std::optional<GlobalBuffer> Find(const void* address);

  // Records that the host or a kernel wrote to the allocation that holds `address`.
  void MarkFilled(const void* address);
  // Records that a kernel would have written to it, had values been computed.
  void MarkValueless(const void* address);
  bool IsValueless(const void* address);

  // Whether a raw pointer has stored just past the allocation's end since the last call. The
  // model's own calls never do.
  bool TakeOverrun(const void* address);

  uint64_t AllocatedBytes() const;
  uint64_t AllocatedBytes(const void* owner) const;

 private:
  struct Allocation {
    uintptr_t reach_begin = 0;
    std::unique_ptr<GuardedMemory> own_pages;  // Null: it has a slot in a slab.
    GlobalBuffer buffer;
    const void* owner = nullptr;
    bool is_valueless = false;
  };

  // Calls `use` under the lock, if some allocation holds the address.
  template <class Use>
  void With(const void* address, Use use);
  std::byte* TakeSlot(uint64_t slot_bytes);

  std::map<uintptr_t, Allocation> by_reach_end_;
  std::map<const void*, uint64_t> bytes_by_owner_;
  size_t guarded_count_ = 0;
  std::deque<GuardedMemory> slabs_;
  std::map<uint64_t, std::deque<std::byte*>> free_slots_;  // By size, the longest free first.
};

}  // namespace ascsim
