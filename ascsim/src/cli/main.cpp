#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string_view>

#include "cli/check_command.h"
#include "cli/compile_command.h"
#include "cli/debug_command.h"
#include "cli/launcher.h"
#include "cli/op_command.h"
#include "cli/package_command.h"
#include "profile/profile.h"
#include "system/errors.h"
#include "system/shortage.h"
#include "tensorio/command_line.h"
#include "tensorio/overwrite.h"
#include "vendor/release.h"

namespace ascsim::cli {
namespace {

constexpr const char* kStatuses =
    "Exit status: 0 fine; 1 a kernel fault; 2 bad usage or input; 3 not modelled, or "
    "not available here.";

void AddModelFlags(CLI::App& command, ModelFlags& flags) {
  command.add_option("--chip", flags.chip, "910b, 950 or a SoC name such as Ascend910B3");
  command.add_option("--cores", flags.vector_cores, "Vector cores that the platform reports")
      ->check(tensorio::CheckDecimal)
      ->check(CLI::Range(1, 1024));
  command.add_option("--report", flags.report, "Write the findings to this JSON file");
  command.add_flag("--no-check", flags.no_check, "Skip the search for races and unset memory");
  command.add_flag("--shadow", flags.shadow,
                   "Carry each value in float64 too, and rank the lines by the error they add");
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
  command.add_option("-o,--output", flags.profile_directory,
                     "The folder for the profile; default: OPPROF_<time>_<id>");
  command.add_option("--mhz", flags.mhz, "The core clock, if not the chip's own")
      ->check(CLI::Range(1.0, 1e5).description("MHZ"));
  command
      .add_option("--cache", flags.cache,
                  "warm: a repeated launch (default); cold: a first one; replay: as the contest's "
                  "profiler measures")
      ->check(CLI::IsMember({"warm", "cold", "replay"}));
  command
      .add_option("--warm-up", flags.warm_ups,
                  "With --cache replay: the launches before the timed one; default: 5")
      ->check(tensorio::CheckDecimal)
      ->check(CLI::Range(0, kMostWarmUps));
  command.add_flag("--no-values", flags.no_values,
                   "Skip arithmetic and bulk data, to time very large tensors");
  command.add_flag("--json", flags.prints_json,
                   "Print profile.json; the program's own output goes to the standard error");
  command.add_option("--against", flags.earlier_profile_directory,
                     "Set this run beside an earlier profile's folder, line by line");
}

CLI::App* AddDebugCommand(CLI::App& app, DebugFlags& flags, ModelFlags& model,
                          std::vector<std::string>& program) {
  CLI::App* command =
      AddLauncher(app, "debug", "Start gdb on a program that was built with -g, or on a source",
                  model, program);
  command->remove_option(command->get_option("--report"));
  command->add_option("--ex", flags.commands, "A command for gdb")->allow_extra_args(false);
  command->add_flag("--batch", flags.batch, "Leave gdb after the commands");
  command
      ->add_option("--cc", flags.compiler_flags, "A flag for `ascsim cc`, if PROGRAM is a source")
      ->allow_extra_args(false);
  command->footer("The exit status is gdb's.");
  return command;
}

CLI::App* AddOpCommand(CLI::App& app, OpFlags& flags, ModelFlags& model) {
  CLI::App* command =
      app.add_subcommand("op", "Build an op_host/op_kernel project and run it on tensor files");
  OpRequest& request = flags.request;
  command->add_option("PROJECT_DIR", flags.directory, "The folder with op_host and op_kernel")
      ->required();
  command->add_option(
      "--input", request.inputs,
      ".npy, .safetensors or .bin files in the declared order; 'none' skips an optional one");
  command->add_option("--output", request.outputs, "The files to write, likewise")->required();
  // CLI11 would otherwise split a value in brackets, such as a list.
  const auto add_repeatable = [&](const char* name, std::vector<std::string>& values,
                                  const char* help) {
    command->add_option(name, values, help)->allow_extra_args(false);
  };
  add_repeatable("--attr", request.attributes, "NAME=VALUE; a list has commas");
  add_repeatable("--dtype", request.input_types, "The type of .bin inputs: f32, f16, bf16, i32...");
  add_repeatable("--shape", request.input_shapes, "The shape of .bin inputs, as in 256,32");
  add_repeatable("--output-dtype", request.output_types, "Chooses where the inputs' types do not");
  add_repeatable("--output-shape", request.output_shapes, "In place of the inferred shape");
  add_repeatable("--cc", flags.compiler_flags, "A flag for `ascsim cc`, as in --cc=-DTILE=4096");
  command->add_option_function<std::string>(
      "--cann",
      [&](const std::string& name) {
        flags.compiler_flags.push_back("--cann=" + vendor::ParseRelease(name).Name());
      },
      "Refuse what this release of CANN refuses: 8.5, 9.0, 9.1 or 9.2");
  command->add_option("--op", flags.op_name, "The operator's name, if the project has several");
  AddModelFlags(*command, model);
  command->add_option("--profile", model.profile_directory,
                      "Write modelled times to this folder, as prof does");
  command->footer(std::string("Give a type or shape once for all tensors, or once for each.\n") +
                  kStatuses +
                  "\n\nExample: ascsim op AddCustom --input x.npy y.npy --output z.npy");
  return command;
}

CLI::App* AddCheckCommand(CLI::App& app, CheckFlags& flags) {
  CLI::App* command =
      app.add_subcommand("check", "Say whether the vendor's compiler would accept some code");
  command->add_option("PATH", flags.path, "A source, a contest entry's folder or a project")
      ->required();
  command->add_option("--cann", flags.release, "The release: 8.5, 9.0, 9.1 or 9.2 (default)");
  command->add_option("--chip", flags.chip,
                      "910b, 950 or a SoC name; default: a project's, or 910b");
  command->add_option("-D", flags.macros, "NAME=VALUE, a macro")->allow_extra_args(false);
  command->add_option("-I", flags.include_directories, "A folder of headers")
      ->allow_extra_args(false);
  command->add_option("--cc", flags.compiler_flags, "Any other flag for `ascsim cc`")
      ->allow_extra_args(false);
  command->add_flag("--json", flags.json, "Print the findings as JSON");
  command->footer("Exit status: 0 accepted; 1 refused; 2 bad usage; 3 not modelled, or no Clang.");
  return command;
}

CLI::App* AddPackageCommand(CLI::App& app, PackageFlags& flags) {
  CLI::App* command =
      app.add_subcommand("package", "Build a project's aclnn headers and libcust_opapi.so");
  command->add_option("PROJECT_DIR", flags.project, "The folder with op_host and op_kernel")
      ->required();
  command->add_option("-o,--output", flags.output, "Gets op_api/include and op_api/lib")
      ->required();
  command->add_option("--cann", flags.release, "The release: 8.5, 9.0, 9.1 or 9.2 (default)");
  command->add_option("--chip", flags.chip, "910b, 950 or a SoC name; default: each declared one");
  const auto add_repeatable = [&](const char* name, std::vector<std::string>& values,
                                  const char* help) {
    command->add_option(name, values, help)->allow_extra_args(false);
  };
  add_repeatable("--op", flags.operators, "Only this operator; default: all");
  add_repeatable("--dtype", flags.types, "Only kernels whose first tensor is f32, f16, i32...");
  add_repeatable("--cc", flags.compiler_flags, "A flag for `ascsim cc`, as in --cc=-DTILE=4096");
  command
      ->add_option("-j,--jobs", flags.jobs, "Kernels to build at once; default: one for each CPU")
      ->check(tensorio::CheckDecimal)
      ->check(CLI::Range(1, 1024));
  command->footer(std::string(kStatuses) + "\n\nExample: ascsim package AddCustom -o customize");
  return command;
}

int Main(int argc, char** argv) {
  // A compiler's flags follow rules of their own.
  if (argc > 1 && std::string_view(argv[1]) == "cc") return CompileCommand({argv + 2, argv + argc});

  CLI::App app("Build, run, check and time Ascend C kernels with no card.", "ascsim");
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);
  app.require_subcommand(1);
  app.footer(std::string("`ascsim COMMAND --help` says more.\n") + kStatuses);
  app.add_subcommand("cc", "Build Ascend C sources, with flags as for bisheng and g++");
  CheckFlags check_flags;
  const CLI::App* check = AddCheckCommand(app, check_flags);
  ModelFlags flags;
  std::vector<std::string> program;
  AddLauncher(app, "run", "Run a program and report what would go wrong on a card", flags, program);
  CLI::App* prof = AddLauncher(app, "prof", "Run a program and write its kernels' modelled times",
                               flags, program);
  AddProfileFlags(*prof, flags);
  DebugFlags debug_flags;
  const CLI::App* debug = AddDebugCommand(app, debug_flags, flags, program);
  OpFlags op_flags;
  const CLI::App* op = AddOpCommand(app, op_flags, flags);
  PackageFlags package_flags;
  const CLI::App* package = AddPackageCommand(app, package_flags);
  for (CLI::App* command : app.get_subcommands({})) {
    for (CLI::Option* option : command->get_options()) {
      if (option->get_name() != "PROGRAM") option->check(tensorio::CheckNotEmpty);
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (argc == 1) tensorio::PrintToStderr(app.help());
    return argc > 1 && app.exit(error) == 0 ? kExitFine : kExitUsage;
  }
  if (package->parsed()) return PackageCommand(package_flags);
  if (check->parsed()) return CheckCommand(check_flags);
  if (debug->parsed()) return DebugCommand(debug_flags, flags, program);
  if (prof->parsed() && flags.profile_directory.empty())
    flags.profile_directory = DefaultProfileFolder();
  std::vector<std::string> files = op->parsed() ? op_flags.request.inputs : program;
  files.insert(files.end(), op_flags.request.outputs.begin(), op_flags.request.outputs.end());
  if (!flags.report.empty()) RequireSafeOutput(flags.report, tensorio::FileKind::kReport, files);
  if (!op->parsed()) return RunProgram(flags, program, program.front());
  if (!tensorio::IsStream(flags.report)) ReportFailure(flags, "the run has not finished");
  try {
    return OpCommand(op_flags, flags);
  } catch (const std::exception& error) {
    if (!tensorio::IsStream(flags.report)) ReportFailure(flags, error.what());
    throw;
  }
}

int Fail(int status, std::string_view message) {
  tensorio::PrintToStderr(fmt::format("ascsim: {}\n", message));
  return status;
}

}  // namespace
}  // namespace ascsim::cli

int main(int argc, char** argv) {
  using namespace ascsim;
  tensorio::PrepareStandardStreams();
  try {
    const int status = cli::Main(argc, argv);
    tensorio::FinishStandardOutput();
    return status;
  } catch (const Unavailable& error) {
    return cli::Fail(kExitNotModelled, error.what());
  } catch (const std::bad_alloc&) {
    return cli::Fail(kExitNotModelled, "out of memory");
  } catch (const std::system_error& error) {
    return cli::Fail(IsShortage(error.code().value()) ? kExitNotModelled : kExitUsage,
                     error.what());
  } catch (const std::exception& error) {
    return cli::Fail(kExitUsage, error.what());
  }
}
