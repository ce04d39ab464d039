#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ascsim/op/definition.h"

namespace ascsim::op {

// The operator's attributes in their declared order: as given in text, or else their defaults.
// Throws std::invalid_argument for an unknown, repeated, missing or malformed one.
gert::RuntimeAttrs BindAttributes(const ops::OpDef::Record& definition,
                                  const HostFunctions& functions,
                                  const std::vector<std::pair<std::string, std::string>>& given);

}  // namespace ascsim::op
