#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace ascsim {

enum class PageAccess : uint8_t {
  kNone = PROT_NONE,
  kRead = PROT_READ,
  kAll = PROT_READ | PROT_WRITE,
};

// The start of the page that holds `address`.
inline uint64_t PageOf(uint64_t address) { return address & -static_cast<uint64_t>(getpagesize()); }

// For each page that holds any of [begin, end).
inline bool SetPageAccess(uint64_t begin, uint64_t end, PageAccess access) {
  return mprotect(reinterpret_cast<void*>(PageOf(begin)), end - PageOf(begin),
                  static_cast<int>(access)) == 0;
}

// For memory that is about to be touched all over. A system that has none ignores this.
inline void PreferHugePages(uint64_t begin, uint64_t end) {
  madvise(reinterpret_cast<void*>(PageOf(begin)), end - PageOf(begin), MADV_HUGEPAGE);
}

inline bool IsMapped(uint64_t address) {
  unsigned char is_resident = 0;
  return mincore(reinterpret_cast<void*>(PageOf(address)), 1, &is_resident) == 0;
}

}  // namespace ascsim
