#include "core/core.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "core/block_memory.h"
#include "core/crash_guard.h"
#include "core/global_memory.h"
#include "core/guarded_memory.h"
#include "core/held_pipes.h"
#include "core/narrowings.h"
#include "core/poller.h"
#include "core/state_watch.h"
#include "model/debugger.h"

extern thread_local int64_t block_idx, block_num;

namespace ascsim {
namespace {

constexpr size_t kMostReferences = 64;

thread_local Core* current_core = nullptr;

// A thread runs one block at a time, so its blocks can take turns with one mapping.
std::byte* UnifiedBufferOfThisThread(uint32_t bytes) {
  thread_local std::unique_ptr<GuardedMemory> memory;
  if (!memory || memory->size() != bytes) memory = std::make_unique<GuardedMemory>(bytes, 1 << 20);
  return memory->data();
}

uint32_t UsableBytes(const Chip& chip, const KernelBuild& build) {
  const uint32_t stack = chip.vector_stack_bytes;
  const uint32_t api = chip.reserved_unified_bytes - stack;
  return chip.unified_bytes - (build.reserves_api_bytes ? api : 0) -
         (build.reserves_vf_stack ? stack : 0);
}

bool IsVectorWork(const Instruction& instruction) {
  return instruction.pipe == Pipe::kVector || (instruction.kind == InstructionKind::kScalarAccess &&
                                               instruction.accesses[0].space == Space::kUnified);
}

// A block's cores start in order, with none of another block between them.
std::shared_ptr<BlockMemory> MemoryOfBlock(LaunchContext& context, uint32_t core) {
  if (context.launch.IsCube(core)) {
    context.newest_block = std::make_shared<BlockMemory>(context.launch);
  }
  return context.newest_block;
}

}  // namespace

Core::Core(LaunchContext& context, uint32_t index, const CrashGuard& crash_guard)
    : context_(context),
      crash_guard_(crash_guard),
      index_(index),
      is_cube_(launch().IsCube(index)),
      block_memory_(MemoryOfBlock(context, index)),
      unified_(block_memory_ ? block_memory_->Unified(launch().CoreInBlock(index))
                             : UnifiedBufferOfThisThread(chip().unified_bytes)),
      usable_unified_bytes_(UsableBytes(chip(), context.build)),
      arithmetic_{.fuses_multiply_add = features().fuses_multiply_add,
                  .flushes_subnormals = features().flushes_subnormals,
                  .coarse_reciprocal = features().has_coarse_reciprocal,
                  .worst_case = context.options.numerics == Numerics::kWorstCase},
      last_line_(context.launch.where),
      state_(std::make_unique<StateWatch>(*this, context.leftovers)),
      narrowings_(std::make_unique<Narrowings>(*this)),
      poller_(std::make_unique<Poller>(*this, context)),
      held_pipes_(std::make_unique<HeldPipes>(*this)) {
  if (!block_memory_) std::memset(unified_, static_cast<int>(kPoison), chip().unified_bytes);
  for (LaunchObserver* observer : context.observers) {
    observers_.push_back(observer->ObserveCore(index));
    observers_.back()->OnCoreStart(computes_values() ? unified_ : nullptr);
    if (ValueObserver* values = observers_.back()->value_observer()) value_observer_ = values;
  }
  current_core = this;
  block_idx = launch().BlockOf(index);
  block_num = context.launch.blocks;
  for (const Space space : {Space::kUnified, Space::kL1, Space::kL0A, Space::kL0B, Space::kL0C}) {
    const bool exists = space == Space::kUnified || block_memory_ != nullptr;
    debugger::memories[static_cast<size_t>(space)] = exists ? Memory(space) : nullptr;
  }
}

Core::~Core() { current_core = nullptr; }

Core& Core::Current() {
  if (current_core == nullptr) throw std::logic_error("an Ascend C call was made outside a kernel");
  return *current_core;
}

Core* Core::CurrentOrNull() { return current_core; }

bool Core::Has(Pipe pipe) const {
  if (pipe == Pipe::kVector) return !is_cube_;
  return is_cube_ || (pipe != Pipe::kMte1 && pipe != Pipe::kCube && pipe != Pipe::kFix);
}

bool Core::Runs(Call call, Unit unit) const {
  if ((unit == Unit::kCube) == is_cube_) return true;
  if (launch().mix.size() > 1) return false;
  if (is_cube_) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} needs a vector core, and this kernel starts none", call.name),
         "mark the kernel __mix__(1, 2)");
  }
  Fail(FindingId::kNotModelled, call.where,
       fmt::format("{} needs a cube core, and the model starts one only when asked", call.name),
       "mark the kernel __cube__ or __mix__(1, 2), or give it a KERNEL_TASK_TYPE_DEFAULT");
}

std::byte* Core::Memory(Space space) const {
  return space == Space::kUnified ? unified_ : block_memory_->OfCube(space);
}

uint64_t Core::UnifiedOffset(const void* pointer) const {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  // On a card a pointer is the offset itself, and some kernels spell one out.
  if (address < chip().unified_bytes) return address;
  return address - reinterpret_cast<uintptr_t>(unified_);
}

void Core::Issue(const Instruction& instruction) {
  if (!references_.empty()) IssueReferences();
  narrowings_->OnInstruction(instruction);
  state_->OnInstruction(instruction);
  if (held_pipes_->Takes(instruction)) return;
  poller_->YieldIfSpinning(instruction.accesses, instruction.where);
  Notify(instruction);
}

void Core::Raise(const Doubt& doubt) {
  IssueReferences();
  Report(doubt.warning);
  for (const auto& observer : observers_) observer->OnDoubt(doubt);
}

void Core::IssueScalarWork(Call call, ScalarWork work) {
  Instruction instruction = InstructionOf(call, InstructionKind::kScalarWork, Pipe::kScalar);
  instruction.scalar_work = work;
  Issue(instruction);
}

void Core::Notify(const Instruction& instruction) {
  Reach(instruction.where);
  if (is_cube_ && IsVectorWork(instruction) &&
      !Runs({instruction.name, instruction.where}, Unit::kVector)) {
    return;
  }
  context_.lines.Add(instruction.where);
  poller_->OnInstruction(instruction);
  if (poller_->polling() == Polling::kNone) {
    for (const auto& observer : observers_) observer->OnInstruction(instruction);
    return;
  }
  Instruction poll = instruction;
  poll.polling = poller_->polling();
  for (const auto& observer : observers_) observer->OnInstruction(poll);
}

void Core::Announce(LocalBuffer buffer) {
  if (buffer.where.line == last_announced_.where.line &&
      buffer.where.file == last_announced_.where.file)
    buffer.call_on_line = last_announced_.call_on_line + (buffer.part == 0 ? 1 : 0);
  last_announced_ = buffer;
  // Kernels remake static tensors in loops; neither this list nor an observer's may grow with that.
  const auto known = std::find_if(buffers_.begin(), buffers_.end(), [&](const LocalBuffer& other) {
    return other.space == buffer.space && other.address == buffer.address &&
           other.bytes == buffer.bytes && other.where.line == buffer.where.line;
  });
  if (known != buffers_.end()) {
    std::rotate(known, known + 1, buffers_.end());
    return;
  }
  buffers_.push_back(buffer);
  for (const auto& observer : observers_) observer->OnBuffer(buffer);
}

void Core::Forget(Space space, uint32_t address) {
  std::erase_if(buffers_, [&](const LocalBuffer& buffer) {
    return buffer.space == space && buffer.address == address;
  });
}

const LocalBuffer* Core::BufferIn(uint64_t begin, uint64_t end, Space space) const {
  const auto found = std::find_if(buffers_.rbegin(), buffers_.rend(), [&](const LocalBuffer& b) {
    return b.space == space && b.address < end && begin < b.address + b.bytes;
  });
  return found == buffers_.rend() ? nullptr : &*found;
}

const LocalBuffer* Core::BufferEndingAt(uint64_t end, Space space) const {
  const auto found = std::find_if(buffers_.rbegin(), buffers_.rend(), [&](const LocalBuffer& b) {
    return b.space == space && b.address + b.bytes == end;
  });
  return found == buffers_.rend() ? nullptr : &*found;
}

const GlobalBuffer* Core::GlobalBufferAt(const void* address, bool for_writing) {
  auto known = std::find_if(globals_.begin(), globals_.end(), [&](const KnownGlobal& global) {
    return reinterpret_cast<uintptr_t>(address) - global.buffer.address <= global.buffer.bytes;
  });
  if (known == globals_.end()) {
    std::optional<GlobalBuffer> found = global_memory().Find(address);
    if (!found) return nullptr;
    const auto is_found = [&](const GlobalBuffer& other) {
      return other.address == found->address;
    };
    for (const GlobalBuffer& handed : launch().buffers) {
      if (is_found(handed)) found = handed;
    }
    for (LaunchObserver* observer : context_.observers) observer->OnGlobalBuffer(*found);
    std::erase_if(globals_, [&](const KnownGlobal& global) { return is_found(global.buffer); });
    known = globals_.insert(globals_.end(), {*found, false});
  }
  if (for_writing && !std::exchange(known->written, true)) {
    global_memory().MarkFilled(address);
    if (!computes_values()) global_memory().MarkValueless(address);
  }
  return &known->buffer;
}

void Core::NoteReference(const Access& access, const std::byte* element, SourceLine where) {
  if (access.space == Space::kGlobal && poller_->polling() != Polling::kNone) {
    IssueReferences();  // What another core writes meanwhile would look like this core's doing.
    poller_->YieldIfSpinning({&access, 1}, where);
  }
  // The newest references may belong to a statement that has not finished.
  if (references_.size() == kMostReferences) IssueReferences(kMostReferences / 2);
  ElementReference& reference =
      references_.emplace_back(ElementReference{access, element, 0, where});
  std::memcpy(&reference.old_bits, element, std::min(access.run_bytes, sizeof reference.old_bits));
}

bool Core::IsReference(const void* element) const {
  return std::any_of(
      references_.rbegin(), references_.rend(),
      [&](const ElementReference& reference) { return reference.element == element; });
}

void Core::IssueReferences(size_t count) {
  for (size_t i = 0; i < count; ++i) {
    ElementReference& reference = references_[i];
    const size_t bytes = std::min(reference.access.run_bytes, sizeof reference.old_bits);
    reference.access.is_write = std::memcmp(&reference.old_bits, reference.element, bytes) != 0;
    if (reference.access.space == Space::kGlobal) {
      GlobalBufferAt(reference.element, reference.access.is_write);
    } else if (!reference.access.is_write) {
      RequireValues("operator()", reference.where);
    }
    Instruction instruction = InstructionOf({"operator()", reference.where},
                                            InstructionKind::kScalarAccess, Pipe::kScalar);
    instruction.accesses = {&reference.access, 1};
    Notify(instruction);
  }
  references_.erase(references_.begin(), references_.begin() + static_cast<ptrdiff_t>(count));
}

void Core::RequireValues(const char* call, SourceLine where) const {
  if (computes_values()) return;
  Fail(FindingId::kNotModelled, where,
       fmt::format("{} reads tensor values, which this run does not compute, so the kernel's "
                   "control flow and its time would be wrong",
                   call),
       "run without --no-values");
}

void Core::Reach(SourceLine where) {
  last_line_ = library_call_ ? library_call_->call.where : where;
  if (crash_guard_.IsOutOfTime() && std::uncaught_exceptions() == 0) FailAsHung();
}

void Core::FailAsHung() const {
  Fail(FindingId::kDeadlock, last_line_,
       fmt::format("kernel {} is still running after {:.3g} s of CPU time; this is the last line "
                   "that it is known to have reached",
                   launch().kernel, context_.time_limit_s),
       "check the loop's exit condition; if the kernel is just long, raise ASCSIM_TIME_LIMIT");
}

void Core::Report(Finding finding) { context_.findings.Report(std::move(finding)); }

void Core::Report(FindingId id, Severity severity, SourceLine where, std::string message,
                  std::string fix, std::vector<std::string> notes) {
  notes.push_back(fmt::format("in kernel {}, {}", launch().kernel, name()));
  Report(MakeFinding(id, severity, where, std::move(message), std::move(fix), std::move(notes)));
}

void Core::Finish() {
  IssueReferences();
  held_pipes_->Drain();
  state_->Finish();
  for (const auto& observer : observers_) observer->OnCoreEnd();
}

}  // namespace ascsim
