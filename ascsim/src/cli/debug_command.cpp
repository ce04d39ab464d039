#include "cli/debug_command.h"

#include <stdexcept>

#include "chips/chip.h"
#include "cli/compile_command.h"
#include "system/errors.h"
#include "system/files.h"
#include "toolchain/installation.h"

namespace ascsim::cli {

int DebugCommand(const DebugFlags& flags, const ModelFlags& model,
                 std::vector<std::string> program) {
  if (FindOnPath("gdb").empty()) throw Unavailable("gdb is missing; run: apt-get install gdb");
  const TemporaryDirectory scratch;
  std::string& name = program.front();
  if (fs::path(name).extension() == ".asc" || fs::path(name).extension() == ".cpp") {
    const std::string chip(FindChip(model.chip.empty() ? "910b" : model.chip).name);
    std::vector<std::string> arguments = {AbsolutePath(name), "-g", "--npu-soc=" + chip};
    arguments.insert(arguments.end(), flags.compiler_flags.begin(), flags.compiler_flags.end());
    name = scratch / fs::path(name).stem().string();
    arguments.insert(arguments.end(), {"-o", name});
    if (const int status = ShowResult(toolchain::Compile(arguments))) return status;
  } else if (!flags.compiler_flags.empty()) {
    throw std::invalid_argument("--cc is for a source, and " + name + " is not one");
  } else if (!IsFile(name) && FindOnPath(name).empty()) {
    throw std::invalid_argument("there is no program " + name);
  }

  const std::string script =
      toolchain::FindInstallation().library_directory + "/ascsim/ascsim_gdb.py";
  // Going as far as main loads the model's symbols, so that a condition can name block_idx.
  std::vector<std::string> command = {"gdb", "--quiet", "-ex", "start", "--command", script};
  if (flags.batch) command.emplace_back("--batch");
  for (const std::string& each : flags.commands) command.insert(command.end(), {"-ex", each});
  command.emplace_back("--args");
  command.insert(command.end(), program.begin(), program.end());
  return Run({command, ModelEnvironment(model)}).status;
}

}  // namespace ascsim::cli
