// One core, for as long as it runs one block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/kernel_call.h"
#include "ascsim/membase/operands.h"
#include "ascsim/session.h"
#include "core/lines_reached.h"
#include "core/signals.h"
#include "model/fault.h"
#include "model/observer.h"
#include "numerics/arithmetic.h"

namespace ascsim {

constexpr uint64_t LowBits(uint64_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

inline Instruction InstructionOf(Call call, InstructionKind kind, Pipe pipe) {
  Instruction instruction;
  instruction.kind = kind;
  instruction.pipe = pipe;
  instruction.name = call.name;
  instruction.where = call.where;
  return instruction;
}

enum class Unit : uint8_t { kVector, kCube };

// Thrown by the first core when its kernel asks for other cores than the launch began with.
struct Relaunch {
  CoreMix mix;
};

class BlockMemory;
class BlockScheduler;
class CrashGuard;
class GlobalMemory;
class HeldPipes;
class Leftovers;
class Narrowings;
class PipeState;
class Poller;
class StateWatch;

// What the cores of one launch share.
struct LaunchContext {
  const Launch& launch;
  KernelBuild build;
  const SessionOptions& options;
  GlobalMemory& memory;
  FindingSink& findings;
  BlockScheduler& scheduler;
  std::vector<LaunchObserver*> observers;
  double time_limit_s;
  LinesReached lines{};
  Signals signals{};
  std::shared_ptr<BlockMemory> newest_block{};
  std::vector<std::shared_ptr<void>> kept{};
  Leftovers* leftovers = nullptr;  // Of earlier launches.
  uint64_t global_writes = 0;
  uint64_t idle_polls = 0;  // Since the last of those.
};

// Two loops around each copy, the inner one first. Strides are in bytes.
struct CopyLoops {
  uint32_t counts[2];
  uint64_t source_strides[2];
  uint64_t destination_strides[2];
};

// The special registers that outlive an instruction.
struct CoreRegisters {
  // While this bit of CTRL is clear, 16-bit floating results stay finite.
  static constexpr uint64_t kNoSaturation = 1ULL << 48;

  void SetLanes(uint64_t lanes) {
    mask[0] = LowBits(lanes);
    mask[1] = lanes > 64 ? LowBits(lanes - 64) : 0;
  }
  void ResetMask() {
    SetLanes(128);
    mask_counts = false;
  }

  uint64_t mask[2] = {~0ULL, ~0ULL};  // Lanes 0-63 and 64-127; in counter mode, mask[0] counts.
  bool mask_counts = false;
  uint64_t compare_mask[2] = {};
  uint64_t control = 1ULL << 60 | kNoSaturation;  // CTRL
  std::optional<uint64_t> pad_value;
  std::optional<CopyLoops> copy_loops[2];  // Out of the Unified Buffer, and into it.
  std::optional<Operation> atomic;         // What copies to global memory do instead of storing.
  Type atomic_type = Type::kFloat;
  float dequantize_scale = 1;
  uint64_t reduced_value = 0;
  uint64_t reduced_index = 0;
  uint64_t gathered = 0;    // How many elements the last GatherMask kept.
  uint16_t merged[4] = {};  // How much of each list MrgSort took.
  uint32_t mutexes_in_use = 0;
  int64_t clock_reads = 0;
  bool in_vector_function = false;
  int64_t squeezed_bytes = 0;  // AR
  bool starts_line = true;     // Of printf.
};

// A library call that is under way. Its basic calls count as its own, made at its caller's line.
struct LibraryCallState {
  Call call;
  std::span<const Access> operands;  // Exactly the elements that it works on.
  bool has_started = false;
  bool starts_pass = true;
};

class Core {
 public:
  Core(LaunchContext& context, uint32_t index, const CrashGuard& crash_guard);
  ~Core();
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  // The core that this thread is running. Throws std::logic_error outside a kernel.
  static Core& Current();
  static Core* CurrentOrNull();

  const Launch& launch() const { return context_.launch; }
  const Chip& chip() const { return *context_.launch.chip; }
  const Features& features() const { return chip().features; }
  uint32_t index() const { return index_; }
  std::string name() const { return launch().NameOf(index_); }
  bool is_cube() const { return is_cube_; }
  bool computes_values() const { return context_.options.compute_values; }
  bool is_timed() const { return context_.options.time; }
  ArithmeticMode arithmetic() const { return arithmetic_; }
  CoreRegisters& registers() { return registers_; }
  const CoreRegisters& registers() const { return registers_; }
  std::optional<LibraryCallState>& library_call() { return library_call_; }
  // The call that the kernel's author made: `call`, or the library call that it is part of.
  Call AuthorsCall(Call call) const { return library_call_ ? library_call_->call : call; }
  // The bookkeeping of TPipe and its queues. Null until a TPipe is made.
  std::shared_ptr<PipeState>& pipe() { return pipe_; }

  // Null unless values are followed.
  ValueObserver* value_observer() const { return value_observer_; }

  StateWatch& state() { return *state_; }
  Narrowings& narrowings() { return *narrowings_; }
  Poller& poller() { return *poller_; }
  HeldPipes& held_pipes() { return *held_pipes_; }

  GlobalMemory& global_memory() const { return context_.memory; }
  FindingSink& findings() const { return context_.findings; }
  BlockScheduler& scheduler() const { return context_.scheduler; }
  Signals& signals() const { return context_.signals; }
  void KeepForLaunch(std::shared_ptr<void> thing) { context_.kept.push_back(std::move(thing)); }

  bool Has(Pipe pipe) const;
  // All cores of a block run the same code, and each skips the calls that are for the other kind.
  // Fails the launch if there is no core of that kind.
  bool Runs(Call call, Unit unit) const;
  // Only in a launch with cube cores.
  BlockMemory& block_memory() const { return *block_memory_; }
  std::byte* Memory(Space space) const;

  // The Unified Buffer: chip().unified_bytes of them. A `__ubuf__` pointer points in here.
  std::byte* unified() const { return unified_; }
  // The part below the compiler's reserve.
  uint32_t usable_unified_bytes() const { return usable_unified_bytes_; }
  // The offset of a `__ubuf__` pointer; at least chip().unified_bytes if it points elsewhere.
  uint64_t UnifiedOffset(const void* pointer) const;

  // Shows the instruction to the observers. Throws KernelFault when the launch must end.
  void Issue(const Instruction& instruction);
  void IssueScalarWork(Call call, ScalarWork work);
  // Reports the warning, and has the checker find out whether it matters.
  void Raise(const Doubt& doubt);
  void Announce(LocalBuffer buffer);
  void Forget(Space space, uint32_t address);
  // The latest announced buffer that holds any of these offsets, or null.
  const LocalBuffer* BufferIn(uint64_t begin, uint64_t end, Space space = Space::kUnified) const;
  const LocalBuffer* BufferAt(uint64_t offset) const { return BufferIn(offset, offset + 1); }
  const LocalBuffer* BufferEndingAt(uint64_t end, Space space) const;

  // The device allocation that `address` lies in or beside, or null. Valid until the next call.
  const GlobalBuffer* GlobalBufferAt(const void* address, bool for_writing);

  // For an element handed out by reference, which the kernel may read or write. It is issued, as
  // whichever it turned out to be, before the next instruction.
  void NoteReference(const Access& access, const std::byte* element, SourceLine where);
  bool IsReference(const void* element) const;
  void IssueReferences() { IssueReferences(references_.size()); }

  // Fails the launch unless values are being computed: `call` hands one to the kernel's own code.
  void RequireValues(const char* call, SourceLine where) const;

  // Notes the kernel's progress, and fails the launch if it is past its time limit.
  void Reach(SourceLine where);
  [[noreturn]] void FailAsHung() const;

  // For what the kernel survives; Fail is for the rest.
  void Report(Finding finding);
  void Report(FindingId id, Severity severity, SourceLine where, std::string message,
              std::string fix = {}, std::vector<std::string> notes = {});

  // The last place that the kernel is known to have reached. Issue keeps it up to date.
  SourceLine last_line() const { return last_line_; }

  // The kernel function has returned.
  void Finish();

 private:
  struct ElementReference {
    Access access;
    const std::byte* element;
    uint64_t old_bits;
    SourceLine where;
  };
  struct KnownGlobal {
    GlobalBuffer buffer;
    bool written;
  };

  void Notify(const Instruction& instruction);
  void IssueReferences(size_t count);

  LaunchContext& context_;
  const CrashGuard& crash_guard_;
  uint32_t index_;
  bool is_cube_;
  std::shared_ptr<BlockMemory> block_memory_;
  std::byte* unified_;
  uint32_t usable_unified_bytes_;
  ArithmeticMode arithmetic_;
  CoreRegisters registers_;
  std::optional<LibraryCallState> library_call_;
  SourceLine last_line_;
  std::shared_ptr<PipeState> pipe_;
  std::unique_ptr<StateWatch> state_;
  std::unique_ptr<Narrowings> narrowings_;
  std::unique_ptr<Poller> poller_;
  std::unique_ptr<HeldPipes> held_pipes_;
  std::vector<LocalBuffer> buffers_;
  LocalBuffer last_announced_;
  std::vector<KnownGlobal> globals_;
  std::vector<ElementReference> references_;
  std::vector<std::unique_ptr<CoreObserver>> observers_;
  ValueObserver* value_observer_ = nullptr;
};

}  // namespace ascsim
