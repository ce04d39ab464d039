// The operators of the packages that this process has loaded.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "ascsim/op_project.h"

namespace ascsim::aclnn {

// For the session's chip. Both throw op::HostError if a library cannot be loaded.

// Null if the operator has no kernel for it. Ends the program if no package has the operator.
const op::Declaration* FindDeclaration(const std::string& name);
// Nothing if that variant was left out of the package.
std::optional<op::Operator> FindKernel(const std::string& name, size_t variant);

}  // namespace ascsim::aclnn
