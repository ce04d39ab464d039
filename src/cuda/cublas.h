// The matrix product comes from cuBLAS. It is loaded on first use, so that nothing else needs it.
#pragma once

#include <cuda_runtime_api.h>

#include "core/call.h"

namespace ogive::cuda {

// Queues sums = x * weight^T on the current device, for dense matrices and k > 0. The sums are
// float32, or float64 for float64. Throws Error.
void Multiply(void* sums, const void* x, const void* weight, DType dtype, const LinearShape& shape,
              cudaStream_t stream);

}  // namespace ogive::cuda
