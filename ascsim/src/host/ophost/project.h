#pragma once

#include <string>

#include "ascsim/op/kernel_table.h"
#include "ascsim/op/registry.h"
#include "ascsim/op_project.h"

namespace ascsim::op {

// One operator of a loaded library. The pointers stay valid, as the library is never unloaded.
struct Project {
  const Registry* registry = nullptr;
  const KernelTable* kernel = nullptr;  // Null if the library has only the host side.
  const ops::OpDef::Record* definition = nullptr;
  HostFunctions functions;
  Declaration declaration;
};

// With no `name`, the operator is the kernel's, or the only one.
Project LoadProject(const std::string& library, std::string name = {});

}  // namespace ascsim::op
