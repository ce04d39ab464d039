// The logistic function.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

void Sigmoid(const Arguments& arguments);

}  // namespace ascsim::library

namespace AscendC {

ASCSIM_FLOATING_CALL(Sigmoid, (arguments), bool kReusesSource = false)

}  // namespace AscendC
