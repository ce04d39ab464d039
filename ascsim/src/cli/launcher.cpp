#include "cli/launcher.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <stdexcept>

#include "chips/chip.h"
#include "model/fault.h"
#include "profile/profile.h"
#include "runtime/journal.h"
#include "system/errors.h"
#include "system/files.h"
#include "system/process.h"

namespace ascsim::cli {
namespace {

void WriteReport(const ModelFlags& flags, const RunRecord& record,
                 const std::optional<std::string>& error) {
  if (!flags.report.empty()) WriteFile(flags.report, ReportJson(record, error));
}

// The folder may hold other things, so only the profile's own files go.
void RemoveProfile(const fs::path& folder) {
  for (const OutputFile& file : ProfileFiles({})) fs::remove(folder / file.name);
}

void WriteProfile(const fs::path& folder, Launches launches) {
  try {
    for (const OutputFile& file : ProfileFiles(launches)) WriteFile(folder / file.name, file.text);
  } catch (const std::exception&) {
    RemoveProfile(folder);
    throw;
  }
}

// Read before the run, so that a slip costs no time.
std::string ReadEarlierProfile(const ModelFlags& flags) {
  const fs::path folder = flags.earlier_profile_directory;
  if (folder.empty()) return {};
  if (fs::weakly_canonical(folder / "") == fs::weakly_canonical(flags.profile_directory + "/")) {
    throw std::invalid_argument("-o would replace the profile that --against names");
  }
  return ReadFile(folder / kProfileJsonName);
}

void PrintProfile(const ModelFlags& flags, Launches launches, const std::string& earlier) {
  const std::string json = ReadFile(fs::path(flags.profile_directory) / kProfileJsonName);
  Comparison shown{"", json};
  try {
    if (!flags.earlier_profile_directory.empty()) shown = CompareProfiles(earlier, json);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(
        fmt::format("cannot compare with {}: {}", flags.earlier_profile_directory, error.what()));
  }
  fmt::print("{}", flags.prints_json ? shown.json : SummaryText(launches) + shown.text);
}

// While it lives, what is printed goes to the standard error, and leaves the output to JSON.
class OutputDiverted {
 public:
  OutputDiverted() { dup2(STDERR_FILENO, STDOUT_FILENO); }
  ~OutputDiverted() { dup2(output_.number(), STDOUT_FILENO); }
  OutputDiverted(const OutputDiverted&) = delete;
  OutputDiverted& operator=(const OutputDiverted&) = delete;

 private:
  const Descriptor output_{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
};

// A process that ends in good health in the middle of a launch was ended by the kernel.
void ExplainUnfinished(RunRecord& record, const Outcome& outcome) {
  if (outcome.timed_out) return;  // We ended it, at whatever point it had reached.
  for (const UnfinishedLaunch& launch : record.unfinished) {
    const std::string what =
        fmt::format("the process ended while kernel {} was running", launch.kernel);
    if (outcome.status != 0) {
      fmt::print(stderr, "ascsim: {}\n", what);
      continue;
    }
    record.findings.push_back(
        MakeFinding(FindingId::kCrash, Severity::kError, {launch.file.c_str(), launch.line}, what));
    fmt::print(stderr, "{}", Describe(record.findings.back()));
  }
}

}  // namespace

std::vector<std::pair<std::string, std::string>> ModelEnvironment(const ModelFlags& flags) {
  std::vector<std::pair<std::string, std::string>> variables;
  const auto set_if = [&](bool wanted, const char* name, const auto& value) {
    if (wanted) variables.emplace_back(name, fmt::format("{}", value));
  };
  if (!flags.chip.empty()) set_if(true, "ASCSIM_CHIP", FindChip(flags.chip).name);
  set_if(!flags.cache.empty(), "ASCSIM_CACHE", flags.cache);
  if (flags.warm_ups) {
    const CacheState cache =
        flags.cache.empty() ? OptionsFromEnvironment().cache : CacheStateNamed(flags.cache);
    if (cache != CacheState::kReplay) throw std::invalid_argument("--warm-up needs --cache replay");
    set_if(true, "ASCSIM_WARM_UPS", *flags.warm_ups);
  }
  set_if(!flags.numerics.empty(), "ASCSIM_NUMERICS", flags.numerics);
  set_if(flags.mhz > 0, "ASCSIM_MHZ", flags.mhz);
  set_if(flags.time_limit_s > 0, "ASCSIM_TIME_LIMIT", flags.time_limit_s);
  set_if(flags.vector_cores > 0, "ASCSIM_VECTOR_CORES", flags.vector_cores);
  set_if(flags.no_check, "ASCSIM_CHECK", 0);
  set_if(flags.no_values, "ASCSIM_VALUES", 0);
  set_if(flags.shadow, "ASCSIM_SHADOW", 1);
  set_if(!flags.profile_directory.empty(), "ASCSIM_PROFILE", 1);
  return variables;
}

void ReportFailure(const ModelFlags& flags, const std::string& error,
                   const std::vector<Finding>& findings) {
  RunRecord record;
  record.findings = findings;
  WriteReport(flags, record, error);
}

int RunProgram(const ModelFlags& flags, const std::vector<std::string>& command,
               const std::string& title, const std::function<Outcome(const Command&)>& run) {
  Command program{command, ModelEnvironment(flags)};
  std::string& name = program.arguments.front();
  if (name.find('/') == std::string::npos && fs::is_regular_file(name)) name = "./" + name;
  const bool profiles = !flags.profile_directory.empty();
  if (!flags.report.empty()) RequireWritable(flags.report);
  const std::string earlier_profile = ReadEarlierProfile(flags);
  if (profiles) CreateDirectories(flags.profile_directory);

  const TemporaryDirectory scratch;
  const std::string journal = fs::absolute(scratch / "journal");
  WriteFile(journal, "");
  program.environment.emplace_back(kJournalVariable, journal);
  // Until the run is over, no earlier one's results may pass for its own.
  if (fs::is_regular_file(flags.report)) ReportFailure(flags, "the run has not finished");
  if (profiles) RemoveProfile(flags.profile_directory);
  Outcome outcome;
  try {
    std::optional<OutputDiverted> diverted;
    if (flags.prints_json) diverted.emplace();
    outcome = run(program);
  } catch (const std::exception& error) {
    ReportFailure(flags, error.what());
    throw;
  }

  std::signal(SIGXFSZ, SIG_IGN);  // A write then fails, and its error names the file.
  const std::string entries = ReadFile(journal);
  if (const char* outer = std::getenv(kJournalVariable)) JournalWriter(outer).Append(entries);
  RunRecord record = ReadJournal(entries);
  ExplainUnfinished(record, outcome);
  // The program's own status is not enough: a script around it may swallow that.
  const int found = ExitStatus(record.findings);

  std::optional<std::string> error;
  if (!record.is_whole) {
    error = "the record of the run is cut short, as by a full disk or a limit on file sizes";
  } else if (outcome.signal != 0 || (outcome.status != 0 && outcome.status != found)) {
    error = fmt::format("{} {}", title, HowItEnded(outcome));
  }
  WriteReport(flags, record, error);
  if (!record.is_whole) throw Unavailable(*error);
  if (outcome.signal != 0) fmt::print(stderr, "ascsim: {}\n", *error);

  if (profiles && record.profiles.empty()) {
    fmt::print(stderr, "ascsim: {} finished no kernel, so there is no profile\n", title);
    if (flags.prints_json) fmt::print("{}", ProfileJson({}));
  } else if (profiles) {
    WriteProfile(flags.profile_directory, record.profiles);
    PrintProfile(flags, record.profiles, earlier_profile);
  } else if (record.launches == 0) {
    fmt::print(stderr, "ascsim: {} launched no kernel, so nothing was checked\n", title);
  }
  return found != kExitFine ? found : outcome.status;
}

}  // namespace ascsim::cli
