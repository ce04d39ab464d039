#pragma once

#include <string>
#include <string_view>

namespace ascsim::toolchain {

// Mends what no C++ parser would take, in preprocessed Ascend C. Working after the preprocessor
// reaches headers and macros. No line moves, so messages and gdb stay at the author's own lines.
//   kernel<<<...>>>(...)     a call of launch::Configure, from ascsim/host/launch.h
//   extern "C" kernel erf    C++ linkage, so that it overloads the C library's function
//   if constexpr (key test)  an ordinary `if`
//   [&] __aicore__ (int n)   the keyword after the parameters
//   [aicore], __bf16         today's names for them
std::string RewriteAscendC(std::string_view preprocessed);

bool HasDeviceCode(std::string_view preprocessed);
bool AsksForCubeCores(std::string_view preprocessed);

}  // namespace ascsim::toolchain
