// Tells the timing model what scalar code a kernel runs. The counts come from a copy of the kernel,
// in which the API's calls are opaque and which a fixed list of passes has cleaned up. So they
// depend neither on -O nor on the host, and a debug build keeps its variables.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <array>
#include <utility>

#include "ascsim/code_block.h"
#include "frontend/device_inlining.h"
#include "frontend/passes.h"

namespace ascsim::frontend {
namespace {

using namespace llvm;

// Clang at -O3 unrolls a loop of known length whole if that takes no more instructions.
constexpr unsigned kUnrolledSize = 300;
constexpr unsigned kWordBytes = 8;

struct Weight {
  void Add(ScalarOp op, float count) { instructions[static_cast<size_t>(op)] += count; }
  void Add(const Weight& other) {
    for (size_t op = 0; op < kScalarOpCount; ++op) instructions[op] += other.instructions[op];
    copies = std::max(copies, other.copies);
    has_calls |= other.has_calls;
    if (place == nullptr) place = other.place;
  }
  bool IsNothing() const { return !has_calls && instructions == decltype(instructions){}; }

  std::array<float, kScalarOpCount> instructions{};
  uint32_t copies = 1;
  bool has_calls = false;
  const DILocation* place = nullptr;
};

std::vector<CallBase*> CallsIn(Function& function) {
  std::vector<CallBase*> calls;
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
  }
  return calls;
}

// A device function as the scalar unit would run it. It is never run itself.
class ScalarCopy {
 public:
  ScalarCopy(Function& original, FunctionAnalysisManager& analyses, FunctionPassManager& clean_up)
      : module_(*original.getParent()), analyses_(analyses) {
    ValueToValueMapTy map;
    copy_ = CloneFunction(&original, map);
    copy_->removeFnAttr(Attribute::OptimizeNone);
    for (BasicBlock& block : original) blocks_[&block] = static_cast<Value*>(map[&block]);
    unknown_ = new GlobalVariable(module_, ArrayType::get(Type::getInt8Ty(module_.getContext()), 0),
                                  /*isConstant=*/true, GlobalValue::ExternalLinkage, nullptr);
    DropExceptions();
    FillObjectsWithUnknowns();
    for (CallBase* call : CallsIn(*copy_)) {
      if (!isa<IntrinsicInst>(call)) MakeOpaque(*call);
    }
    clean_up.run(*copy_, analyses_);
    DropUnreadObjects();
    FindUnrolling();
  }

  ~ScalarCopy() {
    analyses_.clear(*copy_, copy_->getName());
    copy_->eraseFromParent();
    unknown_->removeDeadConstantUsers();
    unknown_->eraseFromParent();
    for (const auto& [type, stub] : stubs_) stub->eraseFromParent();
  }
  ScalarCopy(const ScalarCopy&) = delete;
  ScalarCopy& operator=(const ScalarCopy&) = delete;

  // Up to the last one that is read.
  uint32_t ArgumentBytes() const {
    uint64_t offset = 0;
    uint64_t end = 0;
    for (const Argument& argument : copy_->args()) {
      Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
      const uint64_t bytes = module_.getDataLayout().getTypeAllocSize(type);
      if (!argument.use_empty())
        end = offset + (argument.hasByValAttr() ? EndOfReads(argument, bytes) : bytes);
      offset += bytes;
    }
    return end;
  }

  Weight WeightOf(const BasicBlock& original) const {
    Weight weight;
    const auto* block = cast_or_null<BasicBlock>(blocks_.lookup(&original));
    if (block == nullptr || in_vector_loops_.contains(block)) return weight;
    weight.copies = std::max(1U, copies_.lookup(block));
    for (const Instruction& instruction : *block) {
      const auto shared = loop_control_.find(&instruction);
      const auto before = weight.instructions;
      Weigh(instruction, shared != loop_control_.end() ? shared->second : 1, weight);
      const DILocation* place = instruction.getDebugLoc();
      if (weight.place == nullptr && weight.instructions != before && place != nullptr &&
          place->getLine() != 0) {
        weight.place = place;
      }
    }
    return weight;
  }

 private:
  // Of a struct of `bytes` at `address`.
  uint64_t EndOfReads(const Value& address, uint64_t bytes) const {
    const DataLayout& layout = module_.getDataLayout();
    uint64_t end = 0;
    for (const User* user : address.users()) {
      APInt offset(64, 0);
      const auto* field = dyn_cast<GEPOperator>(user);
      const auto* move = dyn_cast<MemTransferInst>(user);
      if (isa<LoadInst>(user)) {
        end = std::max<uint64_t>(end, layout.getTypeStoreSize(user->getType()));
      } else if (field != nullptr && field->accumulateConstantOffset(layout, offset)) {
        end = std::max(end, offset.getZExtValue() + EndOfReads(*field, bytes));
      } else if (move != nullptr && isa<ConstantInt>(move->getLength())) {
        end = std::max(end, cast<ConstantInt>(move->getLength())->getZExtValue());
      } else {
        return bytes;
      }
    }
    return std::min(end, bytes);
  }

  // Copies of the API's objects, which nothing reads now that its calls are opaque.
  void DropUnreadObjects() {
    for (bool has_dropped = true; std::exchange(has_dropped, false);) {
      for (CallBase* call : CallsIn(*copy_)) {
        const auto* fill = dyn_cast<MemIntrinsic>(call);
        const Value* object = fill != nullptr ? getUnderlyingObject(fill->getDest()) : nullptr;
        if (!isa_and_nonnull<AllocaInst>(object) || IsRead(*object)) continue;
        call->eraseFromParent();
        has_dropped = true;
      }
    }
  }

  static bool IsRead(const Value& address) {
    return any_of(address.uses(), [](const Use& use) {
      const User* user = use.getUser();
      if (isa<GetElementPtrInst>(user)) return IsRead(*user);
      return !(isa<MemIntrinsic>(user) && use.getOperandNo() == 0) &&
             !(isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
    });
  }

  // A card has none.
  void DropExceptions() {
    for (CallBase* call : CallsIn(*copy_)) {
      if (auto* invoke = dyn_cast<InvokeInst>(call))
        changeToCall(invoke);
      else if (call->isLifetimeStartOrEnd())
        call->eraseFromParent();
    }
    removeUnreachableBlocks(*copy_);
  }

  // What the API would have written must not look undefined once its calls no longer see it.
  void FillObjectsWithUnknowns() {
    std::vector<AllocaInst*> objects;
    for (Instruction& instruction : copy_->getEntryBlock()) {
      auto* object = dyn_cast<AllocaInst>(&instruction);
      if (object != nullptr && object->isStaticAlloca() && !isAllocaPromotable(object)) {
        objects.push_back(object);
      }
    }
    uint64_t offset = 0;
    for (AllocaInst* object : objects) {
      const uint64_t bytes = module_.getDataLayout().getTypeAllocSize(object->getAllocatedType());
      IRBuilder<> builder(object->getNextNode());
      builder.CreateMemCpy(object, MaybeAlign(),
                           builder.CreateConstGEP1_64(builder.getInt8Ty(), unknown_, offset),
                           MaybeAlign(), bytes);
      offset += bytes;
    }
  }

  // The call keeps its scalar operands alive, and no longer pins objects to the stack.
  void MakeOpaque(CallBase& call) {
    IRBuilder<> builder(&call);
    Value* result = nullptr;
    switch (RoleOf(call)) {
      case CallRole::kWidensFloat16:
        result = builder.CreateFPExt(builder.CreateLoad(builder.getHalfTy(), call.getArgOperand(0)),
                                     call.getType());
        break;
      case CallRole::kNarrowsToFloat16:
        result = builder.CreateBitCast(
            builder.CreateFPTrunc(call.getArgOperand(0), builder.getHalfTy()), call.getType());
        break;
      case CallRole::kClosesVectorLoop:
        vector_loop_ends_.emplace_back(call.getParent());
        break;
      case CallRole::kInformsChecker:
        result = call.getArgOperand(0);
        break;
      case CallRole::kNamesSourceLine:
        result = Constant::getNullValue(call.getType());
        break;
      case CallRole::kOrdinary:
        result = builder.CreateCall(StubReturning(call.getType()), ScalarOperands(call, builder));
        break;
    }
    if (!call.use_empty()) call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

  static std::vector<Value*> ScalarOperands(const CallBase& call, IRBuilder<>& builder) {
    std::vector<Value*> operands;
    for (unsigned index = 0; index < call.arg_size(); ++index) {
      if (call.isByValArgument(index) || call.paramHasAttr(index, Attribute::StructRet)) continue;
      Value* operand = call.getArgOperand(index);
      const uint64_t referenced = call.getParamDereferenceableBytes(index);
      if (referenced == 0) {
        operands.push_back(operand);
      } else if (index > 0 && referenced <= sizeof(float)) {  // A scalar by reference.
        operands.push_back(builder.CreateLoad(builder.getIntNTy(8 * referenced), operand));
      }
    }
    return operands;
  }

  Function* StubReturning(Type* type) {
    Function*& stub = stubs_[type];
    if (stub == nullptr) {
      stub = Function::Create(FunctionType::get(type, /*isVarArg=*/true),
                              GlobalValue::ExternalLinkage, "ascsim.api", module_);
      stub->setOnlyAccessesInaccessibleMemory();
      stub->setDoesNotThrow();
      stub->setWillReturn();
    }
    return stub;
  }

  void FindUnrolling() {
    loops_ = &analyses_.getResult<LoopAnalysis>(*copy_);
    for (Value* end : vector_loop_ends_) {
      const Loop* loop = end != nullptr ? loops_->getLoopFor(cast<BasicBlock>(end)) : nullptr;
      if (loop != nullptr) in_vector_loops_.insert(loop->block_begin(), loop->block_end());
    }
    const auto outermost_first = loops_->getLoopsInPreorder();
    for (const Loop* loop : reverse(outermost_first)) Unroll(*loop);
  }

  void Unroll(const Loop& loop) {
    BasicBlock* test =
        loop.isLoopExiting(loop.getHeader()) ? loop.getHeader() : loop.getLoopLatch();
    if (test == nullptr || !loop.isLoopExiting(test)) return;
    const unsigned tests =
        analyses_.getResult<ScalarEvolutionAnalysis>(*copy_).getSmallConstantTripCount(&loop, test);
    const unsigned iterations = test == loop.getLoopLatch() || tests == 0 ? tests : tests - 1;
    const auto asked = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count");
    const bool is_whole =
        iterations > 0 && (asked ? static_cast<unsigned>(*asked) >= iterations
                                 : getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
                                       getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full") ||
                                       iterations * SizeOf(loop) <= kUnrolledSize);
    const unsigned factor = is_whole ? iterations : asked ? std::max(1, *asked) : 1;
    for (const BasicBlock* block : loop.blocks()) {
      copies_[block] = std::min(std::max(1.0, 1.0 * copies_.lookup(block)) * factor, 1e6);
    }
    // The test, its branch and the counter's step.
    const float share = is_whole ? 0 : 1.0F / factor;
    loop_control_[test->getTerminator()] = share;
    const auto* comparison = dyn_cast<ICmpInst>(test->getTerminator()->getOperand(0));
    if (comparison == nullptr) return;
    loop_control_[comparison] = share;
    for (const PHINode& counter : loop.getHeader()->phis()) {
      if (!is_contained(comparison->operands(), &counter)) continue;
      for (const Value* step : counter.incoming_values()) {
        if (isa<Instruction>(step) && loop.contains(cast<Instruction>(step))) {
          loop_control_[step] = share;
        }
      }
    }
  }

  double SizeOf(const Loop& loop) const {
    double size = 0;
    for (const BasicBlock* block : loop.blocks()) {
      Weight weight;
      for (const Instruction& instruction : *block) Weigh(instruction, 1, weight);
      for (const float count : weight.instructions) {
        size += count * std::max(1U, copies_.lookup(block));
      }
    }
    return size;
  }

  static bool IsVariable(const Value* value) {
    // Clang leaves a scope through a switch on a constant, which any optimiser threads.
    const auto* choice = dyn_cast<PHINode>(value);
    return choice != nullptr ? !all_of(choice->incoming_values(),
                                       [](const Value* each) { return isa<Constant>(each); })
                             : !isa<Constant>(value);
  }

  void WeighCall(const CallBase& call, float share, Weight& weight) const {
    if (const auto* fill = dyn_cast<MemIntrinsic>(&call)) {
      const auto* move = dyn_cast<MemTransferInst>(fill);
      if (move != nullptr && getUnderlyingObject(move->getSource()) == unknown_) return;
      const auto* length = dyn_cast<ConstantInt>(fill->getLength());
      const float words = length != nullptr ? divideCeil(length->getZExtValue(), kWordBytes) : 1;
      weight.Add(ScalarOp::kStore, share * words);
      if (move != nullptr) weight.Add(ScalarOp::kInteger, share * words);  // Loads that overlap.
    } else if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&call)) {
      const Intrinsic::ID id = intrinsic->getIntrinsicID();
      if (call.getType()->isVoidTy() || id == Intrinsic::expect) return;
      weight.Add(id == Intrinsic::sqrt                 ? ScalarOp::kDivision
                 : call.getType()->isFloatingPointTy() ? ScalarOp::kFloating
                                                       : ScalarOp::kInteger,
                 share);
    } else {
      weight.has_calls = true;
      // One that issues no instruction, such as a tensor's operator[], still takes in its operand.
      if (any_of(call.args(), [](const Value* each) { return !isa<Constant>(each); })) {
        weight.Add(ScalarOp::kInteger, share);
      }
    }
  }

  void Weigh(const Instruction& instruction, float share, Weight& weight) const {
    const auto count = [&](ScalarOp op, float number = 1) { weight.Add(op, share * number); };
    const bool is_floating = instruction.getNumOperands() > 0 &&
                             instruction.getOperand(0)->getType()->isFloatingPointTy();
    if (const auto* call = dyn_cast<CallBase>(&instruction)) {
      WeighCall(*call, share, weight);
    } else if (instruction.isTerminator()) {
      if (instruction.getNumSuccessors() > 1 && IsVariable(instruction.getOperand(0))) {
        count(ScalarOp::kBranch);
      }
    } else if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      // Fields of the arguments or the tiling are read together, so their latencies overlap.
      const bool is_early =
          loops_->getLoopFor(load->getParent()) == nullptr ||
          isa<Argument, GlobalVariable>(load->getPointerOperand()->stripInBoundsConstantOffsets());
      count(is_early ? ScalarOp::kInteger : ScalarOp::kLoad);
    } else if (isa<StoreInst>(instruction)) {
      count(ScalarOp::kStore);
    } else if (instruction.isIntDivRem()) {
      const auto* divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
      if (divisor == nullptr) return count(ScalarOp::kDivision);
      count(ScalarOp::kInteger, divisor->getValue().isPowerOf2() ? 1 : 4);  // By a reciprocal.
    } else if (instruction.getOpcode() == Instruction::FDiv) {
      count(ScalarOp::kDivision);
    } else if (instruction.isCast()) {
      // `half` is made from a double, which a card does not do.
      if (!isa<BitCastInst>(instruction) && !instruction.getType()->isDoubleTy() &&
          (is_floating || instruction.getType()->isFloatingPointTy())) {
        count(ScalarOp::kFloating);
      }
    } else if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
      if (!address->hasAllConstantIndices()) count(ScalarOp::kInteger);
    } else if (isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst>(instruction)) {
      count(is_floating ? ScalarOp::kFloating : ScalarOp::kInteger);
    }
  }

  Module& module_;
  FunctionAnalysisManager& analyses_;
  Function* copy_ = nullptr;
  const LoopInfo* loops_ = nullptr;
  GlobalVariable* unknown_ = nullptr;
  DenseMap<const BasicBlock*, WeakVH> blocks_;  // From the original's. Null once found dead.
  DenseMap<Type*, Function*> stubs_;
  std::vector<WeakVH> vector_loop_ends_;
  DenseSet<const BasicBlock*> in_vector_loops_;  // The vector unit runs these.
  DenseMap<const BasicBlock*, unsigned> copies_;
  DenseMap<const Value*, float> loop_control_;  // The share of each that unrolling leaves.
};

// The block that always follows, if nothing else leads to it.
BasicBlock* Sequel(BasicBlock& block) {
  const auto* invoke = dyn_cast<InvokeInst>(block.getTerminator());
  BasicBlock* next = invoke != nullptr ? invoke->getNormalDest() : block.getSingleSuccessor();
  return next != nullptr && next != &block && next->getSinglePredecessor() == &block ? next
                                                                                     : nullptr;
}

class Marker {
 public:
  explicit Marker(Module& module) : module_(module) {}

  void Mark(BasicBlock& block, const Weight& weight, uint32_t argument_bytes) {
    auto start = block.getFirstInsertionPt();
    while (isa<AllocaInst>(*start)) ++start;
    IRBuilder<> builder(&block, start);
    builder.SetCurrentDebugLocation({});
    Constant* fields = ConstantStruct::getAnon(
        {FileOf(weight.place, builder),
         builder.getInt32(weight.place != nullptr ? weight.place->getLine() : 0),
         builder.getInt32(argument_bytes), builder.getInt32(weight.copies),
         ConstantDataArray::get(module_.getContext(), weight.instructions),
         TextOf(CallersOf(weight.place), builder)});
    auto* record = new GlobalVariable(module_, fields->getType(), /*isConstant=*/true,
                                      GlobalValue::PrivateLinkage, fields, "ascsim.code");
    const FunctionCallee run =
        module_.getOrInsertFunction("AscsimRunCode", builder.getVoidTy(), record->getType());
    CallInst* call = builder.CreateCall(run, record);
    call->setDoesNotThrow();
    call->setOnlyAccessesInaccessibleMemOrArgMem();
  }

 private:
  // As __builtin_FILE spells it.
  Constant* FileOf(const DILocation* place, IRBuilder<>& builder) {
    std::string path;
    if (place != nullptr) {
      const StringRef here = place->getScope()->getSubprogram()->getUnit()->getDirectory();
      const StringRef directory = place->getDirectory();
      if (!directory.empty() && directory != here) path = directory.str() + "/";
      path += place->getFilename();
    }
    return TextOf(path, builder);
  }

  // The author's functions have been inlined, so each copy of a block has its own.
  static std::string CallersOf(const DILocation* place) {
    std::string text;
    while (place != nullptr && (place = place->getInlinedAt()) != nullptr) {
      text += (text.empty() ? "" : ", from ") + sys::path::filename(place->getFilename()).str() +
              ":" + std::to_string(place->getLine());
    }
    return text;
  }

  Constant* TextOf(const std::string& text, IRBuilder<>& builder) {
    Constant*& constant = texts_[text];
    if (constant == nullptr)
      constant = builder.CreateGlobalString(text, "ascsim.text", 0, &module_);
    return constant;
  }

  Module& module_;
  StringMap<Constant*> texts_;
};

class CountPass : public PassInfoMixin<CountPass> {
 public:
  explicit CountPass(PassBuilder& builder) {
    cantFail(builder.parsePassPipeline(
        clean_up_, "sroa,early-cse,sroa,sccp,instsimplify,loop-mssa(licm),early-cse,adce"));
  }

  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name.

  // NOLINTNEXTLINE(readability-identifier-naming): likewise.
  PreservedAnalyses run(Module& module, ModuleAnalysisManager& all) {
    FunctionAnalysisManager& analyses =
        all.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    Marker marker(module);
    for (const auto& [function, is_kernel] : InlineDeviceFunctions(module)) {
      const ScalarCopy copy(*function, analyses, clean_up_);
      for (BasicBlock& first : *function) {
        BasicBlock* before = first.getSinglePredecessor();
        if (before != nullptr && Sequel(*before) == &first) continue;
        Weight weight;
        for (BasicBlock* block = &first; block != nullptr; block = Sequel(*block)) {
          weight.Add(copy.WeightOf(*block));
        }
        const uint32_t argument_bytes =
            is_kernel && first.isEntryBlock() ? copy.ArgumentBytes() : 0;
        if (!weight.IsNothing() || argument_bytes > 0) marker.Mark(first, weight, argument_bytes);
      }
    }
    return PreservedAnalyses::none();
  }

 private:
  FunctionPassManager clean_up_;
};

}  // namespace

void RegisterInstructionCounts(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback([&builder](ModulePassManager& passes, auto /*level*/) {
    passes.addPass(CountPass(builder));
  });
}

}  // namespace ascsim::frontend
