#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>

namespace ascsim {

// A value for every address, kept as one entry for each range of equal values.
template <class Value>
class IntervalMap {
 public:
  // Calls visit(begin, end, value) for each range of [begin, end).
  template <class Visitor>
  void Visit(uint64_t begin, uint64_t end, Visitor&& visit) const {
    for (auto at = std::prev(starts_.upper_bound(begin)); begin < end;) {
      const Value& value = at->second;
      const uint64_t stop = std::min(end, (++at)->first);
      visit(begin, stop, value);
      begin = stop;
    }
  }

  // Calls change(value) for each range of [begin, end).
  template <class Change>
  void Update(uint64_t begin, uint64_t end, Change&& change) {
    if (begin >= end) return;
    auto at = SplitAt(begin);
    const auto stop = SplitAt(end);
    while (at != stop) {
      change(at->second);
      at = JoinWithPrevious(at);
    }
    JoinWithPrevious(stop);
  }

  void Assign(uint64_t begin, uint64_t end, const Value& value) {
    bool differs = false;
    Visit(begin, end, [&](uint64_t, uint64_t, const Value& old) { differs |= !(old == value); });
    if (differs) Update(begin, end, [&](Value& old) { old = value; });
  }

  size_t ranges() const { return starts_.size() - 1; }

 private:
  using Iterator = typename std::map<uint64_t, Value>::iterator;
  static constexpr uint64_t kEnd = std::numeric_limits<uint64_t>::max();

  Iterator SplitAt(uint64_t address) {
    const auto next = starts_.lower_bound(address);
    if (next->first == address) return next;
    return starts_.emplace_hint(next, address, std::prev(next)->second);
  }

  // Returns the range after `at`.
  Iterator JoinWithPrevious(Iterator at) {
    const bool joins = at->first != 0 && at->first != kEnd && std::prev(at)->second == at->second;
    return joins ? starts_.erase(at) : std::next(at);
  }

  std::map<uint64_t, Value> starts_{{0, Value{}}, {kEnd, Value{}}};
};

}  // namespace ascsim
