#include "frontend/passes.h"

#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace ascsim::frontend {
namespace {

// Passes at the same extension point run in this order.
void RegisterPasses(llvm::PassBuilder& builder) {
  RegisterPointerAccesses(builder);
  RegisterInstructionCounts(builder);
  RegisterCodeSplit(builder);
}

}  // namespace
}  // namespace ascsim::frontend

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {  // NOLINT(readability-identifier-naming): LLVM looks for this name.
  return {LLVM_PLUGIN_API_VERSION, "ascsim", "1", ascsim::frontend::RegisterPasses};
}
