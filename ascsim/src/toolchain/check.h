// `ascsim check`: whether a release's compiler would accept some code, with nothing built to run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chips/chip.h"
#include "toolchain/compiler.h"
#include "vendor/release.h"

namespace ascsim::toolchain {

struct CheckResult : CompileResult {
  std::vector<Architecture> architectures;  // Those that were checked.
};

// `path` is a source, a contest entry's folder, or an operator project; `flags` are for
// `ascsim cc`. With no architecture, a project is checked for each that it declares and the
// release has, in every declared type, and anything else for the 910B. Throws as Compile does.
CheckResult Check(const std::string& path, std::optional<Architecture> architecture,
                  vendor::Release release, std::vector<std::string> flags);

}  // namespace ascsim::toolchain
