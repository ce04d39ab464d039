#pragma once

#include <string>

#include "ascsim/op/registry.h"

namespace ascsim::op {

// C++ source of the plain struct for each registered tiling class and those nested in it.
std::string KernelStructs(const Registry& registry);

}  // namespace ascsim::op
