// The aclnn interface that the toolkit makes from an operator's definition.
#pragma once

#include <string>

#include "ascsim/op_project.h"

namespace ascsim::package {

// Starts each header that a package has, so that a later one may replace it.
inline constexpr const char* kHeaderMark = "// Written by `ascsim package`.\n";

struct GeneratedApi {
  std::string header_name;  // "aclnn_add_custom.h"
  std::string header;
  std::string definitions;  // C++, to follow ascsim/aclnn/package.h.
};

// `prefix` is "aclnn", or "aclnnInner" for one that a hand-written interface calls. Throws
// Unavailable for an operator that can have none.
GeneratedApi GenerateApi(const op::Declaration& declaration, const std::string& prefix);

std::string HeaderNameOf(const std::string& op_name, const std::string& prefix);

}  // namespace ascsim::package
