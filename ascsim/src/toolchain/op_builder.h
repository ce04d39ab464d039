#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/op_project.h"
#include "chips/chip.h"
#include "host/ophost/description.h"
#include "toolchain/compiler.h"

namespace ascsim::toolchain {

// Whether `directory` has op_host and op_kernel folders.
bool IsOpProject(const std::string& directory);

// Builds an op_host/op_kernel project into libraries for op::Operator.
class OpBuilder {
 public:
  // Throws std::invalid_argument if the folder is no such project. `flags` are for `ascsim cc`
  // and apply to the project's own sources. `limits` hold for each process that is started.
  // `op_name` chooses among several operators.
  explicit OpBuilder(const std::string& directory, std::vector<std::string> flags = {},
                     const Limits& limits = {}, const std::string& op_name = {});
  ~OpBuilder();

  // Compiles the host side and reads its declaration. This comes first, and must succeed.
  // A project's sources and types may differ by chip, so call it again for another architecture.
  // With none, it is the 910B's, unless the operator is declared for the 950 alone.
  CompileResult BuildHost(std::optional<Architecture> architecture = {});

  const op::Declaration& declaration() const;
  const op::Description& description() const;

  // Where the build departs from the project's CMake files, for the user to read.
  std::vector<std::string> Notes(Architecture architecture) const;

  // Compiles the kernel for one variant, which is an index into each Parameter::types, and links
  // it with the host side. `kernel_flags` add to the flags, for this kernel alone. Threads may
  // call this side by side.
  CompileResult BuildLibrary(size_t variant, Architecture architecture, const std::string& library,
                             const std::vector<std::string>& kernel_flags = {}) const;

  // As BuildLibrary, but it only checks.
  CompileResult CheckKernel(size_t variant, Architecture architecture) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The seconds that a function of the host side may take, given the limit on a kernel or zero.
unsigned HostLimit(double kernel_limit_s);

// The first variant whose leading inputs and outputs have these types, and one without blocked
// formats if there is one. DT_UNDEFINED matches any.
std::optional<size_t> FindVariant(const op::Declaration& declaration,
                                  const std::vector<ge::DataType>& input_types,
                                  const std::vector<ge::DataType>& output_types = {});

// Whether the project names a chip of this architecture in AddConfig.
bool Declares(const op::Declaration& declaration, Architecture architecture);

// Whether the 310B is the only declared chip that can be run, on a stand-in.
bool DeclaresOnly310B(const op::Declaration& declaration);

}  // namespace ascsim::toolchain
