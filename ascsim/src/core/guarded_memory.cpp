#include "core/guarded_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace ascsim {

GuardedMemory::GuardedMemory(uint64_t bytes, uint64_t guard_bytes) : size_(bytes) {
  const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const uint64_t usable = RoundUp(bytes, page);
  const uint64_t guard = RoundUp(guard_bytes, page);
  mapping_bytes_ = usable + 2 * guard;
  mapping_ =
      mmap(nullptr, mapping_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  std::byte* first_page = static_cast<std::byte*>(mapping_) + guard;
  if (mprotect(first_page, usable, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping_, mapping_bytes_);
    throw std::bad_alloc();
  }
  data_ = first_page + usable - bytes;
}

GuardedMemory::~GuardedMemory() { munmap(mapping_, mapping_bytes_); }

}  // namespace ascsim
