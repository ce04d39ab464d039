#include "profile/profile.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <ctime>

namespace ascsim {

void TimelineLimit::Apply(LaunchProfile& launch) {
  constexpr size_t kMostSpans = 200000;
  const bool is_new = seen_.emplace(launch.kernel, launch.time.task_us).second;
  if (spans_ + launch.timeline.size() > (is_new ? 2 : 1) * kMostSpans) {
    launch.timeline = std::vector<TimelineSpan>();
    launch.timeline_is_cut = true;
  }
  spans_ += launch.timeline.size();
}

std::vector<OutputFile> ProfileFiles(Launches launches) {
  std::vector<OutputFile> files = VendorCsvFiles(launches);
  files.push_back({kProfileJsonName, ProfileJson(launches)});
  files.push_back({"trace.json", TraceJson(launches)});
  files.push_back({"profile.html", HtmlPage(launches)});
  return files;
}

std::string DefaultProfileFolder() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return fmt::format("OPPROF_{:%Y%m%d%H%M%S}_{}", local, getpid());
}

}  // namespace ascsim
