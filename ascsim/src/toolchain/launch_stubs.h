// ACLRT_LAUNCH_KERNEL(name) calls a host function, aclrtlaunch_name, that the toolchain generates.
#pragma once

#include <string>

#include "toolchain/source_scan.h"

namespace ascsim::toolchain {

// C++ to follow the source at `path`, which was scanned.
std::string LaunchStubDefinitions(const SourceScan& scan, const std::string& path);

// Writes aclrtlaunch_NAME.h into `directory` for each kernel.
void WriteLaunchHeaders(const SourceScan& scan, const std::string& directory);

}  // namespace ascsim::toolchain
