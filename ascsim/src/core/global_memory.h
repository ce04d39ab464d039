// A device's global memory. Device addresses are host addresses. Any thread may call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "core/guarded_memory.h"
#include "model/observer.h"

namespace ascsim {

class GlobalMemory {
 public:
  struct Request {
    uint64_t bytes = 0;
    uint64_t spare_bytes = 0;     // What a card adds after rounding up to whole blocks.
    const void* owner = nullptr;  // Its session.
    bool host_visible = false;
    bool is_protected = false;  // Its pages are inaccessible, except during an Access.
    bool poisons = true;        // Otherwise its pages stay untouched, so any size is cheap.
  };

  // While it lives, this thread acts for the device: each protected allocation that it finds, or
  // faults on, is opened. They are closed again when no thread has one. So a launch pays only for
  // the allocations that it uses.
  class Access {
   public:
    explicit Access(GlobalMemory& memory);
    ~Access();
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;

   private:
    GlobalMemory& memory_;
    GlobalMemory* outer_;
  };

  // For a handler of SIGSEGV. True if this thread has an Access, and the instruction can go on.
  static bool OpenAfterFault(const void* address);
  // Until the next Access ends. False unless `address` is in a protected allocation's own pages.
  bool Open(const void* address);

  // Aligned to 512 bytes, and followed by padding. Null when the host refuses the memory.
  void* Allocate(const Request& request);
  // `address` must be the start of a live allocation.
  void Free(const void* address);

  // The allocation that `address` lies in, its padding and guard pages included, so that an
  // overrun can be blamed on the right buffer.
  std::optional<GlobalBuffer> Find(const void* address);

  // The address for which Find last found nothing on this thread, since its Access began.
  static const void* LastMiss();
  // Whether `address` is mapped, and not by this class.
  bool IsHostMemory(const void* address) const;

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
    bool is_protected = false;
  };

  // Calls `use` under the lock, if some allocation holds the address.
  template <class Use>
  void With(const void* address, Use use);
  std::byte* TakeSlot(uint64_t slot_bytes, bool is_protected);
  bool OpenPages(const Allocation& allocation);

  std::map<uintptr_t, Allocation> by_reach_end_;
  std::map<const void*, uint64_t> bytes_by_owner_;
  size_t guarded_count_ = 0;
  std::deque<GuardedMemory> slabs_;
  // By size and by whether they are protected, the longest free first.
  std::map<std::pair<uint64_t, bool>, std::deque<std::byte*>> free_slots_;
  std::map<uint64_t, uint64_t> open_ends_;  // Of the protected allocations that are open.
  size_t accesses_ = 0;
};

}  // namespace ascsim
