#include "profile/profile.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "profile/formats.h"

namespace ascsim {
namespace {

// Later launches keep their figures but not their timelines, so that the files stay openable.
constexpr size_t kMostSpans = 200000;

void Save(const std::filesystem::path& path, const std::string& text) {
  const std::string temporary = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream file(temporary, std::ios::binary);
  file << text;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error) std::filesystem::rename(temporary, path, error);
  if (!error) return;
  unlink(temporary.c_str());
  throw std::system_error(error, "cannot write " + path.string());
}

}  // namespace

void Profile::Add(LaunchProfile launch) {
  if (spans_ + launch.timeline.size() > kMostSpans) {
    launch.timeline = std::vector<TimelineSpan>();
    launch.timeline_is_cut = true;
  }
  spans_ += launch.timeline.size();
  launches_.push_back(std::move(launch));
}

std::string Profile::Summary() const { return SummaryText(launches_); }

void Profile::Write(const std::string& folder) const {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + folder);
  std::vector<OutputFile> files = VendorCsvFiles(launches_);
  files.push_back({"trace.json", TraceJson(launches_)});
  files.push_back({"profile.html", HtmlPage(launches_)});
  for (const OutputFile& file : files) Save(std::filesystem::path(folder) / file.name, file.text);
}

std::string DefaultProfileFolder() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return fmt::format("OPPROF_{:%Y%m%d%H%M%S}_{}", local, getpid());
}

}  // namespace ascsim
