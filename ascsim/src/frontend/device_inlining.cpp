#include "frontend/device_inlining.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>
#include <string_view>

#include "frontend/keywords.h"

namespace ascsim::frontend {
namespace {

// Of one function, before any optimisation. LLVM's passes take time with the square of its size,
// and an operator with many tiling keys can flatten to millions.
constexpr size_t kMostInstructions = 25000;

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

  // The function's size once it is flattened. To keep that within the limit its largest callees
  // stay calls, and so does a function that recurs.
  size_t Measure(llvm::Function& function) {
    if (const auto [known, is_new] = sizes_.try_emplace(&function, 0); !is_new) {
      if (known->second == 0) left_as_calls_.insert(&function);
      return known->second;
    }
    llvm::MapVector<llvm::Function*, size_t> added;
    for (llvm::CallBase* call : InlinedCallsIn(function)) {
      added[call->getCalledFunction()] += Measure(*call->getCalledFunction());
    }
    auto smallest_first = added.takeVector();
    std::ranges::stable_sort(smallest_first, {}, &std::pair<llvm::Function*, size_t>::second);
    size_t size = function.getInstructionCount();
    for (const auto& [callee, more] : smallest_first) {
      if (!IsInlined(*callee)) continue;
      if (size + more > kMostInstructions)
        left_as_calls_.insert(callee);
      else
        size += more;
    }
    return sizes_[&function] = size;
  }

  llvm::ArrayRef<llvm::Function*> left_as_calls() const { return left_as_calls_.getArrayRef(); }

  void Flatten(llvm::Function& root) const {
    const std::vector<llvm::CallBase*> outermost = InlinedCallsIn(root);
    std::vector<llvm::WeakVH> calls(outermost.begin(), outermost.end());
    for (size_t next = 0; next < calls.size(); ++next) {
      auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(calls[next]);
      llvm::InlineFunctionInfo inlined;
      if (call == nullptr || !llvm::InlineFunction(*call, inlined).isSuccess()) continue;
      for (llvm::CallBase* inner : inlined.InlinedCallSites) {
        if (IsInlined(*inner)) calls.emplace_back(inner);
      }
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
  bool IsInlined(llvm::Function& callee) const {
    if (callee.isDeclaration() || IsVectorCode(callee) || IsKeptApart(callee) ||
        left_as_calls_.contains(&callee)) {
      return false;
    }
    return !IsInApiNamespace(callee) || Has(callee, Keyword::kAicore) || IsFloat16Operator(callee);
  }

  bool IsInlined(const llvm::CallBase& call) const {
    return call.getCalledFunction() != nullptr && IsInlined(*call.getCalledFunction());
  }

  std::vector<llvm::CallBase*> InlinedCallsIn(llvm::Function& function) const {
    std::vector<llvm::CallBase*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && IsInlined(*call)) calls.push_back(call);
    }
    return calls;
  }

  llvm::DenseMap<const llvm::Value*, std::vector<llvm::StringRef>> annotations_;
  llvm::DenseMap<const llvm::Function*, size_t> sizes_;  // Zero while it is being measured.
  llvm::SetVector<llvm::Function*> left_as_calls_;
};

}  // namespace

std::vector<DeviceFunction> InlineDeviceFunctions(llvm::Module& module) {
  Inliner inliner(module);
  llvm::SetVector<llvm::Function*> called;
  for (llvm::Function& function : module) {
    if (!inliner.RunsOnItsOwn(function)) continue;
    called.insert(&function);
    inliner.Measure(function);
  }
  called.set_union(inliner.left_as_calls());
  std::vector<DeviceFunction> roots;
  for (llvm::Function* function : called) {
    inliner.Flatten(*function);
    roots.push_back({function, inliner.Has(*function, Keyword::kGlobal)});
  }
  return roots;
}

CallRole RoleOf(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr ? RoleOf(*callee) : CallRole::kOrdinary;
}

}  // namespace ascsim::frontend
