// Host memory that a launch has been handed pointers to, inside a struct or a table. By its address
// alone, such memory cannot be told from the model's own, which kernels do reach.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ascsim {

// How each pointer was handed over, by its value: "byte 8 of argument 2".
using HostPointers = std::map<uint64_t, std::string>;

// While it lives, the cores on this thread have been handed these.
class HandedHostPointers {
 public:
  explicit HandedHostPointers(const HostPointers& pointers) { current_ = &pointers; }
  ~HandedHostPointers() { current_ = nullptr; }
  HandedHostPointers(const HandedHostPointers&) = delete;
  HandedHostPointers& operator=(const HandedHostPointers&) = delete;

  // The one that `address` lies just behind, or null.
  static const std::string* Find(const void* address) {
    constexpr uint64_t kReach = 4096;
    if (current_ == nullptr) return nullptr;
    const auto at = reinterpret_cast<uintptr_t>(address);
    auto found = current_->upper_bound(at);
    if (found == current_->begin()) return nullptr;
    --found;
    return at - found->first < kReach ? &found->second : nullptr;
  }

 private:
  static inline thread_local const HostPointers* current_ = nullptr;
};

}  // namespace ascsim
