// What `ascsim prof` prints and writes.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "timing/launch_profile.h"

namespace ascsim {

// The launches of one program.
class Profile {
 public:
  void Add(LaunchProfile launch);

  // For a terminal: times, limits, costly lines and advice.
  std::string Summary() const;

  // Writes the CSV files, trace.json and profile.html, making the folder if need be. Throws
  // std::runtime_error, naming the file and the cause.
  void Write(const std::string& folder) const;

 private:
  std::vector<LaunchProfile> launches_;
  size_t spans_ = 0;
};

// "OPPROF_<time>_<id>", as the vendor's profiler names its output.
std::string DefaultProfileFolder();

}  // namespace ascsim
