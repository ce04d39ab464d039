// The kernels that a source declares, as Clang reads them before the source can be built.
#pragma once

#include <string>
#include <vector>

#include "system/process.h"
#include "toolchain/clang.h"

namespace ascsim::toolchain {

struct KernelDefinition {
  std::string name;
  std::string qualified_name;
  int line = 0;
  bool is_template = false;
  std::vector<std::string> stub_types;  // Each parameter, as ACLRT_LAUNCH_KERNEL takes it.
  // Of a template:
  std::vector<std::string> template_parameters;  // As declared: "typename T".
  std::vector<std::string> template_arguments;   // Their names.
  std::vector<std::string> instances;            // Those that are spelled out: "<float, 3>".
  std::vector<std::string> structs;              // Which its stub takes by reference.
};

struct SourceScan {
  std::vector<KernelDefinition> kernels;
  std::string default_tiling;  // The struct of REGISTER_TILING_DEFAULT.
};

// Passes over errors and missing headers, which the build then reports.
SourceScan ScanSource(const Clang& clang, const CompileOptions::Input& source,
                      const Limits& limits);

}  // namespace ascsim::toolchain
