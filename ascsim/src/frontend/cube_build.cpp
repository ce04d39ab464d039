#include "frontend/cube_build.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <string_view>

namespace ascsim::frontend {
namespace {

constexpr const char* kTwin = ".cube";
// The cube build defines this symbol for a kernel that needs cube cores and does not ask for them.
constexpr const char* kDeduced = ".deduced";

bool ReachesAnyOf(const std::set<const llvm::Constant*>& reached,
                  std::initializer_list<std::string_view> mangled_starts) {
  return llvm::any_of(reached, [&](const llvm::Constant* each) {
    return llvm::any_of(mangled_starts, [&](std::string_view start) {
      return std::string_view(each->getName()).starts_with(start);
    });
  });
}

// Weak, since the cube build may lack it.
llvm::Function* FromCubeBuild(llvm::Function& function, const char* suffix) {
  llvm::Function* other =
      llvm::Function::Create(function.getFunctionType(), llvm::GlobalValue::ExternalWeakLinkage,
                             function.getName() + suffix, function.getParent());
  other->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return other;
}

}  // namespace

llvm::Function* ExportToVectorBuild(llvm::Function& function,
                                    const std::set<const llvm::Constant*>& reached) {
  llvm::Function* mark = nullptr;
  if (ReachesAnyOf(reached, {"_ZN6ascsim8Multiply", "_ZN6ascsim6matmul"}) &&
      !ReachesAnyOf(reached, {"_ZN6ascsim12DeclareCores", "_ZN6ascsim17DeclareKernelType"})) {
    mark = llvm::Function::Create(function.getFunctionType(), llvm::GlobalValue::WeakAnyLinkage,
                                  function.getName() + kDeduced, function.getParent());
    mark->setVisibility(llvm::GlobalValue::HiddenVisibility);
    llvm::IRBuilder<>(llvm::BasicBlock::Create(function.getContext(), "", mark)).CreateRetVoid();
  }
  function.setName(function.getName().str() + kTwin);
  function.setComdat(nullptr);
  function.setVisibility(llvm::GlobalValue::HiddenVisibility);
  return mark;
}

void SendCubeCoresOn(llvm::Function& function) {
  llvm::Module& module = *function.getParent();
  llvm::LLVMContext& context = module.getContext();
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::BasicBlock* rest = entry.splitBasicBlock(llvm::find_if(
      entry, [](const llvm::Instruction& each) { return !llvm::isa<llvm::AllocaInst>(each); }));
  entry.getTerminator()->eraseFromParent();
  llvm::BasicBlock* deduce = llvm::BasicBlock::Create(context, "", &function);
  llvm::BasicBlock* ask = llvm::BasicBlock::Create(context, "", &function);
  llvm::BasicBlock* on_cube = llvm::BasicBlock::Create(context, "", &function);

  llvm::IRBuilder<> builder(&entry);
  builder.CreateCondBr(builder.CreateIsNotNull(FromCubeBuild(function, kDeduced)), deduce, ask);

  builder.SetInsertPoint(deduce);
  builder.CreateCall(module.getOrInsertFunction("_ZN6ascsim11DeduceCoresEv", builder.getVoidTy()));
  builder.CreateBr(ask);

  builder.SetInsertPoint(ask);
  llvm::Function* twin = FromCubeBuild(function, kTwin);
  llvm::Value* is_cube = builder.CreateCall(
      module.getOrInsertFunction("_ZN6ascsim10IsCubeCoreEv", builder.getInt1Ty()));
  builder.CreateCondBr(builder.CreateAnd(is_cube, builder.CreateIsNotNull(twin)), on_cube, rest);

  builder.SetInsertPoint(on_cube);
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& argument : function.args()) arguments.push_back(&argument);
  llvm::CallInst* call = builder.CreateCall(twin, arguments);
  call->setAttributes(function.getAttributes().removeFnAttributes(context));
  if (call->getType()->isVoidTy()) {
    builder.CreateRetVoid();
  } else {
    builder.CreateRet(call);
  }
}

}  // namespace ascsim::frontend
