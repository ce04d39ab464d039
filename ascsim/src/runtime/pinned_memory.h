// The host memory that aclrtMallocHost gives. A card copies to and from it while the program goes
// on, so the pages of a queued copy are protected until the host has waited for it.
// Call all of this under the process lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "model/host_record.h"

namespace ascsim {

class PinnedMemory {
 public:
  struct Buffer {
    uint64_t address = 0;
    uint64_t bytes = 0;
  };

  // Null when the host refuses the memory.
  void* Allocate(uint64_t bytes);
  void Free(const Buffer& buffer);
  std::optional<Buffer> Find(const void* address) const;

  // Queued copies read and write these bytes.
  void Protect(const Buffer& buffer, RangeSet read, RangeSet written);
  void Unprotect(const Buffer& buffer);
  // Lets the host use these bytes of it.
  void Open(const Buffer& buffer, uint64_t begin, uint64_t end);
  // The addresses of those that are protected.
  std::set<uint64_t> Protected() const;
  static bool IsAnyProtected() { return is_any_protected_; }  // This alone needs no lock.

  // Lets the instruction that faulted at `address` go on. Returns what it does, if that conflicts
  // with a copy; it may just share a page with one.
  std::optional<UseKind> Admit(const Buffer& buffer, uint64_t address);

 private:
  struct Protection {
    RangeSet read;
    RangeSet written;
    std::set<uint64_t> readable_pages;  // Opened for the neighbours of written bytes.
  };

  static inline std::atomic<bool> is_any_protected_ = false;

  std::map<uint64_t, uint64_t> bytes_by_address_;
  std::map<uint64_t, Protection> protections_;
};

}  // namespace ascsim
