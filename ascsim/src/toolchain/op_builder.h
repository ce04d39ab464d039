#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/op_project.h"
#include "chips/chip.h"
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
  CompileResult BuildHost();

  const op::Declaration& declaration() const;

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

// The first variant whose leading inputs and outputs have these types. DT_UNDEFINED matches any.
std::optional<size_t> FindVariant(const op::Declaration& declaration,
                                  const std::vector<ge::DataType>& input_types,
                                  const std::vector<ge::DataType>& output_types = {});

// Whether the project names a chip of this architecture in AddConfig.
bool Declares(const op::Declaration& declaration, Architecture architecture);

// Whether the 310B is the only declared chip that can be run, on a stand-in.
bool DeclaresOnly310B(const op::Declaration& declaration);

}  // namespace ascsim::toolchain
