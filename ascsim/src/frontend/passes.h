// The plug-in's LLVM passes, a file each.
#pragma once

namespace llvm {
class PassBuilder;
}

namespace ascsim::frontend {

void RegisterCodeSplit(llvm::PassBuilder& builder);
void RegisterInstructionCounts(llvm::PassBuilder& builder);
void RegisterPointerAccesses(llvm::PassBuilder& builder);

}  // namespace ascsim::frontend
