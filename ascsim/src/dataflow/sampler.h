#pragma once

#include <cstdint>

#include "dataflow/tape.h"

namespace ascsim::dataflow {

// To follow a value costs some fifty times as much as to compute it. So when no particular elements
// are asked about, the shadow follows the start of a long launch and then a share of it.
class Sampler {
 public:
  // Of a launch with this many cores, whole cores are followed, so that no sum is cut short.
  static constexpr uint32_t kEnoughCores = 16;

  explicit Sampler(const Tape& tape) : tape_(tape) {}

  void Skip(uint32_t values) { skipped_ += values; }
  uint64_t skipped() const { return skipped_; }

  bool can_afford_more() const { return Credit() > 0; }
  // A stretch must be long enough to reach a store from its loads.
  bool can_afford_stretch() const { return Credit() > kStretch; }
  bool is_far_over() const { return Credit() < -4 * kStretch; }

 private:
  static constexpr int64_t kFreeValues = 1 << 20;
  static constexpr int64_t kStretch = 1 << 18;
  static constexpr uint64_t kSkippedForEachFollowed = 31;

  int64_t Credit() const {
    return kFreeValues + static_cast<int64_t>(skipped_ / kSkippedForEachFollowed) - tape_.next();
  }

  const Tape& tape_;
  uint64_t skipped_ = 0;
};

}  // namespace ascsim::dataflow
