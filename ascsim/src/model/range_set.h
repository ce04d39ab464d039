#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>

namespace ascsim {

// A set of addresses, kept as ranges that neither overlap nor touch. It iterates as [begin, end].
class RangeSet {
 public:
  RangeSet() = default;
  RangeSet(uint64_t begin, uint64_t end) { Add(begin, end); }

  void Add(uint64_t begin, uint64_t end) {
    if (begin >= end) return;
    auto next = ends_.upper_bound(begin);
    const bool extends = next != ends_.begin() && std::prev(next)->second >= begin;
    const auto grown = extends ? std::prev(next) : ends_.emplace_hint(next, begin, end);
    for (; next != ends_.end() && next->first <= end; next = ends_.erase(next)) {
      end = std::max(end, next->second);
    }
    grown->second = std::max(grown->second, end);
  }

  void Remove(uint64_t begin, uint64_t end) {
    for (auto at = FirstEndingAfter(begin); begin < end && at != ends_.end() && at->first < end;) {
      const auto [first, last] = *at;
      at = ends_.erase(at);
      if (first < begin) ends_.emplace_hint(at, first, begin);
      if (last > end) ends_.emplace_hint(at, end, last);
    }
  }

  // Calls visit(begin, end) for each of its parts within [begin, end).
  template <class Visitor>
  void Visit(uint64_t begin, uint64_t end, Visitor&& visit) const {
    for (auto at = FirstEndingAfter(begin); begin < end && at != ends_.end() && at->first < end;
         ++at) {
      visit(std::max(begin, at->first), std::min(end, at->second));
    }
  }

  RangeSet Within(uint64_t begin, uint64_t end) const {
    RangeSet part;
    Visit(begin, end, [&](uint64_t first, uint64_t last) { part.Add(first, last); });
    return part;
  }

  bool Contains(uint64_t address) const {
    const auto at = FirstEndingAfter(address);
    return at != ends_.end() && at->first <= address;
  }

  bool empty() const { return ends_.empty(); }
  size_t size() const { return ends_.size(); }  // In ranges.
  auto begin() const { return ends_.begin(); }
  auto end() const { return ends_.end(); }
  // These two need a set that is not empty.
  uint64_t lowest() const { return ends_.begin()->first; }
  uint64_t limit() const { return ends_.rbegin()->second; }

  bool operator==(const RangeSet&) const = default;

 private:
  std::map<uint64_t, uint64_t>::const_iterator FirstEndingAfter(uint64_t address) const {
    const auto next = ends_.upper_bound(address);
    return next != ends_.begin() && std::prev(next)->second > address ? std::prev(next) : next;
  }

  std::map<uint64_t, uint64_t> ends_;
};

}  // namespace ascsim
