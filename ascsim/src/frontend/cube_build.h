// Joins the two builds of device code that depends on the kind of core.
#pragma once

#include <set>

namespace llvm {
class Constant;
class Function;
}  // namespace llvm

namespace ascsim::frontend {

// In the cube build. `reached` is all that a kernel uses, from which its cores may be deduced.
// Returns the symbol that says so, or null.
llvm::Function* ExportToVectorBuild(llvm::Function& function,
                                    const std::set<const llvm::Constant*>& reached);

// In the vector build: starts a function with a jump, on a cube core, to the other build's.
void SendCubeCoresOn(llvm::Function& function);

}  // namespace ascsim::frontend
