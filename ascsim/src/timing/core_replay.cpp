#include "timing/core_replay.h"

#include <algorithm>

namespace ascsim {
namespace {

bool IsSignal(const Step& step) {
  return step.kind == StepKind::kSignal || step.kind == StepKind::kAwaitSignal;
}

}  // namespace

void CoreReplay::Start(uint32_t block, double now, double cached_bytes) {
  const double delay = context_.parameters.launch.core_start_cycles;
  block_ = block;
  steps_ = context_.program.blocks[block].steps.get();
  next_step_ = 0;
  next_transfer_ = 0;
  next_signal_ = 0;
  flags_.assign(context_.program.flags, {});
  for (PipeState& pipe : pipes_) pipe.free_at = pipe.done_at = now + delay;
  result_ = {};
  result_.is_cube = is_cube_;
  result_.core = core_;
  result_.code_bytes = context_.program.blocks[block].code_bytes;
  const CodeParameters& code = context_.parameters.code;
  const bool fits =
      result_.code_bytes <= (is_cube_ ? code.cube_cache_bytes : code.vector_cache_bytes);
  cached_bytes_ = fits ? cached_bytes : 0;
  result_.start_us = now;
  result_.busy_us[Pipe::kScalar] = delay;
  Advance();
}

void CoreReplay::Advance() {
  while (true) {
    awaits_signal_ = false;
    bool progressed = RunScalar();
    for (const Pipe pipe : queued_pipes()) progressed |= RunPipe(pipe);
    if (progressed) continue;

    const PipeState* due = nullptr;
    for (const Pipe pipe : own_pipes_) {
      if (!pipes_[pipe].transfer || (due != nullptr && due->free_at <= pipes_[pipe].free_at)) {
        continue;
      }
      due = &pipes_[pipe];
      due_pipe_ = pipe;
    }
    if (due != nullptr) {
      state_ = State::kNeedsMemory;
      time_ = due->free_at;
      return;
    }
    if (awaits_signal_) {
      state_ = State::kAwaitsSignal;
      return;
    }
    if (next_step_ == steps_->size() && DrainPipes({})) return Finish();
    RaiseMissingFlag();
  }
}

bool CoreReplay::RunScalar() {
  PipeState& scalar = pipes_[Pipe::kScalar];
  const size_t first = next_step_;
  while (next_step_ < steps_->size() && !scalar.transfer) {
    const Issue issue = (*steps_)[next_step_];
    const Step& step = context_.program.steps[issue.step];
    if (step.pipe == Pipe::kScalar) {
      if (!RunOnScalar(issue, step)) break;
    } else {
      PipeState& pipe = pipes_[step.pipe];
      if (pipe.tail - pipe.head == kQueueDepth) break;
      Entry& slot = pipe.queue[pipe.tail++ % kQueueDepth];
      Wait(Pipe::kScalar, step.pipe, issue.step,
           slot.at - scalar.free_at);  // For room in the queue.
      scalar.free_at = std::max(scalar.free_at, slot.at) + issue.scalar_cycles;
      slot = {issue.step, 0, scalar.free_at};
      if (step.kind == StepKind::kTransfer) {
        slot.index = next_transfer_++;
      } else if (IsSignal(step)) {
        slot.index = context_.program.blocks[block_].signals[next_signal_++];
      }
    }
    result_.busy_us[Pipe::kScalar] += issue.scalar_cycles;
    ++next_step_;
  }
  return next_step_ != first;
}

bool CoreReplay::RunOnScalar(Issue issue, const Step& step) {
  const uint32_t number = issue.step;
  PipeState& scalar = pipes_[Pipe::kScalar];
  switch (step.kind) {
    case StepKind::kScalarWork:
      Work(Pipe::kScalar, step.line, scalar.free_at, scalar.free_at + issue.scalar_cycles);
      break;
    case StepKind::kDrainAll:
      if (!DrainPipes(number)) return false;
      break;
    case StepKind::kSignal:
    case StepKind::kAwaitSignal:
      if (!Execute(Pipe::kScalar,
                   {number, context_.program.blocks[block_].signals[next_signal_]})) {
        return false;
      }
      ++next_signal_;
      break;
    case StepKind::kTransfer:
      if (step.cargo != Cargo::kCode ||
          context_.program.blocks[block_].transfers[next_transfer_].address - kCodeAddress >=
              cached_bytes_) {
        Execute(Pipe::kScalar, {number, next_transfer_});
      }
      ++next_transfer_;
      break;
    case StepKind::kSetFlag:
    case StepKind::kWaitFlag:
      if (!Execute(Pipe::kScalar, {number})) return false;
      break;
    case StepKind::kVector:
    case StepKind::kCubeWork:
    case StepKind::kDrainPipe:
      break;
  }
  scalar.free_at += issue.scalar_cycles;
  return true;
}

bool CoreReplay::RunPipe(Pipe pipe) {
  PipeState& state = pipes_[pipe];
  const uint64_t first = state.head;
  while (state.head != state.tail && !state.transfer) {
    Entry& entry = state.queue[state.head % kQueueDepth];
    if (!Execute(pipe, entry)) break;
    entry.at = state.free_at;
    ++state.head;
  }
  return state.head != first;
}

// Returns false if the step must wait for a flag or signal that is not yet raised.
bool CoreReplay::Execute(Pipe pipe, const Entry& entry) {
  const Step& step = context_.program.steps[entry.step];
  PipeState& state = pipes_[pipe];
  const double start = state.free_at = std::max(state.free_at, entry.at);
  switch (step.kind) {
    case StepKind::kVector:
      state.free_at = state.done_at = start + step.vector.cycles;
      result_.busy_us[pipe] += step.vector.cycles;
      result_.vector.Add(step.vector.usage);
      Work(pipe, step.line, start, state.done_at);
      break;
    case StepKind::kCubeWork:
      state.free_at = start + step.cycles;
      state.done_at = std::max(state.done_at, state.free_at);
      result_.busy_us[pipe] += step.cycles;
      Work(pipe, step.line, start, state.free_at);
      break;
    case StepKind::kSignal:
      context_.signals.Send(entry.index, std::max(start, state.done_at));
      break;
    case StepKind::kAwaitSignal: {
      const std::optional<double> arrival = context_.signals.ArrivalOf(entry.index, core_);
      awaits_signal_ |= !arrival;
      if (!arrival) return false;
      state.free_at = std::max(start, *arrival);
      Wait(pipe, Pipe::kAll, entry.step, state.free_at - std::max(start, state.done_at));
      break;
    }
    case StepKind::kTransfer:
      state.transfer.emplace(step, context_.program.blocks[block_].transfers[entry.index]);
      state.transfer_step = entry.step;
      state.transfer_start = state.transfer_done = start;
      break;
    case StepKind::kSetFlag:
      flags_[step.flag].raised_at.push_back(std::max(start, state.done_at));
      break;
    case StepKind::kWaitFlag: {
      FlagState& flag = flags_[step.flag];
      if (flag.raised_at.empty()) return false;
      state.free_at = std::max(start, flag.raised_at[flag.consumed++]);
      Wait(pipe, step.awaited, entry.step, state.free_at - std::max(start, state.done_at));
      if (flag.consumed == flag.raised_at.size()) {
        flag.raised_at.clear();
        flag.consumed = 0;
      }
      break;
    }
    case StepKind::kDrainPipe:
      state.free_at = std::max(start, state.done_at);
      break;
    case StepKind::kScalarWork:
    case StepKind::kDrainAll:
      break;
  }
  return true;
}

void CoreReplay::Wait(Pipe pipe, Pipe awaited, uint32_t step, double cycles) {
  if (cycles <= 0) return;
  result_.wait_us[pipe] += cycles;
  StepTotals& totals = context_.totals[step];
  (pipe == context_.program.steps[step].pipe ? totals.wait_cycles[static_cast<size_t>(awaited)]
                                             : totals.queue_cycles) += cycles;
  totals.waits_on_cube = is_cube_;
}

// Holds the scalar unit until every pipe is done. Returns false if that time is not yet known.
bool CoreReplay::DrainPipes(std::optional<uint32_t> step) {
  double& scalar_time = pipes_[Pipe::kScalar].free_at;
  double drained = scalar_time;
  Pipe last = Pipe::kScalar;
  for (const Pipe pipe : queued_pipes()) {
    if (!pipes_[pipe].idle()) return false;
    const double done = std::max(pipes_[pipe].free_at, pipes_[pipe].done_at);
    if (done > drained) last = pipe;
    drained = std::max(drained, done);
  }
  if (step) {
    Wait(Pipe::kScalar, last, *step, drained - scalar_time);
  } else {
    result_.wait_us[Pipe::kScalar] += drained - scalar_time;
  }
  scalar_time = drained;
  return true;
}

void CoreReplay::SendPacket() {
  PipeState& state = pipes_[due_pipe_];
  const Packet packet = context_.memory.Send(*state.transfer, core_, state.free_at, port_free_at_);
  state.free_at = packet.next_at;
  state.transfer_done = std::max(state.transfer_done, packet.done_at);

  result_.hbm_read_bytes += packet.hbm_read_bytes;
  result_.hbm_write_bytes += packet.hbm_write_bytes;
  context_.totals[state.transfer_step].turn_cycles += packet.turn_cycles;
  if (due_pipe_ != Pipe::kScalar) {
    Traffic& traffic = due_pipe_ == Pipe::kMte2 ? result_.in : result_.out;
    traffic.bytes += packet.bytes;
    traffic.l2_hits += packet.lines.hits;
    traffic.l2_misses += packet.lines.misses;
    traffic.copies += state.transfer->done() ? 1 : 0;
    StepTotals& totals = context_.totals[state.transfer_step];
    totals.bytes += packet.bytes;
    totals.straddles += packet.straddles;
  }
  if (state.transfer->done()) EndTransfer(due_pipe_);
  Advance();
}

// Copies on one pipe overlap, so each is charged only the time by which it extends the pipe's work.
void CoreReplay::EndTransfer(Pipe pipe) {
  PipeState& state = pipes_[pipe];
  const double shown_start = std::max(state.transfer_start, state.done_at);
  state.done_at = std::max(state.done_at, state.transfer_done);
  state.free_at =
      std::max(state.free_at, state.transfer_start + context_.parameters.memory.copy_issue_cycles);
  if (pipe == Pipe::kScalar) state.free_at = state.done_at;
  result_.busy_us[pipe] += state.done_at - shown_start;
  context_.totals[state.transfer_step].transfer_cycles += state.done_at - shown_start;
  const Step& step = context_.program.steps[state.transfer_step];
  if (step.cargo == Cargo::kCode) result_.fetch_us += state.done_at - shown_start;
  Work(pipe, step.line, shown_start, state.done_at);
  state.transfer.reset();
}

// The kernel would hang here. Saying so is the checker's job; the time is that of the kernel with
// the stuck wait taken out.
void CoreReplay::RaiseMissingFlag() {
  uint32_t stuck = next_step_ < steps_->size() ? (*steps_)[next_step_].step : 0;
  for (const Pipe pipe : queued_pipes()) {
    const PipeState& state = pipes_[pipe];
    if (!state.idle()) stuck = state.queue[state.head % kQueueDepth].step;
  }
  flags_[context_.program.steps[stuck].flag].raised_at.push_back(time_);
}

void CoreReplay::Work(Pipe pipe, uint32_t line, double start, double end) {
  // The scalar unit's many short jobs would crowd out the rest.
  constexpr double kShortestScalarSpan = 8;
  if (end - start < (pipe == Pipe::kScalar ? kShortestScalarSpan : 1e-6)) return;
  const double start_us = context_.parameters.Microseconds(start);
  const double end_us = context_.parameters.Microseconds(end);
  timeline_.Add(pipe, {block_, line, start_us, end_us, end_us - start_us});
}

void CoreReplay::Finish() {
  state_ = State::kFinished;
  time_ = result_.end_us = pipes_[Pipe::kScalar].free_at;
  const auto convert = [this](double& time) { time = context_.parameters.Microseconds(time); };
  convert(result_.start_us);
  convert(result_.end_us);
  convert(result_.fetch_us);
  std::for_each(result_.busy_us.begin(), result_.busy_us.end(), convert);
  std::for_each(result_.wait_us.begin(), result_.wait_us.end(), convert);
  context_.profile.blocks[block_] = result_;
}

}  // namespace ascsim
