#pragma once

#include <string>
#include <vector>

#include "ascsim/finding.h"

namespace ascsim::toolchain {

struct CompileResult {
  int status = 0;  // An ExitStatus: fine, a fault in the source, or not modelled.
  std::string diagnostics;
  std::vector<Finding> not_modelled;  // The calls of the real API that ascsim lacks.
};

// `ascsim cc`: preprocesses, rewrites, compiles and links with the host's compiler. Throws
// std::invalid_argument for bad usage and Unavailable for what is missing here.
CompileResult Compile(const std::vector<std::string>& arguments);

}  // namespace ascsim::toolchain
