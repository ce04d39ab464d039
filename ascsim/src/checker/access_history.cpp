#include "checker/access_history.h"

#include <algorithm>
#include <limits>

namespace ascsim {
namespace {

// From the first number on, runs of different ticks are joined; from the second, the oldest go.
constexpr size_t kMostExactRuns = 64;
constexpr size_t kMostRuns = 1024;
constexpr size_t kJoinWindow = 32;

}  // namespace

void OlderAccesses::Add(const IntervalMap<AccessHistory>& histories) {
  const auto add = [&](Stamp stamp, bool writes, ByteRange bytes) {
    if (stamp.tick == 0) return;
    stamp.turn = 0;
    ByteRange& hull = writes ? written_ : read_;
    hull = Hull(hull, bytes);
    Add({stamp, writes, bytes});
  };
  histories.Visit(0, std::numeric_limits<uint64_t>::max(),
                  [&](uint64_t begin, uint64_t end, const AccessHistory& history) {
                    add(history.write, true, {begin, end});
                    for (const Stamp& read : history.reads) add(read, false, {begin, end});
                  });
  if (runs_.size() > kMostRuns) runs_.erase(runs_.begin(), runs_.end() - kMostRuns);
}

void OlderAccesses::Add(const Runs& run) {
  const bool is_exact = runs_.size() < kMostExactRuns;
  for (size_t back = 1; back <= std::min(runs_.size(), kJoinWindow); ++back) {
    Runs& old = runs_[runs_.size() - back];
    if (old.stamp.site != run.stamp.site || old.writes != run.writes ||
        old.stamp.pipe != run.stamp.pipe || old.stamp.is_atomic != run.stamp.is_atomic ||
        (is_exact && old.stamp.tick != run.stamp.tick) || run.first.begin < old.first.end) {
      continue;
    }
    const uint64_t distance = run.first.begin - old.first.begin;
    if (old.count == 1 && run.first.begin == old.first.end) {
      old.first.end = run.first.end;
    } else if (run.first.size() == old.first.size() &&
               (old.count == 1 || distance == old.stride * old.count)) {
      old.stride = distance / old.count++;
    } else {
      continue;
    }
    old.stamp.tick = std::min(old.stamp.tick, run.stamp.tick);
    return;
  }
  runs_.push_back(run);
}

void OlderAccesses::Visit(ByteRange run, bool writes,
                          const std::function<void(const Stamp&, bool, ByteRange)>& visit) const {
  for (const Runs& old : runs_) {
    if (!writes && !old.writes) continue;
    // The first of them that ends after `run` begins.
    const uint64_t index = run.begin < old.first.end || old.count == 1
                               ? 0
                               : (run.begin - old.first.end) / old.stride + 1;
    if (index >= old.count) continue;
    const uint64_t offset = index * old.stride;
    const ByteRange shared = Shared(run, {old.first.begin + offset, old.first.end + offset});
    if (shared.size() > 0) visit(old.stamp, old.writes, shared);
  }
}

}  // namespace ascsim
