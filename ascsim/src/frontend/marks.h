// Tells the model what the vendor's compiler would know from the source, by adding calls to it:
//   __cube__, __mix__(c, v)   DeclareCores, as the kernel's first statement
//   __simd_vf__               a FunctionScope, since a kernel may call the function directly
//   a loop in vector code     CloseTrip after each iteration, with its `#pragma unroll` factor
// It also applies waiting_loops.h and narrow_values.h.
#pragma once

#include <clang/Sema/Sema.h>

namespace ascsim::frontend {

// For a definition with nothing left to instantiate, before its code is generated.
void AddMarks(clang::Sema& sema, clang::FunctionDecl& function);

}  // namespace ascsim::frontend
