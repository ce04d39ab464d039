// The complementary error function.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

void Erfc(const Arguments& arguments);

}  // namespace ascsim::library

namespace AscendC {

ASCSIM_FLOATING_CALL(Erfc, (arguments), bool kReusesSource = false)

}  // namespace AscendC
