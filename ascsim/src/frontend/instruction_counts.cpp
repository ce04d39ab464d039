#include "frontend/passes.h"

namespace ascsim::frontend {

void RegisterInstructionCounts(llvm::PassBuilder& /*builder*/) {}

}  // namespace ascsim::frontend
