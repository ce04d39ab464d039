#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace ascsim {

// A write-back cache that evicts its oldest line. It is fully associative, so nothing depends on
// where the host placed a buffer.
class L2Cache {
 public:
  struct Outcome {
    uint32_t hits = 0;
    uint32_t misses = 0;
    uint32_t write_backs = 0;
  };

  explicit L2Cache(uint64_t lines) : capacity_(lines) {}

  // Touches the lines from `first` to `last`. A bypassing access takes no room on a miss.
  void Touch(uint64_t first, uint64_t last, bool is_write, bool bypasses, Outcome& outcome) {
    for (uint64_t line = first; line <= last; ++line) {
      uint32_t& filled_as = FillNumberOf(line);
      if (filled_as != 0 && fills_ - filled_as < capacity_) {
        ++outcome.hits;
        if (is_write) dirty_[(filled_as - 1) % capacity_] = 1;
        continue;
      }
      ++outcome.misses;
      if (bypasses) continue;
      if (dirty_.size() < capacity_) dirty_.push_back(0);
      uint8_t& dirty = dirty_[fills_ % capacity_];
      outcome.write_backs += dirty;
      dirty = is_write ? 1 : 0;
      filled_as = ++fills_;
    }
  }

 private:
  static constexpr uint64_t kLinesPerPage = 1024;
  using Page = std::array<uint32_t, kLinesPerPage>;

  uint32_t& FillNumberOf(uint64_t line) {
    if (page_ == nullptr || page_number_ != line / kLinesPerPage) {
      page_number_ = line / kLinesPerPage;
      page_ = &pages_[page_number_];
    }
    return (*page_)[line % kLinesPerPage];
  }

  uint32_t capacity_;
  uint32_t fills_ = 0;
  std::vector<uint8_t> dirty_;  // A ring, in the order of filling.
  std::unordered_map<uint64_t, Page> pages_;
  uint64_t page_number_ = 0;
  Page* page_ = nullptr;
};

}  // namespace ascsim
