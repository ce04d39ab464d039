// The forms that a profile takes. Each returns the whole text of its file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "timing/launch_profile.h"

namespace ascsim {

using Launches = std::span<const LaunchProfile>;

struct OutputFile {
  std::string name;
  std::string text;
};

// Launches that came out alike are shown once.
struct LaunchGroup {
  const LaunchProfile* launch;
  size_t first;  // Counted from zero.
  size_t count;
};

// In order of first appearance.
std::vector<LaunchGroup> GroupLaunches(Launches launches);

std::string SummaryText(Launches launches);
std::vector<OutputFile> VendorCsvFiles(Launches launches);
std::string TraceJson(Launches launches);
std::string HtmlPage(Launches launches);

inline constexpr const char* kProfileJsonName = "profile.json";
std::string ProfileJson(Launches launches);

struct Comparison {
  std::string text;
  std::string json;  // The later profile, with "against" added.
};

// Takes two results of ProfileJson. Throws std::invalid_argument, saying what is amiss with the
// first.
Comparison CompareProfiles(const std::string& before, const std::string& after);

}  // namespace ascsim
