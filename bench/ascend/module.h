// The kernels of one architecture. Their inline code would merge with the other's at link time, so
// each set is a shared library that exports one function.
#pragma once

#include <cstdint>
#include <limits>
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

// Ogive's pipeline with no arithmetic.
struct EmptyPipeline {
  ascend::Workload workload;
  void (*launch)(const ascend::Plan&, uint8_t* x, uint8_t* second, uint8_t* y, aclrtStream);
};

struct Module {
  const char* chip;
  ascend::Architecture architecture;
  void (*launch_ours)(const ascend::KernelId&, const ascend::Operands&, const ascend::Plan&, void*);
  std::vector<Example> examples;
  std::vector<EmptyPipeline> empty_pipelines;  // For each second operand and element size.
};

__attribute__((visibility("default"))) Module Module910B();
__attribute__((visibility("default"))) Module Module950();

}  // namespace ogive::bench
