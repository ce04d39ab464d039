#include "host_grid.h"

#include <cstring>

#include "cuda/activation.h"
#include "cuda/kernel.h"

namespace ogive::cuda {
namespace {

template <class K>
void RunGridOnHost(const Plan& plan) {
  for (int64_t block = 0; block < plan.blocks; ++block) {
    if constexpr (K::kSumsRows) {
      typename K::LaneSums sums;
      std::memset(&sums, 0xff, sizeof sums);  // Shared memory starts out undefined; this is NaN.
      for (int thread = 0; thread < K::kThreads; ++thread) K::MapAndSum(plan, block, thread, sums);
      for (int thread = 0; thread < K::kThreads; ++thread) K::AddLanes(plan, block, thread, sums);
    } else {
      for (int thread = 0; thread < K::kThreads; ++thread) K::Map(plan, block, thread);
    }
  }
}

}  // namespace

void LaunchOnHost(const Call& call) {
  const Plan plan = MakePlan(call);
  VisitKernel(call, [&](auto kernel) { RunGridOnHost<decltype(kernel)>(plan); });
}

void LaunchOnHost(const Call& call, const ActivationPlan& plan) {
  VisitActivation(call, [&](auto kernel) {
    for (int64_t block = 0; block < kernel.Blocks(plan); ++block) {
      for (int thread = 0; thread < kBlockThreads; ++thread) kernel.Map(plan, block, thread);
    }
  });
}

}  // namespace ogive::cuda
