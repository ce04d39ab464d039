#include "calls/reg/vector_unit.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <utility>

#include "ascsim/regbase/function.h"
#include "model/buffer_names.h"
#include "model/computation.h"

namespace ascsim::reg {
namespace {

// The whole Unified Buffer is 1024 registers, so only a loop that has run away comes near this.
constexpr size_t kLongestTrace = 1 << 24;

// A library call is timed as if only its stores waited for the loop's mask. That changes only
// on evidence from a card.
void UnmaskArithmetic(std::vector<RegisterOp>& trace) {
  uint32_t mask = 0;
  for (RegisterOp& op : trace) {
    if (op.operation == VectorClass::kMask) mask = op.results[0];
    if (op.operation != VectorClass::kStore) std::ranges::replace(op.sources, mask, 0U);
  }
}

}  // namespace

FunctionScope::FunctionScope(const char* name, SourceLine where) : call_{name, where} {
  Core& core = Core::Current();
  is_outermost_ = !std::exchange(core.registers().in_vector_function, true);
  if (is_outermost_) VectorUnit::Enter(core, call_);
}

FunctionScope::~FunctionScope() noexcept(false) {
  if (!is_outermost_) return;
  Core& core = Core::Current();
  core.registers().in_vector_function = false;
  if (std::uncaught_exceptions() == 0) VectorUnit::Leave(core, call_);
}

void CountTrip(uint32_t unroll) { VectorUnit::CountTrip(unroll); }

// No block gives way to another inside a vector function, so a thread's blocks can share one.
VectorUnit& VectorUnit::OfThisThread() {
  thread_local VectorUnit unit;
  return unit;
}

VectorUnit& VectorUnit::For(const Call& call) {
  Core& core = Core::Current();
  if (!core.registers().in_vector_function) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("Reg::{} is called outside a vector function", call.name),
         "move it into a __simd_vf__ function, and enter that with asc_vf_call");
  }
  core.Reach(call.where);
  return OfThisThread();
}

void VectorUnit::Enter(Core& core, const Call& call) {
  core.Reach(call.where);
  VectorUnit& unit = OfThisThread();
  unit.core_ = &core;
  unit.computes_values_ = core.computes_values();
  unit.is_timed_ = core.is_timed();
  unit.load_bit_ = 1;
  unit.value_ = unit.site_ = unit.last_squeezed_bytes_ = 0;
  unit.unroll_ = 1;
  unit.trace_.clear();
  unit.tails_.clear();
  unit.memory_.Start(core.chip().unified_bytes, unit.instruction_);
}

void VectorUnit::Leave(Core& core, const Call& call) {
  VectorUnit& unit = OfThisThread();
  for (const Tail& tail : unit.tails_) unit.ReportLostTail(tail);
  Instruction function;
  function.kind = InstructionKind::kVectorFunction;
  function.pipe = Pipe::kVector;
  function.name = call.name;
  function.where = call.where;
  function.accesses = unit.memory_.accesses();
  function.function = {unit.trace_, unit.unroll_, unit.memory_.unordered()};
  if (const std::optional<LibraryCallState>& library = core.library_call()) {
    // Its last load takes a whole register, but uses no more than its count.
    function.accesses = library->operands;
    function.function.unordered = {};
    function.vector.form = VectorForm::kLibraryFirst;
    UnmaskArithmetic(unit.trace_);
  }
  core.Issue(function);
}

void VectorUnit::CountTrip(uint32_t unroll) {
  VectorUnit& unit = OfThisThread();
  unit.site_ = 0;
  unit.unroll_ = std::max(unit.unroll_, unroll);
}

void VectorUnit::Record(VectorClass operation, LaneType type,
                        std::initializer_list<Lineage*> results,
                        std::initializer_list<const Lineage*> sources) {
  ++instruction_;
  RegisterOp op{operation, type.bytes, {}, {}, site_++, type.is_float};
  op.is_pair = type.is_pair;
  needed_loads_ = 0;
  uint32_t* next = op.sources;
  for (const Lineage* source : sources) {
    if (source == nullptr) continue;
    *next++ = source->value;
    needed_loads_ |= source->loads;
  }
  next = op.results;
  for (Lineage* result : results) {
    if (result != nullptr) *result = {*next++ = ++value_, needed_loads_};
  }
  if (!is_timed_) return;
  if (trace_.size() == kLongestTrace) {
    Fail(FindingId::kNotModelled, core_->last_line(),
         fmt::format("a vector function of over {} instructions cannot be timed", kLongestTrace),
         "check the bounds of its loops");
  }
  trace_.push_back(op);
}

uint32_t VectorUnit::Offset(const Call& call, const void* pointer, uint32_t alignment) const {
  const uint64_t offset = core_->UnifiedOffset(pointer);
  RequireInside(call, offset, 0);
  if (offset % alignment != 0) {
    std::vector<std::string> notes;
    if (const LocalBuffer* buffer = core_->BufferAt(offset)) {
      notes.push_back(fmt::format("that is byte {} of {}, allocated at line {}",
                                  offset - buffer->address, TitleOf(*buffer), buffer->where.line));
    }
    Fail(FindingId::kMisaligned, call.where,
         fmt::format("{} uses Unified Buffer offset {:#x}, which is not a multiple of {} bytes",
                     call.name, offset, alignment),
         "step by whole registers, or use Load and Store, which take any element's address",
         std::move(notes));
  }
  return static_cast<uint32_t>(offset);
}

void VectorUnit::RequireInside(const Call& call, uint64_t offset, uint32_t bytes) const {
  const uint32_t size = core_->chip().unified_bytes;
  if (offset <= size && offset + bytes <= size) return;
  const Call blamed = core_->AuthorsCall(call);
  Fail(
      FindingId::kOutOfBounds, blamed.where,
      fmt::format("{} uses an address outside the {} bytes of the Unified Buffer", blamed.name,
                  size),
      "take the pointer from a LocalTensor's GetPhyAddr(), and check the loop's bound and indices; "
      "registers cannot reach global memory");
}

const std::byte* VectorUnit::Read(const Call& call, Lineage& lineage, uint64_t offset,
                                  uint32_t bytes, uint8_t element_bytes) {
  RequireInside(call, offset, bytes);
  if (std::exchange(last_load_, instruction_) != instruction_) load_bit_ = std::rotl(load_bit_, 1);
  lineage.loads |= load_bit_;
  memory_.Load({call, &lineage, instruction_, load_bit_}, offset, bytes, element_bytes);
  return core_->unified() + offset;
}

std::byte* VectorUnit::Write(const Call& call, const Lineage& lineage, uint64_t offset,
                             uint32_t bytes, uint8_t element_bytes) {
  RequireInside(call, offset, bytes);
  if (bytes > 0)
    memory_.Store({call, &lineage, instruction_, needed_loads_}, offset, bytes, element_bytes);
  if (ValueObserver* values = core_->value_observer()) values->OnOverwrite(offset, bytes);
  return core_->unified() + offset;
}

void VectorUnit::BufferTail(const Call& call, const void* buffer, uint32_t offset, uint32_t bytes) {
  for (const Tail& tail : tails_) {
    if (tail.buffer == buffer && tail.end != offset) ReportLostTail(tail);
  }
  EmptyTail(buffer);
  if ((offset + bytes) % kBlockBytes != 0) tails_.push_back({buffer, offset + bytes, call});
}

void VectorUnit::EmptyTail(const void* buffer) {
  std::erase_if(tails_, [&](const Tail& tail) { return tail.buffer == buffer; });
}

void VectorUnit::ReportUnwritten(const Call& call, const char* what) const {
  core_->Report(FindingId::kUninitialized, Severity::kWarning, call.where,
                fmt::format("{} reads a {} that nothing has written", call.name, what),
                "load or fill the register first; it keeps nothing from an earlier function");
}

void VectorUnit::ReportLostTail(const Tail& tail) const {
  core_->Report(FindingId::kUnwrittenOutput, Severity::kError, tail.call.where,
                fmt::format("{} leaves its last {} bytes in the UnalignReg, and they never reach "
                            "the Unified Buffer",
                            tail.call.name, tail.end % kBlockBytes),
                "call StoreUnAlignPost after the last store of each contiguous stretch");
}

}  // namespace ascsim::reg
