// Finds the loops that wait for a value in memory, and wraps each in a hooks::LoopScope. A read
// that happens to come after another core's write looks like a successful wait; only the source
// shows that it would have been tried again.
#pragma once

#include <clang/Sema/Sema.h>

namespace ascsim::frontend {

void MarkWaitingLoops(clang::Sema& sema, clang::FunctionDecl& function);

}  // namespace ascsim::frontend
