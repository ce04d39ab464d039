#include "frontend/code_split.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <set>

#include "frontend/cube_build.h"
#include "frontend/passes.h"

namespace ascsim::frontend {
namespace {

using Constants = std::set<const llvm::Constant*>;

void Reach(const llvm::Value* value, Constants& reached) {
  const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(value);
  if (constant == nullptr || !reached.insert(constant).second) return;
  for (const llvm::Value* operand : constant->operands()) Reach(operand, reached);
  if (const auto* function = llvm::dyn_cast<llvm::Function>(constant)) {
    for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
      for (const llvm::Value* operand : instruction.operands()) Reach(operand, reached);
    }
  }
}

// Whether a function is Clang's initialiser of a variable that device code uses. An ordinary
// global is shared with the host pass, which initialises it.
bool InitializesAnyOf(const llvm::Function& function, const Constants& reached) {
  if (!std::string_view(function.getName()).starts_with("__cxx_global_var_init")) return false;
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
    return llvm::any_of(instruction.operands(), [&](const llvm::Value* operand) {
      const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand);
      return variable != nullptr && reached.contains(variable) && !variable->isConstant() &&
             !variable->isThreadLocal() && !variable->hasExternalLinkage();
    });
  });
}

void Erase(llvm::Module& module, llvm::StringRef list) {
  if (llvm::GlobalVariable* variable = module.getNamedGlobal(list)) variable->eraseFromParent();
}

void KeepOnlyDeviceCode(llvm::Module& module, const Constants& entry_points) {
  for (const char* list : {"llvm.global_ctors", "llvm.global_dtors", "llvm.used"}) {
    Erase(module, list);
  }
  Constants reached;
  for (const llvm::Constant* entry_point : entry_points) Reach(entry_point, reached);
  constexpr int kDefaultPriority = 65535;
  for (llvm::Function& function : module) {
    if (InitializesAnyOf(function, reached)) {
      function.setComdat(nullptr);  // The linker may keep another build's copy of the variable.
      llvm::appendToGlobalCtors(module, &function, kDefaultPriority);
    }
  }
  for (llvm::GlobalValue& value : module.global_values()) {
    if (value.isDeclarationForLinker() || value.hasLocalLinkage() || value.hasAppendingLinkage()) {
      continue;
    }
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
    if (entry_points.contains(&value)) {
      // A template's instance must outlive the host code that named it.
      if (value.hasLinkOnceLinkage()) value.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    } else if (variable != nullptr && !variable->isConstant() && reached.contains(variable)) {
      if (value.hasExternalLinkage()) value.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    } else {
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
      if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) object->setComdat(nullptr);
    }
  }
}

struct SplitPass : llvm::PassInfoMixin<SplitPass> {
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name.

  // NOLINTNEXTLINE(readability-identifier-naming): likewise.
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*all*/) {
    const CodeSplit& split = TheCodeSplit();
    // The keywords' annotations would keep a copy of every function that was inlined.
    Erase(module, "llvm.global.annotations");
    Constants entry_points;
    for (const CodeSplit::Symbol& symbol : split.entry_points) {
      llvm::Function* function = module.getFunction(symbol.name);
      if (function == nullptr || !entry_points.insert(function).second) continue;
      if (symbol.is_local) {
        function->setName(symbol.name + split.suffix);
        if (!function->isDeclaration()) function->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
        function->setVisibility(llvm::GlobalValue::HiddenVisibility);
      }
      if (function->isDeclaration()) continue;
      if (split.cores == Cores::kVector) SendCubeCoresOn(*function);
      if (split.cores == Cores::kCube) {
        Constants reached;
        if (symbol.is_kernel) Reach(function, reached);
        if (auto* mark = ExportToVectorBuild(*function, reached)) entry_points.insert(mark);
      }
    }
    if (split.keeps_only_device_code) KeepOnlyDeviceCode(module, entry_points);
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace

void RegisterCodeSplit(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, auto /*level*/) {
    passes.addPass(SplitPass());
    passes.addPass(llvm::GlobalDCEPass());
  });
}

CodeSplit& TheCodeSplit() {
  static CodeSplit split;
  return split;
}

}  // namespace ascsim::frontend
