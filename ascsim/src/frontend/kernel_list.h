// The scan pass: what the driver must know of a source before it can generate code around it.
#pragma once

#include <clang/AST/Decl.h>

#include <string>
#include <vector>

namespace ascsim::frontend {

// Prints {"kernels": [...], "default_tiling": "..."} to the standard output.
// toolchain/source_scan.h reads it.
void PrintKernels(const std::vector<const clang::FunctionDecl*>& kernels,
                  const std::string& default_tiling);

}  // namespace ascsim::frontend
