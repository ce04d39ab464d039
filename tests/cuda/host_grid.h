#pragma once

#include "core/call.h"

namespace ogive::cuda {

// Runs the kernels' own source on the host, one thread of the grid after another.
void LaunchOnHost(const Call& call);

}  // namespace ogive::cuda
