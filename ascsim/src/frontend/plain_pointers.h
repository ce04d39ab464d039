// Watches the integers that a kernel casts to pointers with no address space. The vendor's compiler
// accepts that, but a LocalTensor's address is an offset, which only a `__ubuf__` pointer reaches.
#pragma once

#include <clang/Sema/Sema.h>

#include "frontend/address_spaces.h"

namespace ascsim::frontend {

void WatchPlainPointers(clang::Sema& sema, const AddressSpaces& spaces,
                        clang::FunctionDecl& function);

}  // namespace ascsim::frontend
