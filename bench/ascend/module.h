// The kernels of one architecture. Their inline code would merge with the other's at link time, so
// each set is a shared library that exports one function.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "ascend/kernels.h"
#include "common/judge_types.h"

namespace ogive::bench {

// One of the examples, or one branch of an example that changes its formula with the length.
struct Example {
  const char* name;
  ascend::Function function;
  void (*run_kernel)(uint8_t* x, const TensorGroupInfo&, uint8_t* y, const TensorGroupInfo&,
                     int64_t cores, aclrtStream);
  uint64_t shortest = 1;
  uint64_t longest = std::numeric_limits<uint64_t>::max();
};

// Ogive's pipeline around a formula that is not in the catalog.
struct BarePipeline {
  ascend::Workload workload;
  void (*launch)(const ascend::Operands&, const ascend::Plan&);
};

struct Module {
  const char* chip;
  ascend::Architecture architecture;
  void (*launch_ours)(const ascend::KernelId&, const ascend::Operands&, const ascend::Plan&, void*);
  std::vector<Example> examples;
  std::vector<BarePipeline> empty_pipelines;          // For each second operand and element size.
  std::map<std::string, BarePipeline> library_calls;  // In float32.
};

__attribute__((visibility("default"))) Module Module910B();
__attribute__((visibility("default"))) Module Module950();

}  // namespace ogive::bench
