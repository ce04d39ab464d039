// What can be read from an operator project's files without compiling them.
#pragma once

#include <cstddef>
#include <string>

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

// The file's kernel that is named after the operator, or the only one. Throws
// std::invalid_argument, and Unavailable if the preprocessor branches on the tiling key.
KernelSource FindKernelSource(const std::string& path, const std::string& op_name);

}  // namespace ascsim::toolchain
