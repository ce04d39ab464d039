#pragma once

#include <string>
#include <vector>

#include "ascsim/finding.h"
#include "system/process.h"
#include "toolchain/diagnostics.h"

namespace ascsim::toolchain {

struct CompileResult {
  int status = 0;                     // An ExitCode: fine, a fault in the source, or not modelled.
  std::string diagnostics;            // All that the compiler and the linker said.
  std::vector<Diagnostic> errors;     // In order. There is one at least unless all is fine.
  std::vector<Diagnostic> warnings;   // What the vendor's compiler may refuse.
  std::vector<Finding> not_modelled;  // The calls of the real API that ascsim lacks.

  void Add(const CompileResult& other);

  // The gaps in the model if there are any, else the errors; then the warnings.
  std::vector<Finding> Findings() const;
};

// `ascsim cc`: preprocesses, rewrites, checks, compiles and links, with Clang. Throws
// std::invalid_argument for bad usage and Unavailable for what is missing here.
CompileResult Compile(const std::vector<std::string>& arguments, const Limits& limits = {});

}  // namespace ascsim::toolchain
