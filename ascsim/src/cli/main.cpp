#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <string_view>

#include "cli/compile_command.h"
#include "cli/launcher.h"
#include "toolchain/errors.h"
#include "toolchain/process.h"

namespace ascsim::cli {
namespace {

constexpr const char* kStatuses =
    "Exit status: 0 fine; 1 a kernel fault; 2 bad usage or input; 3 not modelled.";

void AddModelFlags(CLI::App& command, ModelFlags& flags) {
  command.add_option("--chip", flags.chip, "910b, 950 or a SoC name such as Ascend910B3");
  command.add_option("--cores", flags.vector_cores, "Vector cores that the platform reports")
      ->check(CLI::Range(1, 1024));
  command.add_option("--report", flags.report, "Write the findings to this JSON file");
  command.add_flag("--no-check", flags.no_check, "Skip the search for races and unset memory");
  command
      .add_option("--numerics", flags.numerics,
                  "worst-case pushes Exp, Ln and Div to the edge of their error allowance")
      ->check(CLI::IsMember({"nominal", "worst-case"}));
  command.add_option("--time-limit", flags.time_limit_s, "Seconds after which a kernel has hung")
      ->check(CLI::Range(1e-3, 1e9).description("SECONDS"));
}

CLI::App* AddLauncher(CLI::App& app, const char* name, const char* description, ModelFlags& flags,
                      std::vector<std::string>& program) {
  CLI::App* command = app.add_subcommand(name, description);
  AddModelFlags(*command, flags);
  command->add_option("PROGRAM", program, "The program and its arguments")->required();
  command->positionals_at_end();
  command->footer(std::string(kStatuses) + "\nWith no error finding, it is the program's own.");
  return command;
}

void AddProfileFlags(CLI::App& command, ModelFlags& flags) {
  command.add_option("-o,--output", flags.profile_directory, "The folder for the profile")
      ->required();
  command.add_option("--mhz", flags.mhz, "The core clock, if not the chip's own")
      ->check(CLI::Range(1.0, 1e5).description("MHZ"));
  command.add_option("--cache", flags.cache, "warm: a repeated launch (default); cold: a first one")
      ->check(CLI::IsMember({"warm", "cold"}));
  command.add_flag("--no-values", flags.no_values,
                   "Skip arithmetic and bulk data, to time very large tensors");
}

int Main(int argc, char** argv) {
  // A compiler's flags follow rules of their own.
  if (argc > 1 && std::string_view(argv[1]) == "cc") return CompileCommand({argv + 2, argv + argc});

  CLI::App app("Build, run, check and time Ascend C kernels with no card.", "ascsim");
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);
  app.require_subcommand(1);
  app.footer(std::string("`ascsim COMMAND --help` says more.\n") + kStatuses);
  app.add_subcommand("cc", "Build Ascend C sources, with flags as for bisheng and g++");
  ModelFlags flags;
  std::vector<std::string> program;
  AddLauncher(app, "run", "Run a program and report what would go wrong on a card", flags, program);
  AddProfileFlags(*AddLauncher(app, "prof", "Run a program and write its kernels' modelled times",
                               flags, program),
                  flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (argc == 1) fmt::print(stderr, "{}", app.help());
    return argc > 1 && app.exit(error) == 0 ? toolchain::kExitFine : toolchain::kExitUsage;
  }
  return RunProgram(flags, program);
}

}  // namespace
}  // namespace ascsim::cli

int main(int argc, char** argv) {
  using namespace ascsim::toolchain;
  ForwardSignalsToChildren();
  try {
    return ascsim::cli::Main(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "ascsim: {}\n", error.what());
    return dynamic_cast<const Unavailable*>(&error) != nullptr ? kExitNotModelled : kExitUsage;
  }
}
