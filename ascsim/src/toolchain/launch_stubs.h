// ACLRT_LAUNCH_KERNEL(name) calls a host function, aclrtlaunch_name, that the toolchain generates.
#pragma once

#include <string>

#include "toolchain/kernel_scan.h"

namespace ascsim::toolchain {

bool CanHaveLaunchStub(const KernelDeclaration& kernel);

// One line of C++, to follow the kernel's definition.
std::string LaunchStubDefinition(const KernelDeclaration& kernel);

// Writes aclrtlaunch_NAME.h into `directory` for each kernel that `source_path` defines.
void WriteLaunchHeaders(const std::string& source_path, const std::string& directory);

}  // namespace ascsim::toolchain
