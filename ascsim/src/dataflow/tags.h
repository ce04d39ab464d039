// Shadow memory: a tag for each byte of one core's Unified Buffer, registers and temporaries.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "checker/byte_ranges.h"
#include "model/computation.h"

namespace ascsim::dataflow {

// Zero is no tag. A block whose bytes all have none, or still have the first, takes no work.
class Tags {
 public:
  static constexpr uint32_t kRegisterBytes = 256;

  Tags(uint32_t unified_bytes, uint32_t first_tag);

  uint32_t operator[](uint32_t place) const {
    const State state = states_[place / kBlock];
    return state == kMixed ? tags_[place] : state == kNone ? 0 : first_tag_;
  }
  bool Any(uint64_t begin, uint64_t end) const {
    return !IsClearNear(begin, end) && SearchAny(begin, end);
  }

  // Of one element, which lies within a block.
  void Set(uint32_t place, uint32_t bytes, uint32_t tag) {
    if (states_[place / kBlock] != kMixed) Open(place, place + bytes);
    for (uint32_t i = 0; i < bytes; ++i) tags_[place + i] = tag;
  }
  // These bytes' tags, to be read or changed in place.
  uint32_t* Open(uint32_t begin, uint32_t end);
  void Clear(uint64_t begin, uint64_t end) {
    if (!IsClearNear(begin, end)) ClearEach(begin, end);
  }
  void Move(uint32_t to, uint32_t from, uint32_t bytes);

  // The place of `array.bytes`. None for a scalar, and for a register or a temporary with no tags.
  [[gnu::always_inline]] std::optional<uint32_t> Find(const LaneArray& array) const {
    if (array.home == LaneArray::kUnified) return array.first;
    if (array.home == LaneArray::kTemporary) return FindTemporary(array);
    if (array.home != LaneArray::kRegister || registers_.empty()) return std::nullopt;
    return FindRegister(array);
  }
  // The same for a destination. A register starts with no tags, unless it `keeps` them.
  uint32_t Claim(const LaneArray& array, bool keeps);
  bool has_registers() const { return !registers_.empty(); }
  void ForgetRegisters() { registers_.clear(); }
  void ForgetTemporaries() { temporaries_.clear(); }

 private:
  enum State : uint8_t { kNone, kFirst, kMixed };
  struct Register {
    const std::byte* bytes;
    uint32_t version;
  };
  struct Temporary {
    const std::byte* bytes;
    uint32_t version;
    uint32_t place;
    uint32_t room;
  };
  static constexpr uint32_t kBlock = 32;
  static constexpr uint32_t kMostRegisters = 256;

  // One look at the eight blocks that a register's load or store touches.
  bool IsClearNear(uint64_t begin, uint64_t end) const {
    uint64_t eight = 0;
    const uint64_t first = begin / kBlock;
    if (end > (first + sizeof eight) * kBlock || first + sizeof eight > states_.size())
      return false;
    std::memcpy(&eight, &states_[first], sizeof eight);
    return eight == 0;
  }
  bool SearchAny(uint64_t begin, uint64_t end) const;
  void ClearEach(uint64_t begin, uint64_t end);
  std::optional<uint32_t> FindRegister(const LaneArray& array) const;
  std::optional<uint32_t> FindTemporary(const LaneArray& array) const;
  uint32_t ClaimTemporary(const LaneArray& array);
  void Grow(size_t bytes);

  uint32_t unified_bytes_;
  uint32_t first_tag_;
  std::vector<State> states_;
  std::unique_ptr<uint32_t[]> tags_;
  std::vector<Register> registers_;
  std::vector<Temporary> temporaries_;  // By place, above the registers.
};

}  // namespace ascsim::dataflow
