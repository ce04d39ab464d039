// A scalar loop may touch the same few bytes millions of times. Until the core does something else,
// only the first such access by each source line can tell the checker anything.
#pragma once

#include <cstdint>
#include <vector>

namespace ascsim {

class RepeatedAccesses {
 public:
  // Remembers the access, unless it is a repeat.
  bool IsRepeat(uint64_t address, uint64_t bytes, bool writes, int line) {
    const uint64_t offset = address % kGroupBytes;
    if (offset + bytes > kGroupBytes) return false;
    // Most kernels read only their tiling data in this way, and need no table.
    if (++accesses_ < kFewestAccesses) return false;
    groups_.resize(kGroups);
    const uint64_t key = (address / kGroupBytes) ^ (uint64_t{static_cast<uint32_t>(line)} << 45) ^
                         (writes ? 1ULL << 44 : 0);
    Group& group = groups_[(key + (key >> 44) * 0x9E37) % kGroups];
    if (group.key != key || group.epoch != epoch_) group = {key, epoch_, 0};
    const uint64_t bits = ~0ULL >> (kGroupBytes - bytes) << offset;
    const bool is_repeat = (group.bytes & bits) == bits;
    group.bytes |= bits;
    return is_repeat;
  }

  void Forget() { ++epoch_; }

 private:
  static constexpr uint64_t kGroupBytes = 64;
  static constexpr uint64_t kGroups = 32749;  // A prime, so that no common stride collides.
  static constexpr uint64_t kFewestAccesses = 4096;

  struct Group {
    uint64_t key = 0;
    uint64_t epoch = 0;
    uint64_t bytes = 0;  // A bit for each.
  };

  std::vector<Group> groups_;
  uint64_t epoch_ = 1;
  uint64_t accesses_ = 0;
};

}  // namespace ascsim
