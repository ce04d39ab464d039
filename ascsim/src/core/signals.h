// The counters through which cores signal one another.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "model/instruction.h"

namespace ascsim {

// Once every sender has signalled, the counter of each receiver goes up by one.
struct SignalRoute {
  std::vector<uint32_t> senders;
  std::vector<uint32_t> receivers;
  uint32_t counter = 0;
  bool spans_blocks = false;
};

class Signals {
 public:
  Signal Send(uint32_t core, const SignalRoute& route, SourceLine where);
  size_t Count(uint32_t core, uint32_t counter) const;
  // The count must not be zero.
  Signal Take(uint32_t core, uint32_t counter);

  // Where a signal was sent that some receiver has not taken.
  std::optional<SourceLine> FirstLeftOver() const;

 private:
  struct Round {
    Signal signal;
    SourceLine where;
    std::vector<uint32_t> arrived;
  };

  uint32_t next_serial_ = 0;
  // By senders, first receiver and counter: those that some sender has yet to join, oldest first.
  std::map<std::tuple<std::vector<uint32_t>, uint32_t, uint32_t>, std::deque<Round>> open_;
  // By receiver and counter.
  std::map<std::pair<uint32_t, uint32_t>, std::deque<Round>> raised_;
};

}  // namespace ascsim
