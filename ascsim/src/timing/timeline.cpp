#include "timing/timeline.h"

#include <algorithm>
#include <utility>

namespace ascsim {

void CoreTimeline::Add(Pipe pipe, const TimelineSpan& span) {
  if (first_.size() < half_) return first_.push_back(span);
  later_count_ += Merge(later_[pipe], {span, span.busy_us}) ? 1 : 0;
  while (later_count_ > std::max<size_t>(half_, kPipeCount)) Coarsen();
}

bool CoreTimeline::Merge(std::vector<Run>& runs, const Run& next) const {
  if (runs.empty() || next.span.end_us - runs.back().span.start_us > grain_us_) {
    runs.push_back(next);
    return true;
  }
  Run& run = runs.back();
  run.span.end_us = next.span.end_us;
  run.span.busy_us += next.span.busy_us;
  run.span.count += next.span.count;
  if (next.longest_us > run.longest_us) {
    run.longest_us = next.longest_us;
    run.span.line = next.span.line;
  }
  return false;
}

void CoreTimeline::Coarsen() {
  constexpr double kFinestGrainUs = 1.0 / 64;
  grain_us_ = std::max(2 * grain_us_, kFinestGrainUs);
  later_count_ = 0;
  for (std::vector<Run>& runs : later_) {
    for (const Run& run : std::exchange(runs, {})) later_count_ += Merge(runs, run) ? 1 : 0;
  }
}

void CoreTimeline::AppendTo(std::vector<TimelineSpan>& spans) const {
  spans.insert(spans.end(), first_.begin(), first_.end());
  for (const std::vector<Run>& runs : later_) {
    for (const Run& run : runs) spans.push_back(run.span);
  }
}

}  // namespace ascsim
