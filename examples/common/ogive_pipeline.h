// Ogive's own pipeline and buffer layout, for a formula of the kind in
// src/ascend/kernel/formulas.h. For the 950, compile with -DOGIVE_ASCEND_ARCH=3510.
#pragma once

#ifndef OGIVE_ASCEND_ARCH
#define OGIVE_ASCEND_ARCH 2201
#endif

#include "../../src/ascend/kernel/launch.h"
#include "call.h"

namespace examples {

template <typename Formula, ogive::ascend::Element kElement>
void LaunchInOgivePipeline(const Call& call) {
  using namespace ogive::ascend;
  using Op = Operator<Formula, Second::kNone, kElement>;
  const Chip chip = ChipWith(kArchitecture, static_cast<uint32_t>(call.cores));
  Launch<Op>(PlanFor<Op>(call.Length(), call.Length(), chip), call.x, nullptr, call.y, call.stream);
}

}  // namespace examples
