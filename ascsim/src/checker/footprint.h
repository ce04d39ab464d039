// The global memory that a launch touched, in a form whose size does not depend on the number of
// tiles: the ranges of cores become single runs, and tiles that cores take in turn become stripes.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "checker/reporter.h"

namespace ascsim {

enum class Touch : uint8_t {
  kUnchanged,  // Part of a kWrite that left the bytes as they were. Sorts first.
  kWrite,
  kScalarWrite,
  kAtomic,
  kRead,
};
inline constexpr size_t kTouchCount = static_cast<size_t>(Touch::kRead) + 1;

constexpr bool Writes(Touch touch) { return touch != Touch::kUnchanged && touch != Touch::kRead; }

// `count` runs of equal length, `stride` bytes apart, by one call of one core.
struct Stripe {
  Site site;
  Touch touch = Touch::kRead;
  uint32_t block = 0;
  uint32_t core = 0;
  uint32_t phase = 0;  // How many times the cores had met.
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

  void Record(const Instruction& instruction);
  void Flush();

 private:
  // A run that the call may still lengthen, and the stripe that it may then join.
  struct Growing {
    int buffer;
    Stripe stripe;
    ByteRange run;
  };

  void Add(const Site& site, Touch touch, int buffer, ByteRange run);
  void AddUnchangedEnds(const Site& site, int buffer, ByteRange run, const std::byte* outgoing);
  void CloseRun(Growing& growing);
  void CloseStripe(Growing& growing);

  const CoreContext& core_;
  std::vector<Footprint>& footprints_;
  std::vector<Growing> growing_;
  uint32_t phase_ = 0;
};

}  // namespace ascsim
