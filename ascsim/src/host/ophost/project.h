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
  const ops::OpAICoreConfig* config = nullptr;   // Null if the library's chip has none.
  std::vector<ops::OpParamDef::Record> outputs;  // With what the config changes.
};

// With no `name`, the operator is the kernel's, or the only one. The architecture, whose
// OpAICoreConfig holds, is the kernel's too if there is one.
Project LoadProject(const std::string& library, std::string name = {}, int architecture = 0);

}  // namespace ascsim::op
