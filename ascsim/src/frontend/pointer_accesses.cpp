// Makes a kernel's own loads and stores visible to the model. On the model a pointer's type does
// not tell its memory, so each access that is not plainly of a variable is announced, and the
// run-time tells by the address.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include <filesystem>
#include <map>
#include <string_view>
#include <utility>

#include "frontend/passes.h"

namespace ascsim::frontend {
namespace {

using Functions = llvm::SetVector<llvm::Function*>;

using Arguments = llvm::SmallPtrSet<const llvm::Argument*, 8>;

constexpr uint64_t kLargestScalar = 8;
// A reference to anything larger is taken to be to one of the kernel's own objects.
constexpr uint64_t kLargestRecord = 256;

// Those with one of Ascend C's keywords, and their lambdas. The model's own headers have none.
Functions DeviceFunctions(llvm::Module& module) {
  Functions functions;
  const llvm::GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return functions;
  for (const llvm::Value* each : annotations->getInitializer()->operands()) {
    const auto* annotation = llvm::cast<llvm::ConstantStruct>(each);
    auto* function = llvm::dyn_cast<llvm::Function>(annotation->getOperand(0)->stripPointerCasts());
    llvm::StringRef text;
    if (function != nullptr && llvm::getConstantStringInfo(annotation->getOperand(1), text) &&
        std::string_view(text).starts_with("ascsim.")) {
      functions.insert(function);
    }
  }
  for (size_t i = 0; i < functions.size(); ++i) {
    for (llvm::Instruction& instruction : llvm::instructions(*functions[i])) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && std::string_view(callee->getName()).starts_with("_ZZ")) {
        functions.insert(callee);
      }
    }
  }
  return functions;
}

// What a local variable holds, if it is set once and its address goes nowhere.
const llvm::Value* OnlyValueOf(const llvm::Value* variable) {
  if (!llvm::isa<llvm::AllocaInst>(variable)) return nullptr;
  const llvm::Value* value = nullptr;
  for (const llvm::User* user : variable->users()) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && store->getPointerOperand() == variable && value == nullptr) {
      value = store->getValueOperand();
    } else if (!llvm::isa<llvm::LoadInst, llvm::IntrinsicInst>(user)) {
      return nullptr;
    }
  }
  return value;
}

bool IsOfVariable(const llvm::Value* pointer, const Arguments& foreign) {
  constexpr int kMostSteps = 32;
  for (int step = 0; step < kMostSteps; ++step) {
    pointer = llvm::getUnderlyingObject(pointer, /*MaxLookup=*/0);
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(pointer);
    const llvm::Value* value = load != nullptr ? OnlyValueOf(load->getPointerOperand()) : nullptr;
    if (value == nullptr) break;
    pointer = value;
  }
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(pointer)) {
    return argument->hasPointeeInMemoryValueAttr() ||
           (argument->getDereferenceableBytes() > kLargestScalar && !foreign.contains(argument));
  }
  return llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(pointer);
}

// The references to structs that some caller takes from a pointer, which may be to global memory.
Arguments ForeignReferences(const Functions& device) {
  Arguments foreign;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const llvm::Function* callee : device) {
      for (const llvm::User* user : callee->users()) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        if (call == nullptr || call->getCalledFunction() != callee) continue;
        for (const llvm::Argument& argument : callee->args()) {
          const uint64_t bytes = argument.getDereferenceableBytes();
          if (bytes > kLargestScalar && bytes <= kLargestRecord &&
              !IsOfVariable(call->getArgOperand(argument.getArgNo()), foreign)) {
            has_grown |= foreign.insert(&argument).second;
          }
        }
      }
    }
  }
  return foreign;
}

class Announcer {
 public:
  Announcer(llvm::Module& module, const Functions& device)
      : module_(module), device_(device), foreign_(ForeignReferences(device)) {}

  void Visit(llvm::Instruction& instruction) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      Announce(*load, load->getPointerOperand(), SizeOf(load->getType()), false);
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      Announce(*store, store->getPointerOperand(), SizeOf(store->getValueOperand()->getType()),
               true);
    } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block)) {
        Announce(*block, copy->getRawSource(), block->getLength(), false);
      }
      Announce(*block, block->getRawDest(), block->getLength(), true);
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      if (device_.contains(call->getCalledFunction())) return;
      // A scalar that the model's headers take by reference, such as the `this` of a half.
      for (unsigned i = 0; i < call->arg_size(); ++i) {
        const uint64_t bytes = call->getParamDereferenceableBytes(i);
        if (bytes > 0 && bytes <= kLargestScalar) {
          Announce(*call, call->getArgOperand(i), Size(bytes), false);
        }
      }
    }
  }

 private:
  llvm::Value* Size(uint64_t bytes) const {
    return llvm::ConstantInt::get(llvm::Type::getInt64Ty(module_.getContext()), bytes);
  }
  llvm::Value* SizeOf(llvm::Type* type) const {
    return Size(module_.getDataLayout().getTypeStoreSize(type));
  }

  // Clang gives a path relative to the longest start that it shares with the working directory.
  static std::string FileOf(const llvm::DILocation* place) {
    if (place == nullptr) return "";
    const llvm::DICompileUnit* unit = place->getScope()->getSubprogram()->getUnit();
    if (unit != nullptr && unit->getDirectory() == place->getDirectory()) {
      return place->getFilename().str();
    }
    return std::filesystem::path(place->getDirectory().str()) / place->getFilename().str();
  }

  void Announce(llvm::Instruction& access, llvm::Value* pointer, llvm::Value* bytes, bool writes) {
    if (IsOfVariable(pointer, foreign_)) return;
    llvm::IRBuilder<> builder(&access);
    const llvm::DILocation* place = access.getDebugLoc().get();
    const std::string path = FileOf(place);
    llvm::Value*& file = files_[path];
    if (file == nullptr) file = builder.CreateGlobalString(path);
    const llvm::FunctionCallee hook = module_.getOrInsertFunction(
        "ascsim_note_pointer_access", builder.getVoidTy(), pointer->getType(), builder.getInt64Ty(),
        builder.getInt32Ty(), file->getType(), builder.getInt32Ty());
    builder
        .CreateCall(hook, {pointer, builder.CreateZExtOrTrunc(bytes, builder.getInt64Ty()),
                           builder.getInt32(writes ? 1 : 0), file,
                           builder.getInt32(place != nullptr ? place->getLine() : 0)})
        ->setDoesNotThrow();
  }

  llvm::Module& module_;
  const Functions& device_;
  const Arguments foreign_;
  std::map<std::string, llvm::Value*> files_;
};

struct PointerAccessPass : llvm::PassInfoMixin<PointerAccessPass> {
  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name.

  // NOLINTNEXTLINE(readability-identifier-naming): likewise.
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*all*/) {
    const Functions device = DeviceFunctions(module);
    Announcer announcer(module, device);
    for (llvm::Function* function : device) {
      for (llvm::Instruction& instruction : llvm::instructions(*function)) {
        announcer.Visit(instruction);
      }
    }
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace

void RegisterPointerAccesses(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, auto /*level*/) { passes.addPass(PointerAccessPass()); });
}

}  // namespace ascsim::frontend
