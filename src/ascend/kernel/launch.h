// The kernel, and its launch. The large path is compiled apart, so that the others stay short.
#pragma once

#include "acl/acl.h"
#include "pipeline.h"
#include "plan.h"

namespace ogive::ascend {

// What most operators read of their arguments fits one line of the scalar unit's cache.
template <class Op, bool kIsLarge>
__global__ __vector__ void Elementwise(GM_ADDR x, GM_ADDR second, GM_ADDR y, Tiling tiling,
                                       GM_ADDR third, GM_ADDR second_y) {
  RunCore<Op, kIsLarge>(x, second, third, y, second_y, tiling);
}

template <class Op>
void Launch(GM_ADDR x, GM_ADDR second, GM_ADDR third, GM_ADDR y, GM_ADDR second_y, const Plan& plan,
            aclrtStream stream) {
  // clang-format off
  if (plan.path == Path::kLarge) {
    Elementwise<Op, true><<<plan.blocks, nullptr, stream>>>(x, second, y, plan.tiling, third, second_y);
  } else if (plan.blocks > 0) {
    Elementwise<Op, false><<<plan.blocks, nullptr, stream>>>(x, second, y, plan.tiling, third, second_y);
  }
  // clang-format on
}

}  // namespace ogive::ascend
