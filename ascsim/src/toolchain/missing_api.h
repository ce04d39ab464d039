#pragma once

#include <string>

#include "toolchain/compiler.h"
#include "vendor/api_table.h"

namespace ascsim::toolchain {

// Reads a failed build's errors for names and headers that the vendor has and ascsim's headers
// lack. One that `target` has is a gap in the model, and no mistake of the author's. For any other,
// the error is made to say where the name does exist.
void ExplainUnknownNames(CompileResult& result, const std::string& include_directory,
                         vendor::Target target);

}  // namespace ascsim::toolchain
