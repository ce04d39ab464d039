// Who last touched each byte.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "checker/interval_map.h"
#include "checker/reporter.h"

namespace ascsim {

struct Stamp {
  Site site;
  uint32_t tick = 0;  // Zero: no access yet.
  uint32_t turn = 0;
  Pipe pipe = Pipe::kScalar;
  uint8_t core_in_block = 0;
  bool is_atomic = false;
  bool has_unit_flag = false;
  bool by_pointer = false;  // Where auto-sync does not look.
  bool polls = false;
  bool may_be_flag = false;
  uint8_t loads_awaited = 0;  // By pipe V until then, if its own work needs barriers. It wraps.
  bool operator==(const Stamp&) const = default;
};

// A pipe's work completes as a prefix, so its latest read stands for the earlier ones.
struct AccessHistory {
  Stamp write;
  std::array<Stamp, kPipeCount> reads;
  bool operator==(const AccessHistory&) const = default;
};

// Older accesses to global memory, as evenly spaced runs, so that their number stays bounded.
class OlderAccesses {
 public:
  void Add(const IntervalMap<AccessHistory>& histories);
  // Calls visit(stamp, writes, bytes) for those that could race with an access of `run`.
  void Visit(ByteRange run, bool writes,
             const std::function<void(const Stamp&, bool, ByteRange)>& visit) const;
  bool MayRaceWith(ByteRange run, bool writes) const {
    return Shared(run, written_).size() > 0 || (writes && Shared(run, read_).size() > 0);
  }

 private:
  struct Runs {
    Stamp stamp;  // Has the earliest of their ticks.
    bool writes;
    ByteRange first;
    uint64_t stride = 0;
    uint64_t count = 1;
  };

  void Add(const Runs& run);

  std::vector<Runs> runs_;
  ByteRange written_;
  ByteRange read_;
};

}  // namespace ascsim
