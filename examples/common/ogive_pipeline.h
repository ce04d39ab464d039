// Ogive's own pipeline and buffer layout, for a formula of the kind in
// src/ascend/kernel/formulas/. For the 950, compile with -DOGIVE_ASCEND_ARCH=3510.
#pragma once

#ifndef OGIVE_ASCEND_ARCH
#define OGIVE_ASCEND_ARCH 2201
#endif

#include "../../src/ascend/kernel/launch.h"
#include "../../src/ascend/kernel/workload.h"
#include "call.h"

namespace examples {

template <typename Formula, ogive::ascend::Element kElement>
void LaunchInOgivePipeline(const Call& call) {
  using namespace ogive::ascend;
  using Op = Operator<Formula, SecondOperand::kNone, kElement>;
  const Chip chip = ChipWith(kArchitecture, static_cast<uint32_t>(call.cores));
  const Plan plan = MakePlan(WorkloadOf<Op, kArchitecture>(), call.Length(), call.Length(), chip);
  Launch<OnDevice<Op>>(call.x, nullptr, nullptr, call.y, nullptr, plan, call.stream);
}

}  // namespace examples
