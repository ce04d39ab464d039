// How `ascsim run` learns what happened. Each process that it starts, at any depth, appends its
// launches and findings to one file as they occur, so a crash or a fork loses none of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ascsim/finding.h"
#include "ascsim/kernel_call.h"
#include "ascsim/session.h"
#include "timing/launch_profile.h"

namespace ascsim {

// The variable that names the file.
inline constexpr const char* kJournalVariable = "ASCSIM_JOURNAL";

// Each call throws std::system_error if its entry cannot be written.
class JournalWriter {
 public:
  explicit JournalWriter(std::string path) : path_(std::move(path)) {}

  void StartLaunch(const KernelCall& call, const SessionOptions& options) const;
  void EndLaunch() const;
  void Add(const Finding& finding) const;
  void Add(const LaunchProfile& profile) const;
  // The process is exiting in good order, so a launch on another thread is not to blame.
  void Close() const;
  // Takes what another journal holds.
  void Append(std::string_view entries) const;

 private:
  std::string path_;
};

struct UnfinishedLaunch {
  std::string kernel;
  std::string file;
  int line = 0;
};

// All that the processes of one run saw.
struct RunRecord {
  std::vector<Finding> findings;
  std::vector<LaunchProfile> profiles;
  std::vector<UnfinishedLaunch> unfinished;  // Their processes ended first.
  uint64_t launches = 0;
  bool was_checked = true;  // Every launch.
  bool has_values = true;
  bool is_whole = true;  // False if an entry is cut short.
};

RunRecord ReadJournal(const std::string& entries);

// The text of `--report`. `error` says how the run failed, other than by its findings.
std::string ReportJson(const RunRecord& record, const std::optional<std::string>& error);

}  // namespace ascsim
