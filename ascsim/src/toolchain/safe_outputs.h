#pragma once

#include "toolchain/compile_options.h"

namespace ascsim::toolchain {

// Throws tensorio::FileError if -o or -MF names one of the inputs, or a file of another kind.
void RequireSafeOutputs(const CompileOptions& options);

}  // namespace ascsim::toolchain
