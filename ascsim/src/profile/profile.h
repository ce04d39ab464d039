// What `ascsim prof` prints and writes.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "profile/formats.h"
#include "timing/launch_profile.h"

namespace ascsim {

// Later launches keep their figures but not their timelines, so that the files stay openable.
// Repeats lose theirs first.
class TimelineLimit {
 public:
  void Apply(LaunchProfile& launch);

 private:
  size_t spans_ = 0;
  std::set<std::pair<std::string, double>> seen_;  // Kernels and their times.
};

// The CSV files, profile.json, trace.json and profile.html.
std::vector<OutputFile> ProfileFiles(Launches launches);

// "OPPROF_<time>_<id>", as the vendor's profiler names its output.
std::string DefaultProfileFolder();

}  // namespace ascsim
