// Shadow memory: a tag for each byte of one core's Unified Buffer and registers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "checker/byte_ranges.h"
#include "model/computation.h"

namespace ascsim::dataflow {

// Zero is no tag. A block whose bytes all have none, or still have the first, takes no work.
class Tags {
 public:
  Tags(uint32_t unified_bytes, uint32_t first_tag);

  uint32_t operator[](uint32_t place) const {
    const State state = states_[place / kBlock];
    return state == kMixed ? tags_[place] : state == kNone ? 0 : first_tag_;
  }
  bool Any(uint64_t begin, uint64_t end) const;

  // Of one element, which lies within a block.
  void Set(uint32_t place, uint32_t bytes, uint32_t tag) {
    if (states_[place / kBlock] != kMixed) Open(place, place + bytes);
    for (uint32_t i = 0; i < bytes; ++i) tags_[place + i] = tag;
  }
  // These bytes' tags, to be read or changed in place.
  uint32_t* Open(uint32_t begin, uint32_t end);
  void Clear(uint64_t begin, uint64_t end);
  void Move(uint32_t to, uint32_t from, uint32_t bytes);

  // The place of `array.bytes`. None for a scalar, and for a register that has no tags.
  std::optional<uint32_t> Find(const LaneArray& array) const {
    if (array.home == LaneArray::kUnified) return array.first;
    if (array.home != LaneArray::kRegister || registers_.empty()) return std::nullopt;
    return FindRegister(array);
  }
  // The same for a destination. A register starts with no tags, unless it `keeps` them.
  uint32_t Claim(const LaneArray& array, bool keeps);
  bool has_registers() const { return !registers_.empty(); }
  void ForgetRegisters() { registers_.clear(); }

 private:
  enum State : uint8_t { kNone, kFirst, kMixed };
  struct Register {
    const std::byte* bytes;
    uint32_t version;
  };
  static constexpr uint32_t kBlock = 32;
  static constexpr uint32_t kRegisterBytes = 256;
  static constexpr uint32_t kMostRegisters = 256;

  std::optional<uint32_t> FindRegister(const LaneArray& array) const;

  uint32_t unified_bytes_;
  uint32_t first_tag_;
  std::vector<State> states_;
  std::unique_ptr<uint32_t[]> tags_;
  std::vector<Register> registers_;
};

}  // namespace ascsim::dataflow
