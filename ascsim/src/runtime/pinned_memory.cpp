#include "runtime/pinned_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/pages.h"

namespace ascsim {

void* PinnedMemory::Allocate(uint64_t bytes) {
  void* const data =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  bytes_by_address_[reinterpret_cast<uintptr_t>(data)] = bytes;
  return data;
}

void PinnedMemory::Free(const Buffer& buffer) {
  bytes_by_address_.erase(buffer.address);
  Unprotect(buffer);
  munmap(reinterpret_cast<void*>(buffer.address), buffer.bytes);
}

std::optional<PinnedMemory::Buffer> PinnedMemory::Find(const void* address) const {
  const auto key = reinterpret_cast<uintptr_t>(address);
  const auto above = bytes_by_address_.upper_bound(key);
  if (above == bytes_by_address_.begin()) return std::nullopt;
  const auto [start, bytes] = *std::prev(above);
  if (PageOf(key) >= start + bytes) return std::nullopt;
  return Buffer{start, bytes};
}

void PinnedMemory::Protect(const Buffer& buffer, RangeSet read, RangeSet written) {
  Unprotect(buffer);
  if (read.empty() && written.empty()) return;
  for (const auto& [begin, end] : read) SetPageAccess(begin, end, PageAccess::kRead);
  for (const auto& [begin, end] : written) SetPageAccess(begin, end, PageAccess::kNone);
  protections_[buffer.address] = {std::move(read), std::move(written), {}};
  is_any_protected_ = true;
}

void PinnedMemory::Unprotect(const Buffer& buffer) {
  if (protections_.erase(buffer.address) == 0) return;
  SetPageAccess(buffer.address, buffer.address + buffer.bytes, PageAccess::kAll);
  is_any_protected_ = !protections_.empty();
}

void PinnedMemory::Open(const Buffer& buffer, uint64_t begin, uint64_t end) {
  if (!protections_.contains(buffer.address)) return;
  SetPageAccess(begin, std::min(end, buffer.address + buffer.bytes), PageAccess::kAll);
}

std::set<uint64_t> PinnedMemory::Protected() const {
  std::set<uint64_t> addresses;
  for (const auto& [address, protection] : protections_) addresses.insert(address);
  return addresses;
}

// A fault does not say whether it was a write. One that comes again on a readable page was.
std::optional<UseKind> PinnedMemory::Admit(const Buffer& buffer, uint64_t address) {
  const auto found = protections_.find(buffer.address);
  if (found == protections_.end()) return std::nullopt;  // Another thread has just waited.
  Protection& protection = found->second;
  if (protection.written.Contains(address)) {
    Unprotect(buffer);
    return UseKind::kReadOrWrite;
  }
  if (protection.readable_pages.insert(PageOf(address)).second) {
    SetPageAccess(address, address + 1, PageAccess::kRead);
    return std::nullopt;
  }
  if (protection.read.Contains(address)) {
    Unprotect(buffer);
    return UseKind::kWrite;
  }
  SetPageAccess(address, address + 1, PageAccess::kAll);
  return std::nullopt;
}

}  // namespace ascsim
