#pragma once

#include <cuda_runtime_api.h>

#include "core/call.h"
#include "cuda/plan.h"

namespace ogive::cuda {

// Queues a call whose data is on the current device. It neither allocates nor waits.
[[nodiscard]] cudaError_t Launch(const Call& call, cudaStream_t stream);
[[nodiscard]] cudaError_t Launch(const Call& call, ActivationPlan plan, cudaStream_t stream);

}  // namespace ogive::cuda
