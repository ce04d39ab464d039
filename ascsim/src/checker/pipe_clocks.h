// Vector clocks over the pipes of one block's cores.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "model/observer.h"

namespace ascsim {

// For each pipe, the last of its ticks whose work is known to be complete.
using Clock = std::array<uint32_t, size_t{kPipeCount} * kMostCoresInBlock>;

constexpr size_t Index(Pipe pipe) { return static_cast<size_t>(pipe); }
constexpr size_t Index(uint32_t core_in_block, Pipe pipe) {
  return size_t{core_in_block} * kPipeCount + Index(pipe);
}

inline void Join(Clock& known, const Clock& clock) {
  for (size_t i = 0; i < known.size(); ++i) known[i] = std::max(known[i], clock[i]);
}

// A pipe starts its instructions in order but may finish them out of order, so it does not know
// its own work to be complete until a barrier, or a round trip of flags, says so.
class PipeClocks {
 public:
  explicit PipeClocks(uint32_t core_in_block) : core_in_block_(core_in_block) {}

  // The tick of work that `pipe` starts now. All work between two Publish calls shares one.
  uint32_t Now(Pipe pipe) const { return published_[Index(pipe)] + 1; }

  // What is complete before the next instruction of `pipe` starts.
  const Clock& Known(Pipe pipe) const { return known_[Index(pipe)]; }

  // What is complete once all that `pipe` has started is.
  Clock Publish(Pipe pipe) {
    Clock clock = Known(pipe);
    clock[Index(core_in_block_, pipe)] = ++published_[Index(pipe)];
    return clock;
  }

  void Learn(Pipe pipe, const Clock& clock) { Join(known_[Index(pipe)], clock); }

  // `to` waits for all that `from` has started.
  void Order(Pipe from, Pipe to) { Learn(to, Publish(from)); }

 private:
  uint32_t core_in_block_;
  std::array<uint32_t, kPipeCount> published_{};
  std::array<Clock, kPipeCount> known_{};
};

}  // namespace ascsim
