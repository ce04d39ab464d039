// Builds an operator project into what the vendor's toolkit installs for aclnn: a header for each
// operator, and one library. Ours holds every kernel within it, so it can be moved alone.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graph/types.h"
#include "model/chip.h"
#include "toolchain/compiler.h"

namespace ascsim::package {

struct Request {
  std::string project;
  std::vector<std::string> operators;        // Empty: all that it has.
  std::optional<Architecture> architecture;  // None: each that an operator declares.
  std::vector<ge::DataType> types;           // Of the first tensor. Empty: all.
  std::vector<std::string> compiler_flags;
  int jobs = 1;
};

struct Package {
  toolchain::CompileResult result;             // The rest means something only if this is fine.
  std::map<std::string, std::string> headers;  // By their paths below op_api/include.
  std::string library;                         // Its bytes.
  std::vector<std::string> contents;           // A line for each kernel.
  std::vector<std::string> notes;
};

// Throws std::invalid_argument for a request that does not fit the project, and Unavailable.
Package Build(const Request& request);

}  // namespace ascsim::package
