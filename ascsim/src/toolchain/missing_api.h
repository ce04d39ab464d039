#pragma once

#include <string>
#include <vector>

#include "ascsim/finding.h"
#include "toolchain/diagnostics.h"

namespace ascsim::toolchain {

// Reads a failed compilation's messages for names and headers that the vendor's toolkit has and
// ascsim's headers lack. Those are gaps in the model, not mistakes of the author.
std::vector<Finding> FindMissingApi(const std::vector<CompileError>& errors,
                                    const std::string& include_directory);

}  // namespace ascsim::toolchain
