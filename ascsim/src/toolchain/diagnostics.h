#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ascsim/finding.h"

namespace ascsim::toolchain {

struct Diagnostic {
  std::string file;  // Empty if it has no place, as most of the linker's have not.
  int line = 0;
  std::string message;
  FindingId id = FindingId::kCompileError;  // Or the kind of refusal.
  std::string fix = {};
  bool is_warning = false;
  bool blames_flag = false;     // The command line is at fault, and not the source.
  bool is_in_template = false;  // Its cause may lie where the template is used.

  bool operator==(const Diagnostic&) const = default;
};

// The errors of Clang and the linker, and the front end's warnings. One that arises in a header
// below `include_directory` or in a system header is placed at the author's line that led there.
std::vector<Diagnostic> ParseDiagnostics(std::string_view output,
                                         const std::string& include_directory);

// What the linker says that it misses, as in "optiling::Split(long)". Empty for any other error.
std::string UndefinedSymbol(const Diagnostic& error);

}  // namespace ascsim::toolchain
