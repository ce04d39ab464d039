// Exclusive or, which the basic calls on tensors lack.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

void Xor(const Arguments& arguments);

}  // namespace ascsim::library

namespace AscendC {

ASCSIM_LIBRARY_CALL(Xor, TWO_SOURCES, (ascsim::library::Xor(arguments)), bool kReusesSource = false)

}  // namespace AscendC
