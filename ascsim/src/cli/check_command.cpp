#include "cli/check_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/compile_command.h"
#include "system/errors.h"
#include "toolchain/check.h"
#include "toolchain/compile_options.h"

namespace ascsim::cli {

int CheckCommand(const CheckFlags& flags) {
  const vendor::Release release =
      flags.release.empty() ? vendor::kNewestRelease : vendor::ParseRelease(flags.release);
  std::optional<Architecture> architecture;
  if (!flags.chip.empty()) architecture = FindChip(flags.chip).architecture;
  std::vector<std::string> compiler_flags = flags.compiler_flags;
  for (const std::string& macro : flags.macros) compiler_flags.push_back("-D" + macro);
  for (const std::string& folder : flags.include_directories)
    compiler_flags.push_back("-I" + folder);

  const toolchain::CheckResult result =
      toolchain::Check(flags.path, architecture, release, compiler_flags);
  std::vector<std::string> architectures;
  for (const Architecture each : result.architectures) {
    architectures.push_back(toolchain::ArchitectureName(each));
  }
  if (flags.json) {
    nlohmann::json report = nlohmann::json::parse(ToJson(result.Findings()));
    report["accepted"] = result.status == kExitFine;
    report["cann"] = release.Name();
    report["architectures"] = architectures;
    fmt::print("{}\n", report.dump(2));
    return result.status;
  }
  ShowResult(result);
  const char* verdict = result.status == kExitFine    ? "accepted"
                        : result.status == kExitFault ? "refused"
                                                      : "not checked in full";
  fmt::print("{}: {} for CANN {}{}{}\n", flags.path, verdict, release.Name(),
             architectures.empty() ? "" : " on ", fmt::join(architectures, " and "));
  return result.status;
}

}  // namespace ascsim::cli
