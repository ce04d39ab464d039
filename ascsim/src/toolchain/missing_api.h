#pragma once

#include <string>

#include "toolchain/compiler.h"
#include "vendor/api_table.h"

namespace ascsim::toolchain {

// The header that this error misses, if the vendor has it. Otherwise empty.
std::string VendorsHeader(const Diagnostic& error);

// Reads a failed build's errors for names and headers that the vendor has and ascsim's headers
// lack. One that `target` has is a gap in the model, and no mistake of the author's: the result is
// then not modelled, unless an error remains that no gap can explain. For any other name, the error
// is made to say where it does exist.
void ExplainUnknownNames(CompileResult& result, const std::string& include_directory,
                         vendor::Target target);

}  // namespace ascsim::toolchain
