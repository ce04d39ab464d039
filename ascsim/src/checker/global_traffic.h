// One core's accesses to global memory, on their way to the checks that look beyond the core.
#pragma once

#include <vector>

#include "checker/data_cache.h"
#include "checker/dropped_reads.h"
#include "checker/footprint.h"
#include "checker/global_flags.h"

namespace ascsim {

// What the cores of a launch share.
struct LaunchTraffic {
  std::vector<Footprint> footprints;  // Indexed as Reporter::GlobalIndex.
  FlagBoard flags;
  LiveCaches caches;
};

class GlobalTraffic {
 public:
  GlobalTraffic(CoreContext& core, PipeClocks& clocks, LaunchTraffic& launch)
      : clocks_(clocks),
        footprint_(core, launch.footprints),
        flags_(core, clocks, launch.flags, footprint_),
        cache_(core, clocks, launch.caches, flags_, footprint_),
        dropped_(core, launch.footprints, footprint_) {}

  // The instruction's pipe starts it. The first comes before the search for races, since a flag
  // orders the very read that takes it.
  void TakeFlags(const Instruction& instruction) {
    const bool gives_value = instruction.pipe == Pipe::kScalar && instruction.copy.is_atomic;
    if (instruction.polling == Polling::kNone && !gives_value) return;
    for (const Access& access : instruction.accesses) {
      if (access.space != Space::kGlobal || (access.is_write && !gives_value)) continue;
      ForEachRun(access, [&](ByteRange run) { flags_.Take(instruction, run); });
    }
  }

  void Record(const Instruction& instruction) {
    dropped_.Follow(instruction);
    for (const Access& access : instruction.accesses) {
      if (access.space != Space::kGlobal) continue;
      cache_.Follow(instruction, access);
      const Moment moment = clocks_.MomentOf(instruction.pipe, access.is_write);
      if (access.is_write && !IsCached(instruction) && TotalBytes(access) <= kLongestFlag) {
        ForEachRun(access, [&](ByteRange run) {
          flags_.Post(Site::Of(instruction), instruction.pipe, run, instruction.copy.is_atomic);
        });
      }
      if (access.is_write || !dropped_.Takes(instruction, access, moment)) {
        footprint_.Record(instruction, access, moment);
      }
    }
  }

  DataCache& cache() { return cache_; }
  void NoteExport(const Clock& clock) { footprint_.NoteExport(clock); }

  void Finish() {
    cache_.Finish();
    dropped_.Finish();
    footprint_.Flush();
  }

 private:
  PipeClocks& clocks_;
  FootprintRecorder footprint_;
  GlobalFlags flags_;
  DataCache cache_;
  DroppedReads dropped_;
};

}  // namespace ascsim
