#pragma once

#include <cstdint>
#include <deque>
#include <unordered_set>

namespace ascsim {

// The scalar unit's data cache. Like L2Cache, it is fully associative and evicts its oldest line.
class CachedLines {
 public:
  explicit CachedLines(uint32_t lines) : capacity_(lines) {}

  // Returns whether the line was there.
  bool Touch(uint64_t line) {
    if (!lines_.insert(line).second) return true;
    order_.push_back(line);
    if (order_.size() > capacity_) {
      lines_.erase(order_.front());
      order_.pop_front();
    }
    return false;
  }

  void Drop(uint64_t line) {
    if (lines_.erase(line) != 0) std::erase(order_, line);
  }

  void DropAll() {
    lines_.clear();
    order_.clear();
  }

 private:
  uint32_t capacity_;
  std::deque<uint64_t> order_;
  std::unordered_set<uint64_t> lines_;
};

}  // namespace ascsim
