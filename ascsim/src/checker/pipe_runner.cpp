#include "checker/pipe_runner.h"

#include <fmt/format.h>

#include <utility>

#include "model/fault.h"

namespace ascsim {
namespace {

// A card's issue queues are far shorter; once one is full, the scalar unit stalls for good.
constexpr size_t kMostStalled = 4096;
constexpr size_t kMostRaised = 64;
constexpr int kFlagIds = 8;
constexpr int kHandWrittenFlagIds = 6;

Pipe PipeOf(const Instruction& instruction) {
  if (instruction.kind == InstructionKind::kSetFlag) return instruction.flag.from;
  if (instruction.kind == InstructionKind::kWaitFlag) return instruction.flag.to;
  return instruction.pipe == Pipe::kAll ? Pipe::kScalar : instruction.pipe;
}

std::string FlagName(Flag flag) {
  return fmt::format("flag {} {}", EventName(flag.from, flag.to), flag.id);
}

std::string AwaitedName(const Instruction& wait) {
  if (wait.kind == InstructionKind::kLock) return fmt::format("mutex {}", wait.flag.id);
  return FlagName(wait.flag);
}

}  // namespace

void PipeRunner::Dispatch(const Instruction& instruction) {
  if (instruction.kind == InstructionKind::kScalarWork) return DoScalarWork(instruction);
  Ticket ticket{clocks_.Known(Pipe::kScalar)};
  switch (instruction.kind) {
    case InstructionKind::kSignal:
      if (instruction.pipe == Pipe::kAll) DrainAll(instruction);
      break;
    case InstructionKind::kBarrier:
      if (instruction.pipe == Pipe::kAll) return DrainAll(instruction);
      break;
    case InstructionKind::kSetFlag:
    case InstructionKind::kWaitFlag:
      CountFlag(instruction);
      break;
    case InstructionKind::kLock:
    case InstructionKind::kUnlock:
      CountMutex(instruction, ticket);
      break;
    case InstructionKind::kVector:
    case InstructionKind::kVectorFunction:
    case InstructionKind::kCopy:
    case InstructionKind::kProduct:
    case InstructionKind::kScalarAccess:
    case InstructionKind::kScalarWork:
    case InstructionKind::kAwaitSignal:
      break;
  }
  if (stalled_count_ > 0) ticket.turn = ++turn_;
  if (!stalled_[Index(PipeOf(instruction))].empty() || !TryToRun(instruction, ticket)) {
    Stall(instruction, ticket);
  } else if (stalled_count_ > 0) {
    RunStalled();
  }
}

PipeRunner::FlagState& PipeRunner::StateOf(Flag flag) {
  return flags_[{flag.from, flag.to, flag.id, flag.from_queue}];
}

void PipeRunner::CountFlag(const Instruction& instruction) {
  const Flag flag = instruction.flag;
  FlagState& state = StateOf(flag);
  if (instruction.kind == InstructionKind::kWaitFlag) {
    --state.sets_ahead;
    return;
  }
  const Site previous = std::exchange(state.last_set, Site::Of(instruction));
  ++state.sets_ahead;
  if (flag.from_queue) return;

  const auto queue_flag = flags_.find({flag.from, flag.to, flag.id, true});
  if (state.sets_ahead > 1) {
    state.was_set_twice = true;
    ReportMisuse(Severity::kError, instruction.where,
                 fmt::format("SetFlag sets {} again, with no WaitFlag since {} set it; a flag is "
                             "one bit, so a card can hang",
                             FlagName(flag), Place(previous.where())),
                 "wait for the flag first, or give each buffer an id of its own");
  } else if (flag.id >= kFlagIds) {
    ReportMisuse(Severity::kError, instruction.where,
                 fmt::format("SetFlag uses id {}, but ids run from 0 to 7", flag.id),
                 "use EVENT_ID0 to EVENT_ID5");
  } else if (flag.id >= kHandWrittenFlagIds && !core_.has_pipe) {
    ReportMisuse(Severity::kWarning, instruction.where,
                 fmt::format("SetFlag uses id {}, which the toolchain keeps for itself", flag.id),
                 "use EVENT_ID0 to EVENT_ID5");
  } else if (queue_flag != flags_.end() && queue_flag->second.sets_ahead > 0 &&
             core_.reporter.launch().chip->features.queues_use_flag_ids) {
    const Site& holder = queue_flag->second.last_set;
    ReportMisuse(Severity::kWarning, instruction.where,
                 fmt::format("SetFlag uses {}, which {} at {} has set for its queue",
                             FlagName(flag), holder.name, Place(holder.where())),
                 "take the id from FetchEventID or AllocEventID");
  }
}

void PipeRunner::CountMutex(const Instruction& instruction, Ticket& ticket) {
  MutexState& mutex = mutexes_[instruction.flag.id];
  Site& open_lock = mutex.open_locks[Index(instruction.pipe)];
  const bool locks = instruction.kind == InstructionKind::kLock;
  if (locks == (open_lock.name != nullptr)) {
    Fail(FindingId::kFlagMisuse, instruction.where,
         fmt::format("pipe {} {} mutex {}, which it {}", PipeName(instruction.pipe),
                     locks ? "locks" : "unlocks", instruction.flag.id,
                     locks ? "already holds" : "does not hold"),
         "pair each Lock with one Unlock of the same pipe and id");
  }
  open_lock = locks ? Site::Of(instruction) : Site{};
  if (locks) ticket.locks_before = mutex.locks++;
}

bool PipeRunner::TryToRun(const Instruction& instruction, const Ticket& ticket) {
  const Pipe pipe = PipeOf(instruction);
  clocks_.Learn(pipe, ticket.dispatched_after);
  switch (instruction.kind) {
    case InstructionKind::kSetFlag: {
      std::vector<Clock>& raised = StateOf(instruction.flag).raised;
      if (raised.size() < kMostRaised) raised.push_back(clocks_.Publish(pipe));
      return true;
    }
    case InstructionKind::kWaitFlag: {
      std::vector<Clock>& raised = StateOf(instruction.flag).raised;
      if (raised.empty()) return false;
      clocks_.Learn(pipe, raised.front());
      raised.erase(raised.begin());
      races_.OnWait(instruction);
      return true;
    }
    case InstructionKind::kLock: {
      const MutexState& mutex = mutexes_[instruction.flag.id];
      if (mutex.unlocks < ticket.locks_before) return false;
      if (mutex.last_holder != pipe) clocks_.Learn(pipe, mutex.clock);
      return true;
    }
    case InstructionKind::kUnlock: {
      MutexState& mutex = mutexes_[instruction.flag.id];
      mutex.clock = clocks_.Publish(pipe);
      mutex.last_holder = pipe;
      ++mutex.unlocks;
      return true;
    }
    case InstructionKind::kSignal:
      Send(instruction, pipe);
      return true;
    case InstructionKind::kAwaitSignal:
      Receive(instruction.signal, pipe);
      return true;
    case InstructionKind::kBarrier:
      clocks_.Order(pipe, pipe);
      return true;
    case InstructionKind::kVector:
    case InstructionKind::kVectorFunction:
    case InstructionKind::kCopy:
    case InstructionKind::kProduct:
    case InstructionKind::kScalarAccess:
    case InstructionKind::kScalarWork:
      break;
  }
  traffic_.TakeFlags(instruction);
  races_.Start(instruction, ticket.turn);
  traffic_.Record(instruction);
  return true;
}

void PipeRunner::DoScalarWork(const Instruction& instruction) {
  const ScalarWork work = instruction.scalar_work;
  if (work == ScalarWork::kPipeSetUp) core_.has_pipe = true;
  if (work == ScalarWork::kCleanLine) traffic_.cache().CleanLine(instruction.line_address);
  if (work == ScalarWork::kCleanCache) traffic_.cache().CleanAll();
  if (work == ScalarWork::kDataBarrier) clocks_.Order(Pipe::kScalar, Pipe::kScalar);
}

void PipeRunner::Send(const Instruction& instruction, Pipe pipe) {
  CrossCoreBarrier& barrier = barriers_[instruction.signal.serial];
  const Clock clock = clocks_.WithScalarReads(clocks_.Publish(pipe));
  if (!instruction.signal.spans_blocks) return Join(barrier.clock, clock);
  traffic_.NoteExport(clock);
  barrier.clock.far = Exported({clock.ticks, Joined(barrier.clock.far, clock.far)}, core_.block());
  if (instruction.pipe == Pipe::kAll) ++barrier.drained;
}

void PipeRunner::Receive(const Signal& signal, Pipe pipe) {
  CrossCoreBarrier& barrier = barriers_[signal.serial];
  clocks_.Learn(pipe,
                signal.spans_blocks ? Imported(barrier.clock.far, core_.block()) : barrier.clock);
  if (barrier.drained == core_.reporter.launch().cores()) clocks_.StartPhase();
  if (++barrier.taken == signal.receivers) barriers_.erase(signal.serial);
}

void PipeRunner::Stall(const Instruction& instruction, const Ticket& ticket) {
  const Pipe pipe = PipeOf(instruction);
  const auto& unordered = instruction.function.unordered;
  Stalled& stalled = stalled_[Index(pipe)].emplace_back(
      Stalled{instruction,
              {instruction.accesses.begin(), instruction.accesses.end()},
              {unordered.begin(), unordered.end()},
              ticket});
  stalled.instruction.accesses = stalled.accesses;
  stalled.instruction.function = {};
  stalled.instruction.function.unordered = stalled.unordered;
  ++stalled_count_;
  if (pipe == Pipe::kScalar) Deadlock("it stalls the scalar unit, so no later call is reached");
  if (stalled_count_ > kMostStalled) Deadlock("the pipe's queue has filled up behind it");
}

void PipeRunner::RunStalled() {
  for (bool moved = true; moved;) {
    moved = false;
    for (std::list<Stalled>& queue : stalled_) {
      while (!queue.empty() && TryToRun(queue.front().instruction, queue.front().ticket)) {
        queue.pop_front();
        --stalled_count_;
        moved = true;
      }
    }
  }
}

void PipeRunner::DrainAll(const Instruction& instruction) {
  if (stalled_count_ > 0) {
    Deadlock(fmt::format("{} at {} waits for every pipe, so no later call is reached",
                         instruction.name, Place(instruction.where)));
  }
  // The other pipes learn it from the scalar unit, with their next instruction.
  for (int pipe = 0; pipe < kPipeCount; ++pipe)
    clocks_.Order(static_cast<Pipe>(pipe), Pipe::kScalar);
}

void PipeRunner::Deadlock(std::string_view when) {
  const Stalled* first = nullptr;
  std::vector<std::string> notes;
  for (const std::list<Stalled>& queue : stalled_) {
    if (queue.empty()) continue;
    const Instruction& wait = queue.front().instruction;
    notes.push_back(fmt::format("pipe {:4}  {}  {} waits for {}, {}", PipeName(PipeOf(wait)),
                                Place(wait.where), wait.name, AwaitedName(wait), core_.name()));
    if (first == nullptr || queue.front().ticket.turn < first->ticket.turn) first = &queue.front();
  }
  notes.emplace_back(when);
  const Instruction& wait = first->instruction;
  Fail(FindingId::kDeadlock, wait.where,
       fmt::format("{} waits for ever for {}", wait.name, AwaitedName(wait)),
       wait.kind == InstructionKind::kLock
           ? fmt::format("unlock the mutex before line {}", wait.where.line)
           : fmt::format("put SetFlag<HardEvent::{}>({}) before line {}; a loop that starts by "
                         "waiting needs one before its first pass",
                         EventName(wait.flag.from, wait.flag.to), wait.flag.id, wait.where.line),
       std::move(notes));
}

void PipeRunner::Finish() {
  if (stalled_count_ > 0) Deadlock("the kernel has returned with that pipe still waiting");
  traffic_.Finish();
  for (const auto& [key, state] : flags_) {
    const auto& [from, to, id, from_queue] = key;
    if (state.sets_ahead <= 0 || state.was_set_twice) continue;
    if (from_queue) {
      // Ids past a card's are those of the model's own Matmul, which are not the kernel's concern.
      if (!core_.reporter.launch().chip->features.queues_use_flag_ids || id >= kFlagIds) continue;
      ReportMisuse(Severity::kError, state.last_set.where(),
                   fmt::format("{} sets {}, which is still set when the kernel ends, and would "
                               "release a wait of the next kernel too early",
                               state.last_set.name, FlagName({from, to, id})),
                   "DeQue every tensor that was put in a queue, and let the TPipe be destroyed");
      continue;
    }
    ReportMisuse(
        Severity::kError, state.last_set.where(),
        fmt::format("{} is still set when the kernel ends, and would release a wait of "
                    "the next kernel too early",
                    FlagName({from, to, id})),
        fmt::format("end the kernel with WaitFlag<HardEvent::{}>({})", EventName(from, to), id));
  }
  for (const auto& [id, mutex] : mutexes_) {
    for (const Site& lock : mutex.open_locks) {
      if (lock.name == nullptr) continue;
      ReportMisuse(Severity::kError, lock.where(),
                   fmt::format("mutex {} is still locked when the kernel ends", id),
                   "pair each Lock with one Unlock of the same pipe and id");
    }
  }
}

void PipeRunner::ReportMisuse(Severity severity, SourceLine where, std::string message,
                              std::string fix) {
  if (!core_.reporter.IsFirst(FindingId::kFlagMisuse, severity, where)) return;
  core_.reporter.Report(FindingId::kFlagMisuse, severity, where, std::move(message), std::move(fix),
                        {core_.name()});
}

}  // namespace ascsim
