#include "timing/replay.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace ascsim {
namespace {

// Enough to see a kernel settle into its rhythm, and few enough for a browser.
constexpr uint32_t kTimelineSpans = 48000;

// Hands blocks to cores, and lets the core with the earliest business go next.
class Dispatcher {
 public:
  explicit Dispatcher(const ReplayContext& context)
      : context_(context),
        launch_(context.parameters.launch),
        next_dispatch_(Cycles(launch_.fixed_ns)) {
    const uint32_t cores = context.profile.cores;
    cores_.reserve(cores);
    for (uint32_t core = 0; core < cores; ++core) {
      cores_.emplace_back(context, core, kTimelineSpans / cores);
      StartNextBlock(core, 0);
    }
  }

  // Returns when the last block ends.
  double Run() {
    double end = next_dispatch_ - Cycles(cores_.empty() ? 0 : launch_.dispatch_ns);
    while (!agenda_.empty() || ReleaseSync()) {
      const auto [now, core] = agenda_.top();
      agenda_.pop();
      switch (cores_[core].state()) {
        case CoreReplay::State::kNeedsMemory:
          cores_[core].SendPacket();
          Enlist(core);
          break;
        case CoreReplay::State::kAtSync:
          at_sync_.push_back(core);
          break;
        case CoreReplay::State::kFinished:
          end = std::max(end, now);
          StartNextBlock(core, now);
          break;
      }
    }
    return end;
  }

 private:
  double Cycles(double ns) const { return context_.parameters.Cycles(ns); }

  void Enlist(uint32_t core) { agenda_.emplace(cores_[core].time(), core); }

  void StartNextBlock(uint32_t core, double now) {
    if (next_block_ == context_.program.blocks.size()) return;
    const double start = std::max(now, next_dispatch_);
    next_dispatch_ = start + Cycles(launch_.dispatch_ns);
    cores_[core].Start(next_block_++, start);
    Enlist(core);
  }

  // Every core that has not finished is waiting at SyncAll, if any is.
  bool ReleaseSync() {
    if (at_sync_.empty()) return false;
    const double release = cores_[at_sync_.back()].time() + Cycles(launch_.sync_cores_ns);
    for (const uint32_t core : std::exchange(at_sync_, {})) {
      cores_[core].LeaveSync(release);
      Enlist(core);
    }
    return true;
  }

  using Appointment = std::pair<double, uint32_t>;

  const ReplayContext& context_;
  const LaunchParameters& launch_;
  double next_dispatch_;
  uint32_t next_block_ = 0;
  std::vector<CoreReplay> cores_;
  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> agenda_;
  std::vector<uint32_t> at_sync_;  // In order of arrival.
};

}  // namespace

std::vector<StepTotals> Replay(const Program& program, const TimingParameters& parameters,
                               LaunchProfile& profile) {
  MemorySystem memory(parameters);
  if (profile.cache == CacheState::kWarm) memory.WarmUp(program, profile.cores);
  std::vector<StepTotals> totals(program.steps.size());
  profile.blocks.resize(program.blocks.size());
  const ReplayContext context{program, parameters, memory, totals, profile};
  profile.time.task_us = parameters.Microseconds(Dispatcher(context).Run());
  profile.memory_floor_us = parameters.Microseconds(memory.FloorCycles());
  return totals;
}

}  // namespace ascsim
