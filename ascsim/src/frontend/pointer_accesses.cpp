#include "frontend/passes.h"

namespace ascsim::frontend {

void RegisterPointerAccesses(llvm::PassBuilder& /*builder*/) {}

}  // namespace ascsim::frontend
