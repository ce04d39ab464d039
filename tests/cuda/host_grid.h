#pragma once

#include "core/call.h"
#include "cuda/plan.h"

namespace ogive::cuda {

// Runs the kernels' own source on the host, one thread of the grid after another.
void LaunchOnHost(const Call& call);
void LaunchOnHost(const Call& call, const ActivationPlan& plan);

}  // namespace ogive::cuda
