// What the cores share: the L2 cache, its crossbar and the HBM. Copies pass through in packets of
// a few kilobytes, first come first served, so cores that ask at once share the bandwidth evenly.
#pragma once

#include <cstdint>

#include "chips/timing_parameters.h"
#include "timing/l2_cache.h"
#include "timing/program.h"

namespace ascsim {

// How far a transfer has got.
class TransferCursor {
 public:
  TransferCursor() = default;
  TransferCursor(const Step& step, uint64_t address)
      : step_(&step),
        address_(address),
        bursts_(step.global.run_bytes == 0 ? 0 : uint64_t{step.global.runs} * step.global.repeats) {
  }

  bool done() const { return burst_ == bursts_; }

 private:
  friend class MemorySystem;

  const Step* step_ = nullptr;
  uint64_t address_ = 0;
  uint64_t bursts_ = 0;
  uint64_t burst_ = 0;
  uint64_t offset_ = 0;
};

struct Packet {
  uint64_t bytes = 0;
  uint32_t bursts = 0;
  uint32_t straddles = 0;
  L2Cache::Outcome lines;
  double hbm_read_bytes = 0;
  double hbm_write_bytes = 0;
  double next_at = 0;  // When the copy engine may send another.
  double done_at = 0;
};

class MemorySystem {
 public:
  explicit MemorySystem(const TimingParameters& parameters);

  // Leaves L2 as an earlier run of the same launch would.
  void WarmUp(const Program& program, uint32_t cores);

  // Sends the transfer's next packet. Calls must come in order of `now`. `port_free_at` is the
  // sending core's own.
  Packet Send(TransferCursor& cursor, double now, double& port_free_at);

  // The least time in which the shared parts could have served all that was sent.
  double FloorCycles() const;

 private:
  struct Server {
    double free_at = 0;
    double busy = 0;

    // Returns when the work is done.
    double Serve(double from, double cycles);
  };

  Packet Gather(TransferCursor& cursor);
  double LoadedLatency(double now, double hbm_cycles);

  const TimingParameters& parameters_;
  L2Cache cache_;
  Server crossbar_;
  Server hbm_;
  double load_ = 0;  // The HBM's recent share of busy time.
  double load_at_ = 0;
};

}  // namespace ascsim
