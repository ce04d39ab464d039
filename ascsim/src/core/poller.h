// Watches the reads that a core repeats. It lets other cores run while this one waits in a loop for
// a flag in global memory.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/core.h"
#include "core/repeated_accesses.h"

namespace ascsim {

class Poller {
 public:
  struct Loop {
    Polling polling = Polling::kNone;
    bool is_bounded = false;  // It gives up after some number of tries.
  };

  Poller(Core& core, LaunchContext& context) : core_(core), context_(context) {}

  Polling polling() const { return loop_.polling; }
  // Gives the loop that was in force until now.
  Loop Enter(Loop loop);

  // Before the accesses take effect. Fails the launch if no core will ever write again.
  void YieldIfSpinning(std::span<const Access> accesses, SourceLine where) {
    if (loop_.polling != Polling::kNone) Poll(accesses, where);
  }
  // Those that may be left out. A waiting loop's never are: it repeats them for a reason.
  bool IsIdleRepeat(uint64_t address, uint64_t bytes, bool writes, int line) {
    return loop_.polling == Polling::kNone && repeats_.IsRepeat(address, bytes, writes, line);
  }
  void OnInstruction(const Instruction& instruction) {
    if (instruction.scalar_path != ScalarPath::kPointer) repeats_.Forget();
    for (const Access& access : instruction.accesses) {
      if (access.space != Space::kGlobal || !access.is_write) continue;
      ++context_.global_writes;
      context_.idle_polls = 0;
    }
  }

 private:
  struct Read {
    uint64_t address;
    int line;
    bool operator==(const Read&) const = default;
  };

  void Poll(std::span<const Access> accesses, SourceLine where);

  Core& core_;
  LaunchContext& context_;
  Loop loop_;
  RepeatedAccesses repeats_;
  std::vector<Read> reads_;  // Since it last gave way.
  std::vector<Read> last_reads_;
  uint64_t equal_passes_ = 0;  // A loop that goes on to new addresses is getting somewhere.
  uint64_t next_yield_ = 0;    // A value of the launch's idle_polls.
};

}  // namespace ascsim
