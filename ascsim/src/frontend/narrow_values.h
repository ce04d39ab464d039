// Watches the values that a kernel puts into the API's parameters and fields of 8 and 16 bits,
// directly or by way of its own narrow variables. C++ cuts them before any call can see them.
#pragma once

#include <clang/Sema/Sema.h>

namespace ascsim::frontend {

void WatchNarrowValues(clang::Sema& sema, clang::FunctionDecl& function);

}  // namespace ascsim::frontend
