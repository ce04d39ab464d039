#include "lab/judge/trial_log.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <system_error>

#include "chips/chip.h"
#include "core/names.h"

namespace ogive::lab {
namespace {

using nlohmann::json;

constexpr off_t kLargestLog = off_t{256} << 20;

bool IsTrial(const json& line) {
  if (!line.is_object() || line.value("version", json()) != kTrialVersion) return false;
  const auto all = [&](std::initializer_list<const char*> keys, json::value_t type) {
    return std::ranges::all_of(
        keys, [&](const char* key) { return line.contains(key) && line[key].type() == type; });
  };
  return all({"time", "command", "path", "source_hash", "op", "chip", "note"},
             json::value_t::string) &&
         all({"compiled", "passes_judge", "correct"}, json::value_t::boolean) &&
         all({"parameters"}, json::value_t::object) && all({"cases"}, json::value_t::array);
}

bool AppendLine(int file, std::string line) {
  flock(file, LOCK_EX);  // Where locks are not supported, O_APPEND alone keeps lines whole.
  const off_t size = lseek(file, 0, SEEK_END);
  char last = '\n';
  if (size > 0 && pread(file, &last, 1, size - 1) == 1 && last != '\n') line = '\n' + line;
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(file, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return false;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return fsync(file) == 0 || errno == EINVAL;  // A device, such as /dev/null, cannot be synced.
}

}  // namespace

json MakeTrial(std::string_view command, const Submission& submission, const JudgePlan& plan,
               const std::vector<std::string>& defines, const Verdicts& verdicts,
               const std::string& note) {
  json trial = {{"version", kTrialVersion},
                {"time", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                {"command", command},
                {"path", submission.path()},
                {"source_hash", submission.Hash()},
                {"op", plan.info.name},
                {"chip", ascsim::FindChip(plan.settings.chip).name},
                {"parameters", json::object()},
                {"compiled", verdicts.compiled},
                {"passes_judge", verdicts.passes_judge()},
                {"correct", verdicts.correct()},
                {"findings", json::array()},
                {"cases", json::array()},
                {"note", note}};
  if (!plan.settings.cann.empty()) trial["cann"] = plan.settings.cann;
  for (const std::string& define : defines) {
    const std::size_t equals = define.find('=');
    trial["parameters"][define.substr(0, equals)] = define.substr(equals + 1);
  }
  for (const Finding& finding : verdicts.findings) {
    trial["findings"].push_back({{"id", finding.id}, {"severity", finding.severity}});
  }
  for (const CaseResult& result : verdicts.cases) {
    if (result.tried.cores != 0 || !result.time) continue;
    trial["cases"].push_back({{"shape", result.tried.shape},
                              {"dtype", Name(result.tried.dtype)},
                              {"task_us", result.time->task_us},
                              {"vec_us", result.time->vec_us}});
  }
  return trial;
}

void AppendTrial(const std::string& path, const json& trial) {
  const std::string line = trial.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
  const int file = open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  const bool is_written = file >= 0 && AppendLine(file, line);
  const int cause = errno;
  if (file >= 0) close(file);
  if (!is_written)
    throw std::system_error(cause, std::generic_category(), "cannot append to " + path);
}

int TrialLog::FirstLineLike(const json& trial) const {
  for (const Entry& entry : entries) {
    if (entry.trial["source_hash"] == trial["source_hash"] &&
        entry.trial["parameters"] == trial["parameters"]) {
      return entry.line;
    }
  }
  return 0;
}

TrialLog ReadTrials(const std::string& path) {
  TrialLog log;
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 && errno == ENOENT) return log;
  if (S_ISDIR(status.st_mode)) ThrowInvalid(path + " is a folder, not a trial log");
  if (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)) return log;
  if (status.st_size > kLargestLog) {
    ThrowInvalid(
        fmt::format("{} is past the limit of {} MiB; move it aside", path, kLargestLog >> 20));
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) ThrowInvalid(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  std::string text;
  for (int line = 1; std::getline(file, text); ++line) {
    if (line == 1 && (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))) {
      ThrowInvalid(path + " has been saved as UTF-16; save it as UTF-8");
    }
    if (text.find_first_not_of(" \t\r") == std::string::npos) continue;
    constexpr int kDeepest = 16;
    const auto is_shallow = [](int depth, json::parse_event_t, json&) { return depth < kDeepest; };
    json trial = json::parse(text, is_shallow, /*allow_exceptions=*/false);
    if (IsTrial(trial)) {
      log.entries.push_back({line, std::move(trial)});
    } else {
      log.unreadable_lines.push_back(line);
    }
  }
  return log;
}

}  // namespace ogive::lab
