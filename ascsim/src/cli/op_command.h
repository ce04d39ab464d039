#pragma once

#include <string>
#include <vector>

#include "cli/launcher.h"
#include "cli/op_request.h"

namespace ascsim::cli {

struct OpFlags {
  std::string directory;
  std::string op_name;
  std::vector<std::string> compiler_flags;
  OpRequest request;
};

// `ascsim op`. Returns the exit status.
int OpCommand(const OpFlags& flags, ModelFlags model);

}  // namespace ascsim::cli
