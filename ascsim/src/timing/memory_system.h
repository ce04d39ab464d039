// What the cores share: the L2 cache, its crossbar and the HBM. Copies pass through in packets of
// a few kilobytes, first come first served, so cores that ask at once share the bandwidth evenly.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "chips/timing_parameters.h"
#include "timing/l2_cache.h"
#include "timing/program.h"

namespace ascsim {

// How far a transfer has got.
class TransferCursor {
 public:
  TransferCursor() = default;
  TransferCursor(const Step& step, const TimedTransfer& transfer)
      : step_(&step),
        address_(transfer.address),
        is_in_step_(transfer.is_in_step),
        bursts_(step.global.run_bytes == 0 ? 0 : uint64_t{step.global.runs} * step.global.repeats) {
  }

  bool done() const { return burst_ == bursts_; }

 private:
  friend class MemorySystem;

  const Step* step_ = nullptr;
  uint64_t address_ = 0;
  bool is_in_step_ = false;
  uint64_t bursts_ = 0;
  uint64_t burst_ = 0;
  uint64_t offset_ = 0;
};

struct Packet {
  uint64_t bytes = 0;
  uint32_t bursts = 0;
  uint32_t straddles = 0;
  uint64_t uncached_bytes = 0;  // What the HBM would deliver for it, if L2 kept nothing.
  L2Cache::Outcome lines;
  double hbm_read_bytes = 0;
  double hbm_write_bytes = 0;
  double turn_cycles = 0;  // Behind other cores at the same line.
  double next_at = 0;      // When the copy engine may send another.
  double done_at = 0;
};

class MemorySystem {
 public:
  explicit MemorySystem(const TimingParameters& parameters);

  // Leaves L2 as an earlier run of the same launch would.
  void WarmUp(const Program& program, uint32_t cores);

  // Sends the transfer's next packet. Calls must come in order of `now`. `port_free_at` is the
  // sending core's own.
  Packet Send(TransferCursor& cursor, uint32_t core, double now, double& port_free_at);

  // The least time in which the shared parts could have served all that was sent.
  double FloorCycles() const;

 private:
  struct Server {
    double free_at = 0;
    double busy = 0;

    // Returns when the work is done.
    double Serve(double from, double cycles);
  };

  struct LineTurn {
    uint32_t core;
    double start;
    double end;
  };

  double AwaitTurn(uint64_t line, bool is_write, uint32_t core, double now);
  Packet Gather(TransferCursor& cursor);
  double LoadedLatency(double now, double hbm_cycles);

  const TimingParameters& parameters_;
  L2Cache cache_;
  std::unordered_map<uint64_t, LineTurn> turns_;  // The last at each line that is in demand.
  size_t most_turns_ = 0;
  Server crossbar_;
  Server hbm_;
  double load_ = 0;  // The HBM's recent share of busy time.
  double load_at_ = 0;
};

}  // namespace ascsim
