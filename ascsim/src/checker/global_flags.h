// Order through global memory. Any short write may be a flag: it carries what its pipe knew to be
// complete when it started, and a loop that waits for it takes that over.
#pragma once

#include <memory>
#include <vector>

#include "checker/footprint.h"
#include "checker/interval_map.h"
#include "checker/pipe_clocks.h"
#include "checker/reporter.h"

namespace ascsim {

struct FlagWrite {
  Site site;
  uint32_t core = 0;
  Pipe pipe = Pipe::kScalar;
  uint32_t tick = 0;
  ByteRange bytes;
  Clock known;
};

// What the cores of a launch share.
struct FlagBoard {
  // Whether some core has taken a flag from these bytes. Cores may touch those in any order.
  bool IsFlag(ByteRange bytes) const;

  IntervalMap<std::shared_ptr<const FlagWrite>> writes;
  // For each core that makes short writes without end, one that stands for all the later ones.
  std::vector<std::shared_ptr<FlagWrite>> summaries;
  IntervalMap<bool> taken;
};

class GlobalFlags {
 public:
  GlobalFlags(CoreContext& core, PipeClocks& clocks, FlagBoard& board, FootprintRecorder& footprint)
      : core_(core), clocks_(clocks), board_(board), footprint_(footprint) {}

  // The instruction reads these bytes in a waiting loop, or in an atomic operation.
  void Take(const Instruction& instruction, ByteRange bytes);
  // `pipe` starts to write these bytes to global memory.
  void Post(const Site& site, Pipe pipe, ByteRange bytes, bool is_atomic);

 private:
  void Take(const Instruction& instruction, const FlagWrite& write, ByteRange flag);
  bool Knows(Pipe pipe, const FlagWrite& write) const;

  CoreContext& core_;
  PipeClocks& clocks_;
  FlagBoard& board_;
  FootprintRecorder& footprint_;
  uint32_t posts_ = 0;  // Since it last took a flag.
  std::shared_ptr<FlagWrite> summary_;
};

}  // namespace ascsim
