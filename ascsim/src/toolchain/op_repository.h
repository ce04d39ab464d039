// The vendor's operator repositories: ops-math, ops-nn and their kin. An operator is a folder in
// one, and uses the repository's common headers and the sources of other operators.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chips/chip.h"

namespace ascsim::toolchain {

class OpRepository {
 public:
  // The one that holds this operator's folder, which is absolute.
  static std::optional<OpRepository> Around(const std::string& directory);

  std::vector<std::string> HostFlags() const;

  // What the repository's own table asks for this operator's kernel.
  std::vector<std::string> KernelFlags(const std::string& op_name, Architecture architecture) const;

  // The repository's build gathers all op_kernel folders side by side, each under its operator's
  // name, so kernels include "../other_op/file.h". These flags do the same, with files in
  // `scratch`.
  std::vector<std::string> GatherKernels(const std::string& scratch) const;

  // The folder of the operator with this name, or nothing.
  std::string FindOperator(const std::string& name) const;

  // The host sources that all operators share.
  std::vector<std::string> CommonSources() const;

 private:
  OpRepository(std::string root, std::string directory);

  std::string root_;
  std::string directory_;
  std::vector<std::string> families_;  // The folders that hold operators, the nearest first.
};

}  // namespace ascsim::toolchain
