#pragma once

#include <string>
#include <string_view>

namespace ascsim::toolchain {

// Turns preprocessed Ascend C into C++. Working after the preprocessor reaches launches in headers
// and macros. No line moves, so diagnostics and the debugger stay at the author's own lines.
//   kernel<<<...>>>(...)     a call of launch::Configure, from ascsim/host/launch.h
//   extern "C" kernel erf    C++ linkage, so that it overloads the C library's function
//   __cube__, __mix__(c, v)  a first statement that asks for those cores
//   if constexpr (key test)  an ordinary `if`
//   __simd_vf__, its loops   the marks of MarkVectorCode
std::string RewriteAscendC(std::string_view preprocessed, bool add_launch_stubs = false);

}  // namespace ascsim::toolchain
