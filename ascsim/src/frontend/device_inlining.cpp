#include "frontend/device_inlining.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <string_view>

#include "frontend/keywords.h"

namespace ascsim::frontend {
namespace {

// Far more than a core's instruction cache holds. What lies beyond stays a call, and is not
// counted.
constexpr size_t kMostInlinedInstructions = 500000;

bool HasPrefix(const llvm::Function& function, std::initializer_list<std::string_view> prefixes) {
  const std::string_view name = function.getName();
  return llvm::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

CallRole RoleOf(const llvm::Function& callee) {
  if (HasPrefix(callee, {"_ZNK6ascsim7Float16ILi5EEcvfEv", "_ZNK6ascsim7Float16ILi8EEcvfEv"})) {
    return CallRole::kWidensFloat16;
  }
  if (HasPrefix(callee, {"_ZN6ascsim7Float16ILi5EE6Narrow", "_ZN6ascsim7Float16ILi8EE6Narrow"})) {
    return CallRole::kNarrowsToFloat16;
  }
  if (HasPrefix(callee, {"_ZN6ascsim5hooks", "ascsim_note_"})) return CallRole::kInformsChecker;
  if (HasPrefix(callee, {"_ZN6ascsim4Here"})) return CallRole::kNamesSourceLine;
  return HasPrefix(callee, {"_ZN6ascsim3reg9CloseTrip"}) ? CallRole::kClosesVectorLoop
                                                         : CallRole::kOrdinary;
}

// The constructors and arithmetic of `half`, which are built into the vendor's compiler.
bool IsFloat16Operator(const llvm::Function& function) {
  return RoleOf(function) == CallRole::kOrdinary &&
         HasPrefix(function, {"_ZN6ascsim7Float16", "_ZNK6ascsim7Float16", "_ZN6ascsimpl",
                              "_ZN6ascsimmi", "_ZN6ascsimml", "_ZN6ascsimdv"});
}

bool IsInApiNamespace(const llvm::Function& function) {
  return HasPrefix(function, {"_ZN6ascsim", "_ZNK6ascsim", "_ZN7AscendC", "_ZNK7AscendC"});
}

class Inliner {
 public:
  explicit Inliner(const llvm::Module& module) {
    const llvm::GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
    if (annotations == nullptr) return;
    for (const llvm::Value* operand : annotations->getInitializer()->operands()) {
      const auto* entry = llvm::cast<llvm::Constant>(operand);
      llvm::StringRef text;
      if (llvm::getConstantStringInfo(entry->getOperand(1), text)) {
        annotations_[entry->getOperand(0)->stripPointerCasts()].push_back(text);
      }
    }
  }

  bool Has(const llvm::Function& function, Keyword keyword) const {
    const auto found = annotations_.find(&function);
    return found != annotations_.end() &&
           llvm::is_contained(found->second, AnnotationText(keyword));
  }

  bool RunsOnItsOwn(const llvm::Function& function) const {
    if (function.isDeclaration() || IsVectorCode(function)) return false;
    if (Has(function, Keyword::kGlobal)) return true;
    return Has(function, Keyword::kAicore) && !Has(function, Keyword::kHost) &&
           (function.hasExternalLinkage() || IsKeptApart(function) || IsPointedTo(function));
  }

  void Flatten(llvm::Function& root) const {
    // Each call remembers the one that brought it in, so that recursion comes to an end.
    struct Site {
      llvm::WeakVH call;
      const llvm::Function* callee;
      int parent;
    };
    std::vector<Site> sites;
    const auto add = [&](llvm::CallBase* call, int parent) {
      const llvm::Function* callee = call->getCalledFunction();
      if (callee == nullptr || callee == &root || !IsInlined(*callee)) return;
      for (int outer = parent; outer >= 0; outer = sites[outer].parent) {
        if (sites[outer].callee == callee) return;
      }
      sites.push_back({call, callee, parent});
    };
    for (llvm::Instruction& instruction : llvm::instructions(root)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) add(call, -1);
    }
    size_t size = 0;
    for (size_t next = 0; next < sites.size() && size < kMostInlinedInstructions; ++next) {
      auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(sites[next].call);
      llvm::InlineFunctionInfo inlined;
      if (call == nullptr || !llvm::InlineFunction(*call, inlined).isSuccess()) continue;
      size += sites[next].callee->getInstructionCount();
      for (llvm::CallBase* inner : inlined.InlinedCallSites) add(inner, static_cast<int>(next));
    }
  }

 private:
  bool IsVectorCode(const llvm::Function& function) const {
    return Has(function, Keyword::kVectorFunction) || Has(function, Keyword::kVectorCallee);
  }

  // With -O0 Clang marks every function so.
  static bool IsKeptApart(const llvm::Function& function) {
    return function.hasFnAttribute(llvm::Attribute::NoInline) && !function.hasOptNone();
  }

  // Each annotation holds the function's address too.
  bool IsPointedTo(const llvm::Function& function) const {
    const size_t uses = llvm::count_if(function.uses(), [](const llvm::Use& use) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      return call == nullptr || !call->isCallee(&use);
    });
    return uses > annotations_.find(&function)->second.size();
  }

  // Authors put their own code in the API's namespaces too, but they mark it.
  bool IsInlined(const llvm::Function& callee) const {
    if (callee.isDeclaration() || IsVectorCode(callee) || IsKeptApart(callee)) return false;
    return !IsInApiNamespace(callee) || Has(callee, Keyword::kAicore) || IsFloat16Operator(callee);
  }

  llvm::DenseMap<const llvm::Value*, std::vector<llvm::StringRef>> annotations_;
};

}  // namespace

std::vector<DeviceFunction> InlineDeviceFunctions(llvm::Module& module) {
  const Inliner inliner(module);
  std::vector<DeviceFunction> roots;
  for (llvm::Function& function : module) {
    if (inliner.RunsOnItsOwn(function)) {
      roots.push_back({&function, inliner.Has(function, Keyword::kGlobal)});
    }
  }
  for (const DeviceFunction& root : roots) inliner.Flatten(*root.function);
  return roots;
}

CallRole RoleOf(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr ? RoleOf(*callee) : CallRole::kOrdinary;
}

}  // namespace ascsim::frontend
