// One core running one block. The scalar unit issues steps in order into a short queue for
// each pipe, and the pipes run side by side. All of that is worked out eagerly; only a transfer's
// packets must wait for their turn among the other cores. Times are cycles from the task's start.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "chips/timing_parameters.h"
#include "timing/launch_profile.h"
#include "timing/memory_system.h"
#include "timing/program.h"
#include "timing/signal_board.h"
#include "timing/timeline.h"

namespace ascsim {

// Sums over all blocks, by step number.
struct StepTotals {
  double transfer_cycles = 0;
  uint64_t bytes = 0;
  uint64_t straddles = 0;
  double turn_cycles = 0;
  std::array<double, kPipeCount + 1> wait_cycles{};  // By what was awaited; see PipeWait.
  double queue_cycles = 0;  // For which the scalar unit found the step's queue full.
  bool waits_on_cube = false;
};

// What the cores of one replay share.
struct ReplayContext {
  const Program& program;
  const TimingParameters& parameters;
  MemorySystem& memory;
  SignalBoard& signals;
  std::vector<StepTotals>& totals;
  LaunchProfile& profile;
};

class CoreReplay {
 public:
  enum class State : uint8_t { kNeedsMemory, kAwaitsSignal, kFinished };

  CoreReplay(const ReplayContext& context, uint32_t core, uint32_t timeline_spans)
      : context_(context),
        core_(core),
        is_cube_(core % context.profile.mix.size() < context.profile.mix.cube),
        own_pipes_(PipesOf(is_cube_)),
        timeline_(timeline_spans) {}

  // The core still has the first `cached_bytes` of the code.
  void Start(uint32_t block, double now, double cached_bytes);
  // In kNeedsMemory, at time(): sends the packet that is due.
  void SendPacket();
  // Goes as far as it can. Call it when a signal that the core waits for has come.
  void Advance();

  State state() const { return state_; }
  // When the core next needs memory, or finished.
  double time() const { return time_; }
  const CoreTimeline& timeline() const { return timeline_; }

 private:
  struct Entry {
    uint32_t step = 0;
    uint64_t index = 0;  // A transfer's in the block, or a signal's serial.
    double at = 0;       // When it was issued; once it has left the queue, when it left.
  };

  struct PipeState {
    std::array<Entry, kQueueDepth> queue;
    uint64_t head = 0;
    uint64_t tail = 0;
    double free_at = 0;  // When it can start something new.
    double done_at = 0;  // When all that it has started is complete.
    // The transfer under way, whose next packet is due at `free_at`.
    std::optional<TransferCursor> transfer;
    uint32_t transfer_step = 0;
    double transfer_start = 0;
    double transfer_done = 0;

    bool idle() const { return head == tail && !transfer; }
  };

  // When a flag was raised and not yet consumed. A sound kernel has at most one.
  struct FlagState {
    std::vector<double> raised_at;
    size_t consumed = 0;
  };

  std::span<const Pipe> queued_pipes() const { return own_pipes_.subspan(1); }

  bool RunScalar();
  bool RunOnScalar(Issue issue, const Step& step);
  bool RunPipe(Pipe pipe);
  bool Execute(Pipe pipe, const Entry& entry);
  bool DrainPipes(std::optional<uint32_t> step);
  void Wait(Pipe pipe, Pipe awaited, uint32_t step, double cycles);
  void EndTransfer(Pipe pipe);
  void RaiseMissingFlag();
  void Work(Pipe pipe, uint32_t line, double start, double end);
  void Finish();

  ReplayContext context_;
  uint32_t core_;
  bool is_cube_;
  std::span<const Pipe> own_pipes_;
  CoreTimeline timeline_;
  State state_ = State::kFinished;
  double time_ = 0;
  Pipe due_pipe_ = Pipe::kScalar;

  uint32_t block_ = 0;
  const std::vector<Issue>* steps_ = nullptr;
  size_t next_step_ = 0;
  size_t next_transfer_ = 0;
  size_t next_signal_ = 0;
  double cached_bytes_ = 0;
  bool awaits_signal_ = false;
  PerPipe<PipeState> pipes_;
  std::vector<FlagState> flags_;
  double port_free_at_ = 0;
  BlockProfile result_;  // Its times are in cycles until Finish.
};

}  // namespace ascsim
