// The kernel, and its launch with <<<>>>.
#pragma once

#include <cstdint>

#include "acl/acl.h"
#include "pipeline.h"
#include "plan.h"

namespace ogive::ascend {

template <class Op, Path kPath>
__global__ __vector__ void Elementwise(GM_ADDR x, GM_ADDR second, GM_ADDR y, Tiling tiling) {
  RunCore<Op, kPath>(x, second, y, tiling);
}

template <class Op>
void Launch(const Plan& plan, GM_ADDR x, GM_ADDR second, GM_ADDR y, aclrtStream stream) {
  if (plan.cores == 0) return;
  // clang-format off
  if (plan.path == Path::kDirect) {
    Elementwise<Op, Path::kDirect><<<plan.cores, 0, stream>>>(x, second, y, plan.tiling);
  } else if (plan.path == Path::kMedium) {
    Elementwise<Op, Path::kMedium><<<plan.cores, 0, stream>>>(x, second, y, plan.tiling);
  } else {
    Elementwise<Op, Path::kLarge><<<plan.cores, 0, stream>>>(x, second, y, plan.tiling);
  }
  // clang-format on
}

template <class Op>
Plan PlanFor(uint64_t count, uint64_t columns, const Chip& chip) {
  return MakePlan(Op::template kWorkload<kArchitecture>, count, columns, chip);
}

}  // namespace ogive::ascend
