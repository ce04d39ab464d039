#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim {

constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

// Memory that ends at an inaccessible region and has another below it. Pages cost nothing until
// they are touched.
class GuardedMemory {
 public:
  // Throws std::bad_alloc.
  GuardedMemory(uint64_t bytes, uint64_t guard_bytes);
  ~GuardedMemory();
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;

  std::byte* data() const { return data_; }
  uint64_t size() const { return size_; }
  // The range with both guards.
  uintptr_t mapping_begin() const { return reinterpret_cast<uintptr_t>(mapping_); }
  uintptr_t mapping_end() const { return mapping_begin() + mapping_bytes_; }

 private:
  void* mapping_;
  uint64_t mapping_bytes_;
  std::byte* data_;
  uint64_t size_;
};

}  // namespace ascsim
