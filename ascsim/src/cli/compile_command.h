#pragma once

#include <string>
#include <vector>

namespace ascsim::cli {

// `ascsim cc`, with the arguments after "cc". Returns the exit status.
int CompileCommand(std::vector<std::string> arguments);

}  // namespace ascsim::cli
