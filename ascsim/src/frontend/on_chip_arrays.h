#pragma once

#include <clang/Sema/Sema.h>

#include "frontend/address_spaces.h"

namespace ascsim::frontend {

// Makes each local `__ubuf__ T name[count]` a reference to its place in the Unified Buffer, and
// likewise for the cube's buffers.
void PlaceOnChipArrays(clang::Sema& sema, clang::FunctionDecl& function,
                       const AddressSpaces& spaces);

}  // namespace ascsim::frontend
