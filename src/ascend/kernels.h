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

// Queues the kernel on an aclrtStream. The plan must be one for its workload.
void LaunchKernel(const KernelId& id, const Operands& operands, const Plan& plan, void* stream);

inline void LaunchKernel(const KernelId& id, const Operands& operands, const Chip& chip,
                         void* stream) {
  const Workload work = WorkloadOf(id, BuiltArchitecture());
  LaunchKernel(id, operands, MakePlan(work, operands.count, operands.columns, chip), stream);
}

}  // namespace ogive::ascend
