#pragma once

#include <string>
#include <vector>

#include "toolchain/compiler.h"

namespace ascsim::cli {

// Prints the messages of a build, and returns its exit status.
int ShowResult(const toolchain::CompileResult& result);

// `ascsim cc`, with the arguments after "cc". Returns the exit status.
int CompileCommand(std::vector<std::string> arguments);

}  // namespace ascsim::cli
