// The way into the compiled kernels for code that an ordinary C++ compiler builds.
#pragma once

#include <cstdint>

#include "ascend/catalog.h"
#include "ascend/linear/plan.h"

namespace ogive::ascend {

// Dense tensors in device memory.
struct Operands {
  void* x;
  void* second;
  void* y;
  uint64_t count;
  uint64_t columns;
  void* third = nullptr;
  void* second_y = nullptr;
};

Architecture BuiltArchitecture();

// Queues the kernel on an aclrtStream. The plan must be one for its workload.
void LaunchKernel(const KernelId& id, const Operands& operands, const Plan& plan, void* stream);

inline void LaunchKernel(const KernelId& id, const Operands& operands, const Chip& chip,
                         void* stream) {
  const Workload work = WorkloadOf(id, BuiltArchitecture());
  LaunchKernel(id, operands, MakePlan(work, operands.count, operands.columns, chip), stream);
}

struct LinearOperands {
  void* x;
  void* weight;
  void* bias;  // May be null.
  void* y;
  void* workspace;  // Of linear::WorkspaceBytes.
};

// `activation` names the bias-gelu kernel, of a 16-bit type, whose formula is to be used.
void LaunchLinear(const KernelId& activation, const LinearOperands& operands,
                  const linear::Tiling& tiling, void* stream);

}  // namespace ogive::ascend
