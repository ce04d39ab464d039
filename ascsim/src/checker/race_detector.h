// Finds accesses of one block's cores to the same bytes that nothing orders.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "checker/access_history.h"
#include "checker/global_flags.h"
#include "checker/interval_map.h"
#include "checker/pipe_clocks.h"
#include "checker/reporter.h"

namespace ascsim {

struct CoreHistory {
  std::array<IntervalMap<AccessHistory>, kSpaceCount> spaces;
  IntervalMap<AccessHistory> older_global;
  OlderAccesses oldest_global;

  IntervalMap<AccessHistory>& operator[](Space space) { return spaces[static_cast<size_t>(space)]; }
};
using BlockHistory = std::vector<CoreHistory>;  // By core.

class RaceDetector {
 public:
  RaceDetector(CoreContext& core, PipeClocks& clocks, std::shared_ptr<BlockHistory> block,
               const FlagBoard& flags)
      : core_(core),
        clocks_(clocks),
        flags_(flags),
        block_(std::move(block)),
        core_in_block_(core.core_in_block()) {}

  // The instruction's pipe starts it. `turn` is its place in program order while any pipe is
  // stalled at a wait that precedes its set, and otherwise 0.
  void Start(const Instruction& instruction, uint32_t turn);
  // The flag's second pipe has got past its wait.
  void OnWait(const Instruction& wait);

 private:
  struct Conflict {
    const Instruction& instruction;
    const Access& access;
    ByteRange bytes;
    const Stamp& now;
    const Stamp& earlier;
    bool earlier_writes;
  };

  struct Load {
    Site site;
    Access destination;
    Access source;
  };
  struct Dequeue {
    Site site;
    Flag flag;
  };

  void CheckAgainstHistory(const Instruction& instruction, const Access& access, const Stamp& now);
  void Check(const Conflict& conflict);
  bool IsOverFlag(const Conflict& conflict) const;
  bool RewritesSameBytes(const Conflict& conflict) const;
  bool ReloadsSameBytes(const Conflict& conflict) const;
  std::string FixFor(const Conflict& conflict, std::vector<std::string>& notes) const;
  std::vector<std::string> Sides(const Conflict& conflict) const;
  void ReportRace(const Conflict& conflict, Severity severity, std::string_view remark = {});
  void ReportOvertaking(const Conflict& conflict);
  void ReportUnordered(const UnorderedPair& pair);

  CoreContext& core_;
  PipeClocks& clocks_;
  const FlagBoard& flags_;
  std::shared_ptr<BlockHistory> block_;
  uint8_t core_in_block_;
  uint8_t loads_awaited_ = 0;
  std::array<Dequeue, kPipeCount> last_dequeues_;  // By the pipe that set the flag.
  std::array<Load, 16> last_loads_;                // Into L0A and L0B.
  size_t load_count_ = 0;
};

}  // namespace ascsim
