#include "timing/replay.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

namespace ascsim {
namespace {

// Enough to see a kernel settle into its rhythm, and few enough for a browser.
constexpr uint32_t kTimelineSpans = 48000;

// Hands blocks to groups of cores, and lets the core with the earliest business go next.
class Dispatcher {
 public:
  explicit Dispatcher(const ReplayContext& context)
      : context_(context),
        launch_(context.parameters.launch),
        block_cores_(context.profile.mix.size()),
        next_dispatch_(Cycles(launch_.fixed_ns)),
        enlistments_(context.profile.cores),
        running_(context.profile.cores / block_cores_) {
    const uint32_t cores = context.profile.cores;
    cores_.reserve(cores);
    for (uint32_t core = 0; core < cores; ++core) {
      cores_.emplace_back(context, core, kTimelineSpans / cores);
    }
    for (uint32_t group = 0; group < running_.size(); ++group) StartNextBlock(group, 0);
  }

  // Returns when the last block ends.
  double Run() {
    double end = Cycles(launch_.fixed_ns);
    while (WakeCores() || context_.signals.ReleaseAll()) {
      if (agenda_.empty()) continue;
      const auto [now, core, enlistment] = agenda_.top();
      agenda_.pop();
      if (enlistment != enlistments_[core]) continue;
      if (cores_[core].state() == CoreReplay::State::kNeedsMemory) {
        cores_[core].SendPacket();
        Enlist(core);
        continue;
      }
      end = std::max(end, now);
      if (--running_[core / block_cores_] == 0) StartNextBlock(core / block_cores_, now);
    }
    for (const CoreReplay& core : cores_) core.timeline().AppendTo(context_.profile.timeline);
    return end;
  }

 private:
  double Cycles(double ns) const { return context_.parameters.Cycles(ns); }

  // Any earlier appointment of the core is void.
  void Enlist(uint32_t core) {
    ++enlistments_[core];
    if (cores_[core].state() == CoreReplay::State::kAwaitsSignal) return;
    agenda_.emplace(cores_[core].time(), core, enlistments_[core]);
  }

  // False if nothing is left to do.
  bool WakeCores() {
    while (const std::optional<uint32_t> core = context_.signals.TakeWoken()) {
      if (cores_[*core].state() == CoreReplay::State::kFinished) continue;
      cores_[*core].Advance();
      Enlist(*core);
    }
    return !agenda_.empty();
  }

  // Each launch starts on the core after the last one used. So a block finds the code that other
  // blocks of the earlier launches have run on its core, if any did.
  double CachedCodeBytes(uint32_t program) const {
    const LaunchProfile& profile = context_.profile;
    const std::vector<BlockProgram>& programs = context_.program.blocks;
    const int64_t places = block_cores_ * (profile.mix.cube > 0 ? profile.chip->cube_cores
                                                                : profile.chip->vector_cores);
    if (profile.cache == CacheState::kWarm || program >= places)
      return programs[program].code_bytes;
    const int64_t launches = profile.cache == CacheState::kReplay ? profile.warm_ups : 0;
    const int64_t count = std::ssize(programs);
    double bytes = 0;
    for (int64_t earlier = launches * count + program - places; earlier >= 0; earlier -= places) {
      bytes = std::max(bytes, programs[earlier % count].code_bytes);
      if (bytes >= programs[program].code_bytes) break;
    }
    return bytes;
  }

  void StartNextBlock(uint32_t group, double now) {
    if (next_program_ == context_.program.blocks.size()) return;
    const double start = std::max(now, next_dispatch_);
    const uint32_t block = next_program_ / block_cores_;
    if ((block + 1) % launch_.dispatch_blocks == 0) {
      next_dispatch_ = start + Cycles(launch_.dispatch_ns);
    }
    running_[group] = block_cores_;
    for (uint32_t core = group * block_cores_; core < (group + 1) * block_cores_; ++core) {
      cores_[core].Start(next_program_, start, CachedCodeBytes(next_program_));
      ++next_program_;
      Enlist(core);
    }
  }

  using Appointment = std::tuple<double, uint32_t, uint32_t>;

  const ReplayContext& context_;
  const LaunchParameters& launch_;
  uint32_t block_cores_;
  double next_dispatch_;
  uint32_t next_program_ = 0;
  std::vector<CoreReplay> cores_;
  std::vector<uint32_t> enlistments_;
  std::vector<uint32_t> running_;  // Of each group, the cores that have yet to finish.
  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> agenda_;
};

}  // namespace

std::vector<StepTotals> Replay(const Program& program, const TimingParameters& parameters,
                               LaunchProfile& profile) {
  MemorySystem memory(parameters);
  if (profile.cache == CacheState::kWarm) memory.WarmUp(program, profile.cores);
  SignalBoard signals(program.signals, parameters);
  std::vector<StepTotals> totals(program.steps.size());
  profile.blocks.resize(program.blocks.size());
  const ReplayContext context{program, parameters, memory, signals, totals, profile};
  profile.time.task_us = parameters.Microseconds(Dispatcher(context).Run());
  profile.memory_floor_us = parameters.Microseconds(memory.FloorCycles());
  return totals;
}

}  // namespace ascsim
