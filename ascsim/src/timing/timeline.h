#pragma once

#include <cstddef>
#include <vector>

#include "timing/launch_profile.h"

namespace ascsim {

// One core's spans, from the launch's start to its end, in a bounded number. Half of them are the
// first ones as they were. The rest are merged with their neighbours as far as need be.
class CoreTimeline {
 public:
  explicit CoreTimeline(size_t most_spans) : half_(most_spans / 2) {}

  // Those of one pipe come in the order of time.
  void Add(Pipe pipe, const TimelineSpan& span);
  void AppendTo(std::vector<TimelineSpan>& spans) const;

 private:
  struct Run {
    TimelineSpan span;
    double longest_us;  // Of the one among them whose line it shows.
  };

  // Gives whether that took one more run.
  bool Merge(std::vector<Run>& runs, const Run& next) const;
  void Coarsen();

  size_t half_;
  std::vector<TimelineSpan> first_;
  PerPipe<std::vector<Run>> later_;
  size_t later_count_ = 0;
  double grain_us_ = 0;  // A span joins a run that started less than this before it ends.
};

}  // namespace ascsim
