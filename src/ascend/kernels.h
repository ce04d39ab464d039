// The way into the compiled kernels for code that an ordinary C++ compiler builds.
#pragma once

#include <cstdint>

#include "ascend/catalog.h"
#include "ascend/kernel/plan.h"

namespace ogive::ascend {

// Dense tensors in device memory.
struct Operands {
  void* x;
  void* second;
  void* y;
  uint64_t count;
  uint64_t columns;
};

Architecture BuiltArchitecture();

// Queues the kernel on an aclrtStream.
void LaunchKernel(const KernelId& id, const Operands& operands, const Chip& chip, void* stream);

}  // namespace ogive::ascend
