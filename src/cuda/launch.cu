#include "cuda/activation.h"
#include "cuda/kernel.h"
#include "cuda/launch.h"

namespace ogive::cuda {

// dbias has few blocks, so each may have a multiprocessor's registers to itself instead of
// spilling.
template <class K>
__global__ void __launch_bounds__(K::kThreads, K::kSumsRows ? 1 : 0)
    Entry(const __grid_constant__ Plan plan) {
  if constexpr (K::kSumsRows) {
    __shared__ typename K::LaneSums sums;
    K::MapAndSum(plan, blockIdx.x, threadIdx.x, sums);
    __syncthreads();
    K::AddLanes(plan, blockIdx.x, threadIdx.x, sums);
  } else {
    K::Map(plan, blockIdx.x, threadIdx.x);
  }
}

cudaError_t Launch(const Call& call, cudaStream_t stream) {
  Plan plan = MakePlan(call);
  cudaError_t status = cudaSuccess;
  if (plan.blocks == 0) return status;
  VisitKernel(call, [&](auto kernel) {
    using K = decltype(kernel);
    void* arguments[] = {&plan};
    status = cudaLaunchKernel(Entry<K>, dim3(plan.blocks), dim3(K::kThreads), arguments, 0, stream);
  });
  return status;
}

template <class K>
__global__ void __launch_bounds__(kBlockThreads)
    ActivationEntry(const __grid_constant__ ActivationPlan plan) {
  K::Map(plan, blockIdx.x, threadIdx.x);
}

cudaError_t Launch(const Call& call, ActivationPlan plan, cudaStream_t stream) {
  cudaError_t status = cudaSuccess;
  VisitActivation(call, [&](auto kernel) {
    using K = decltype(kernel);
    void* arguments[] = {&plan};
    status = cudaLaunchKernel(ActivationEntry<K>, dim3(K::Blocks(plan)), dim3(kBlockThreads),
                              arguments, 0, stream);
  });
  return status;
}

}  // namespace ogive::cuda
