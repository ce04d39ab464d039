// Finds the register API's functions and loops in preprocessed Ascend C.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/tokens.h"

namespace ascsim::toolchain {

struct Replacement {
  std::string_view span;  // Points into the source.
  std::string text;
};

// Opens a FunctionScope in each `__simd_vf__` function, since a kernel may call one directly, and
// ends each trip of a loop in vector code with CloseTrip. Both are in ascsim/regbase/function.h.
// `tokens` includes the directives, for `#pragma unroll`.
std::vector<Replacement> MarkVectorCode(const std::vector<Token>& tokens);

}  // namespace ascsim::toolchain
