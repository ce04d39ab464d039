#include "core/signals.h"

#include <algorithm>

namespace ascsim {

Signal Signals::Send(uint32_t core, const SignalRoute& route, SourceLine where) {
  const auto entry = open_.try_emplace({route.senders, route.receivers[0], route.counter}).first;
  std::deque<Round>& rounds = entry->second;
  auto round = std::find_if(rounds.begin(), rounds.end(), [&](const Round& open) {
    return std::find(open.arrived.begin(), open.arrived.end(), core) == open.arrived.end();
  });
  if (round == rounds.end()) {
    const Signal fresh{next_serial_++, static_cast<uint32_t>(route.senders.size()),
                       static_cast<uint32_t>(route.receivers.size()), route.spans_blocks};
    round = rounds.insert(round, {fresh, where, {}});
  }
  round->arrived.push_back(core);
  const Signal signal = round->signal;
  if (round->arrived.size() < signal.senders) return signal;

  for (const uint32_t receiver : route.receivers) {
    raised_[{receiver, route.counter}].push_back({signal, where, {}});
  }
  rounds.erase(round);
  if (rounds.empty()) open_.erase(entry);
  return signal;
}

size_t Signals::Count(uint32_t core, uint32_t counter) const {
  const auto entry = raised_.find({core, counter});
  return entry == raised_.end() ? 0 : entry->second.size();
}

Signal Signals::Take(uint32_t core, uint32_t counter) {
  const auto entry = raised_.find({core, counter});
  const Signal signal = entry->second.front().signal;
  entry->second.pop_front();
  if (entry->second.empty()) raised_.erase(entry);
  return signal;
}

std::optional<SourceLine> Signals::FirstLeftOver() const {
  if (!raised_.empty()) return raised_.begin()->second.front().where;
  if (!open_.empty()) return open_.begin()->second.front().where;
  return std::nullopt;
}

}  // namespace ascsim
