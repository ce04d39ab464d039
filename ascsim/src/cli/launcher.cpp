#include "cli/launcher.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "chips/chip.h"
#include "system/errors.h"
#include "system/files.h"
#include "system/process.h"

namespace ascsim::cli {
namespace {

// The program's own status is not enough: a script around it may swallow that.
int StatusOfReport(const std::string& report) {
  int status = kExitFine;
  const auto parsed = nlohmann::json::parse(report);
  for (const auto& finding : parsed.at("findings")) {
    if (finding.at("severity") != Name(Severity::kError)) continue;
    if (finding.at("id") != Name(FindingId::kNotModelled)) return kExitFault;
    status = kExitNotModelled;
  }
  return status;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> ModelEnvironment(const ModelFlags& flags) {
  std::vector<std::pair<std::string, std::string>> variables;
  const auto set_if = [&](bool wanted, const char* name, const auto& value) {
    if (wanted) variables.emplace_back(name, fmt::format("{}", value));
  };
  if (!flags.chip.empty()) set_if(true, "ASCSIM_CHIP", FindChip(flags.chip).name);
  set_if(!flags.cache.empty(), "ASCSIM_CACHE", flags.cache);
  set_if(!flags.numerics.empty(), "ASCSIM_NUMERICS", flags.numerics);
  set_if(flags.mhz > 0, "ASCSIM_MHZ", flags.mhz);
  set_if(flags.time_limit_s > 0, "ASCSIM_TIME_LIMIT", flags.time_limit_s);
  set_if(flags.vector_cores > 0, "ASCSIM_VECTOR_CORES", flags.vector_cores);
  set_if(flags.no_check, "ASCSIM_CHECK", 0);
  set_if(flags.no_values, "ASCSIM_VALUES", 0);
  set_if(!flags.profile_directory.empty(), "ASCSIM_PROFILE", AbsolutePath(flags.profile_directory));
  return variables;
}

int RunProgram(const ModelFlags& flags, const std::vector<std::string>& command,
               const std::string& title) {
  Command program{command, ModelEnvironment(flags)};
  std::string& name = program.arguments.front();
  if (name.find('/') == std::string::npos && IsFile(name)) name = "./" + name;
  if (!flags.report.empty()) RequireWritable(flags.report);
  if (!flags.profile_directory.empty()) CreateDirectories(flags.profile_directory);

  const TemporaryDirectory scratch;
  const std::string report_path = scratch / "report.json";
  program.environment.emplace_back("ASCSIM_REPORT", report_path);
  const Outcome outcome = Run(program);

  const std::string report = IsFile(report_path) ? ReadFile(report_path) : ToJson({});
  if (!flags.report.empty()) WriteFile(flags.report, report);
  if (outcome.signal != 0) fmt::print(stderr, "ascsim: {} {}\n", title, HowItEnded(outcome));
  if (!flags.profile_directory.empty() && ListFiles(flags.profile_directory).empty()) {
    fmt::print(stderr, "ascsim: {} finished no kernel, so there is no profile\n", title);
  }
  const int status = StatusOfReport(report);
  return status != kExitFine ? status : outcome.status;
}

}  // namespace ascsim::cli
