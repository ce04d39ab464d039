// What must be known of an operator project's sources before they can be built.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "toolchain/source_scan.h"

namespace ascsim::toolchain {

struct KernelSource {
  std::string path;
  std::string name;
  int line = 0;
  bool is_template = false;
  size_t parameter_count = 0;
  std::string default_struct;  // From REGISTER_TILING_DEFAULT.
};

// The header of ASCENDC_TPL_ARGS_DECL if there is one and the host side never includes it.
std::string FindKeyHeaderUnknownToHost(const std::string& directory);

// Of the kernels in the file at `path`, the one that is named after the operator, or the only one.
std::optional<KernelSource> ChooseKernel(const SourceScan& scan, const std::string& path,
                                         const std::string& op_name);

}  // namespace ascsim::toolchain
