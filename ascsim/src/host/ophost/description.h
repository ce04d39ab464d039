// What building a project's kernel needs to know from its host side. A worker process finds it
// out and hands it over, so that the builder never runs the project's code itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "ascsim/op_project.h"

namespace ascsim::op {

// Whether `chip` names this architecture's family, as ascend910b does, or one of its chips.
bool IsChipOf(std::string chip, int architecture);

// Where an operator's results are. One that declares no output changes its inputs.
inline const std::vector<Parameter>& ResultsOf(const Declaration& declaration) {
  return declaration.outputs.empty() ? declaration.inputs : declaration.outputs;
}

// How many combinations of types it declares.
inline size_t VariantsOf(const Declaration& declaration) {
  return ResultsOf(declaration).at(0).types.size();
}

struct KernelInstance {
  size_t variant = 0;
  uint64_t key = 0;
  std::string template_arguments;
};

struct Description {
  Declaration declaration;
  std::string tiling_structs;  // C++ on one line.
  std::string default_struct;  // Empty if the project registers no tiling class.
  std::vector<KernelInstance> instances;
  // What the chip's OpAICoreConfig calls them, if it does. The file has no extension.
  std::string kernel_file = {};
  std::string kernel_name = {};
};

// Loads the library. `name` may be empty if it has one operator. Throws HostError, or
// std::invalid_argument if the name does not pick one.
Description DescribeLibrary(const std::string& library, const std::string& name, int architecture);

}  // namespace ascsim::op
