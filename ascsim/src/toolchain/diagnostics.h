#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ascsim::toolchain {

struct CompileError {
  std::string file;  // Empty if the error has no place, as most of the linker's have not.
  int line = 0;
  std::string message;
};

// The errors among the messages of GCC, Clang and the linker. One that arises in a header below
// `include_directory` or in a system header is placed at the author's line that led there.
std::vector<CompileError> ParseErrors(std::string_view diagnostics,
                                      const std::string& include_directory);

}  // namespace ascsim::toolchain
