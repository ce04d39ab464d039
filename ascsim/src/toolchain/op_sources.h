// What must be known of an operator project's sources before they can be built.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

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

// The 910B, unless these host sources declare their operator for the 950 alone.
Architecture GuessArchitecture(const std::vector<std::string>& sources);

// Whether the source registers a function or a tiling class for the operator. The name may be
// spelt as a folder's is.
bool RegistersFor(const std::string& path, const std::string& op_name);

// Whether the source seems to define what the linker calls `symbol`.
bool Defines(const std::string& path, const std::string& symbol);

// Of the kernels in the file at `path`, the one that is named after the operator, or the only one.
std::optional<KernelSource> ChooseKernel(const SourceScan& scan, const std::string& path,
                                         const std::string& op_name);

}  // namespace ascsim::toolchain
