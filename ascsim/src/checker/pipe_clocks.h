// Vector clocks over the pipes of a launch's cores.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "model/observer.h"

namespace ascsim {

// A scalar read is complete once a later instruction is issued, and a scalar store is not. So what
// other cores know of the reads is counted as one more pipe, in the scalar unit's ticks.
inline constexpr Pipe kScalarReads = Pipe::kAll;
inline constexpr size_t kClocksInCore = kPipeCount + 1;

// For each pipe of one block, the last of its ticks whose work is known to be complete.
using Ticks = std::array<uint32_t, kClocksInCore * kMostCoresInBlock>;

constexpr size_t Index(Pipe pipe) { return static_cast<size_t>(pipe); }
constexpr size_t Index(uint32_t core_in_block, Pipe pipe) {
  return core_in_block * kClocksInCore + Index(pipe);
}

// The same for any number of blocks. It never changes, so its holders share it. Null knows nothing.
struct LaunchTicks {
  std::vector<std::pair<uint32_t, Ticks>> blocks;  // By rising block.
  uint32_t complete_below = 0;                     // Stands for blocks that no longer fit.
};
using FarClock = std::shared_ptr<const LaunchTicks>;

FarClock Joined(const FarClock& a, const FarClock& b);
uint32_t TickOf(const FarClock& clock, uint32_t block, size_t index);

struct Clock {
  Ticks ticks{};
  FarClock far;  // Of other blocks.
};

inline void Join(Ticks& known, const Ticks& ticks) {
  for (size_t i = 0; i < known.size(); ++i) known[i] = std::max(known[i], ticks[i]);
}

inline void Join(Clock& known, const Clock& clock) {
  Join(known.ticks, clock.ticks);
  if (clock.far != known.far) known.far = Joined(known.far, clock.far);
}

// Between the terms of `block` and those of the launch.
FarClock Exported(const Clock& clock, uint32_t block);
Clock Imported(const FarClock& clock, uint32_t block);

// When an access happens, as far as other blocks can tell.
struct Moment {
  Pipe pipe = Pipe::kScalar;
  uint8_t cores_met = 0;  // A bit for each core of its own block that it comes after.
  uint32_t tick = 0;      // By which it is complete.
  FarClock after;
  // How many barriers of the whole launch come before its start, and before its end.
  uint32_t first_phase = 0;
  uint32_t last_phase = 0;
  bool operator==(const Moment&) const = default;
};

// A pipe starts its instructions in order but may finish them out of order, so it does not know
// its own work to be complete until a barrier, or a round trip of flags, says so.
class PipeClocks {
 public:
  explicit PipeClocks(uint32_t core_in_block) : core_in_block_(core_in_block) {}

  // The tick of work that `pipe` starts now. All work between two Publish calls shares one.
  uint32_t Now(Pipe pipe) const { return published_[Index(pipe)] + 1; }
  Moment MomentOf(Pipe pipe, bool writes) const {
    const Pipe counted = pipe == Pipe::kScalar && !writes ? kScalarReads : pipe;
    return {counted, 0, Now(pipe), Known(pipe).far, phase_, phase_};
  }
  uint8_t CoresMet(Pipe pipe) const;

  // What is complete before the next instruction of `pipe` starts.
  const Clock& Known(Pipe pipe) const { return known_[Index(pipe)]; }

  // What is complete once all that `pipe` has started is.
  Clock Publish(Pipe pipe) {
    Clock clock = Known(pipe);
    clock.ticks[Index(core_in_block_, pipe)] = ++published_[Index(pipe)];
    return clock;
  }

  // For a clock that goes to another core.
  Clock WithScalarReads(Clock clock) {
    clock.ticks[Index(core_in_block_, kScalarReads)] = ++published_[Index(Pipe::kScalar)];
    return clock;
  }

  void Learn(Pipe pipe, const Clock& clock) { Join(known_[Index(pipe)], clock); }

  // `to` waits for all that `from` has started.
  void Order(Pipe from, Pipe to) { Learn(to, Publish(from)); }

  void StartPhase() { ++phase_; }

 private:
  uint32_t core_in_block_;
  uint32_t phase_ = 0;
  std::array<uint32_t, kPipeCount> published_{};
  std::array<Clock, kPipeCount> known_{};
};

}  // namespace ascsim
