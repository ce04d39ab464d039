// The global memory that a launch touched, in a form whose size does not depend on the number of
// tiles: the ranges of cores become single runs, and tiles that cores take in turn become stripes.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "checker/pipe_clocks.h"
#include "checker/reporter.h"

namespace ascsim {

enum class Touch : uint8_t {
  kUnchanged,  // Part of a kWrite that left the bytes as they were. Sorts first.
  kWrite,
  kScalarWrite,  // Through the data cache.
  kAtomic,
  kRead,
  kPoll,         // A read by a loop that waits for a flag.
  kDroppedRead,  // Bytes that a copy loaded and nothing used.
  // The data cache stretches an access in time. These stand beside the access itself.
  kCachedRead,  // From the filling of the line to the read.
  kHeldStore,   // From the store to the write-back.
  kDirtyLine,   // The whole line, from its filling to its write-back.
};
inline constexpr size_t kTouchCount = static_cast<size_t>(Touch::kDirtyLine) + 1;

constexpr bool Writes(Touch touch) {
  return touch == Touch::kWrite || touch == Touch::kScalarWrite || touch == Touch::kAtomic;
}

// A write of no more than this may be a flag.
inline constexpr uint64_t kLongestFlag = 512;

// `count` runs of equal length, `stride` bytes apart, by one call of one core.
struct Stripe {
  Site site;
  Touch touch = Touch::kRead;
  bool may_be_flag = false;
  uint32_t block = 0;
  uint32_t core = 0;
  Moment moment;
  ByteRange first;
  uint64_t stride = 0;
  uint64_t count = 0;
};

// What happened to one of the launch's buffers.
struct Footprint {
  std::vector<Stripe> stripes;
  bool was_read = false;
  bool was_written = false;
};

// Calls visit(stripe, run) for every run of the stripes, by rising address.
void SweepRuns(std::span<const Stripe> stripes,
               const std::function<void(const Stripe&, ByteRange)>& visit);

// Adds one core's accesses to the footprints, which are indexed as Reporter::GlobalIndex.
class FootprintRecorder {
 public:
  FootprintRecorder(const CoreContext& core, std::vector<Footprint>& footprints)
      : core_(core), footprints_(footprints) {}

  // `access` is the instruction's, in global memory.
  void Record(const Instruction& instruction, const Access& access, const Moment& moment);
  void Record(const Site& site, Touch touch, ByteRange bytes, const Moment& moment);
  // The core tells other blocks that this much of its work is complete.
  void NoteExport(const Clock& clock);
  void Flush();

 private:
  struct Pending {
    Site site;
    Touch touch;
    int buffer;
    Access access;
    Moment moment;
  };
  // A run that the call may still lengthen, and the stripe that it may then join.
  struct Growing {
    int buffer;
    Stripe stripe;
    ByteRange run;
  };

  void Delay(const Site& site, Touch touch, const Access& access, const Moment& moment);
  void AddOldest();
  void Add(const Stripe& kind, int buffer, ByteRange run);
  void RecordUnchangedEnds(const Site& site, const Access& access, const std::byte* outgoing,
                           const Moment& moment);
  void CloseRun(Growing& growing);
  void CloseStripe(Growing& growing);

  const CoreContext& core_;
  std::vector<Footprint>& footprints_;
  // Other blocks tell two accesses apart only by an exported tick between them. So accesses wait
  // here a while, for the exports that leave them out, and then share the tick after the last one.
  std::deque<Pending> pending_;
  std::array<std::vector<uint32_t>, kClocksInCore> exported_;
  std::vector<Growing> growing_;
};

}  // namespace ascsim
