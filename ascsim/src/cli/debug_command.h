// `ascsim debug`: a program under gdb, which is taught about tensors and findings.
#pragma once

#include <string>
#include <vector>

#include "cli/launcher.h"

namespace ascsim::cli {

struct DebugFlags {
  std::vector<std::string> commands;  // For gdb, in order.
  std::vector<std::string> compiler_flags;
  bool batch = false;
};

// `program` may start with an Ascend C source, which is built first. Returns the exit status.
int DebugCommand(const DebugFlags& flags, const ModelFlags& model,
                 std::vector<std::string> program);

}  // namespace ascsim::cli
