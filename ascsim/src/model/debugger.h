// What gdb/ascsim_gdb.py reads and stops at. It alone of the library has debug information.
#pragma once

#include <array>
#include <cstddef>

#include "ascsim/finding.h"

namespace ascsim::debugger {

// The running core's memories, by Space.
extern thread_local std::array<std::byte*, 6> memories;

// Called while the stack still shows how the finding came about, and again when it is reported.
void OnFinding(const Finding& finding);
// Called by the handler of a kernel's fatal signal.
void OnCrash();

}  // namespace ascsim::debugger
