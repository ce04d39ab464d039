#include "checker/checker.h"

#include <algorithm>
#include <vector>

#include "checker/footprint.h"
#include "checker/launch_checks.h"
#include "checker/pipe_runner.h"
#include "checker/reporter.h"
#include "checker/uninitialized_tracker.h"

namespace ascsim {
namespace {

struct LaunchState {
  LaunchState(const Launch& launch, FindingSink& sink)
      : reporter(launch, sink), uninitialized(reporter) {
    traffic.footprints.resize(launch.buffers.size());
  }

  Reporter reporter;
  LaunchTraffic traffic;
  UninitializedOutputs uninitialized;
  CrossCoreBarriers barriers;
  std::shared_ptr<BlockHistory> newest_block;  // A block's cores start in order.
  bool has_values = false;
};

class CoreChecker final : public CoreObserver {
 public:
  CoreChecker(LaunchState& launch, uint32_t index)
      : launch_(launch),
        core_{launch.reporter, index, {}},
        pipes_(core_, launch.newest_block, launch.barriers, launch.traffic),
        uninitialized_(core_, launch.uninitialized) {}

  void OnCoreStart(const std::byte* unified) override {
    core_.unified = unified;
    launch_.has_values = unified != nullptr;
  }

  void OnBuffer(const LocalBuffer& buffer) override { core_.buffers.Add(buffer); }

  void OnInstruction(const Instruction& instruction) override {
    if (instruction.kind == InstructionKind::kScalarWork) {
      pipes_.Dispatch(instruction);
    } else if (instruction.kind == InstructionKind::kVectorFunction) {
      Check(WithoutOverreads(instruction));
    } else {
      Check(instruction);
    }
  }

  void OnDoubt(const Doubt& doubt) override {
    if (core_.unified == nullptr) return;
    uninitialized_.Follow(doubt);
    if (doubt.kind == Doubt::kReadPastBuffer)
      core_.surpluses.push_back({doubt.address, doubt.address + doubt.bytes});
  }

  void OnCoreEnd() override { pipes_.Finish(); }

 private:
  void Check(const Instruction& instruction) {
    pipes_.Dispatch(instruction);
    if (core_.unified != nullptr) uninitialized_.Follow(instruction);
    if (!instruction.accesses.empty()) core_.surpluses.clear();
  }

  // A register load has no mask, so a tail reads on into the next buffer, and uses none of it.
  Instruction WithoutOverreads(Instruction function) {
    clipped_.clear();
    for (const Access& access : function.accesses) {
      if (access.is_write) {
        clipped_.push_back(access);
        continue;
      }
      ForEachRun(access, [&](ByteRange run) {
        const LocalBuffer* buffer = core_.buffers.Find(access.space, access.address);
        const uint64_t end = buffer != nullptr ? buffer->address + buffer->bytes : run.end;
        // Running far past a buffer is no tail: the pointer spans several tensors.
        if (run.end > end && run.end - end <= kLongestOverread) run.end = std::max(end, run.begin);
        Access& read = clipped_.emplace_back(access);
        read.address = run.begin;
        read.run_bytes = run.size();
        read.runs = read.repeats = 1;
      });
    }
    function.accesses = clipped_;
    return function;
  }

  static constexpr uint64_t kLongestOverread = 8 * 256;  // A loop unrolled eight times.

  LaunchState& launch_;
  CoreContext core_;
  PipeRunner pipes_;
  UninitializedTracker uninitialized_;
  std::vector<Access> clipped_;
};

class LaunchChecker final : public LaunchObserver {
 public:
  LaunchChecker(const Launch& launch, FindingSink& sink) : state_(launch, sink) {}

  std::unique_ptr<CoreObserver> ObserveCore(uint32_t core) override {
    if (const Launch& launch = state_.reporter.launch(); launch.CoreInBlock(core) == 0) {
      state_.newest_block = std::make_shared<BlockHistory>(launch.mix.size());
    }
    return std::make_unique<CoreChecker>(state_, core);
  }

  void OnGlobalBuffer(const GlobalBuffer& buffer) override {
    state_.reporter.Add(buffer);
    state_.traffic.footprints.resize(state_.reporter.launch().buffers.size());
  }

  void OnLaunchEnd() override {
    FindCoreConflicts(state_.reporter, state_.traffic.footprints, state_.traffic.flags);
    if (!state_.has_values) return;
    state_.uninitialized.ReportAll(state_.traffic.footprints);
    FindUnwrittenOutputs(state_.reporter, state_.traffic.footprints);
  }

 private:
  LaunchState state_;
};

}  // namespace

std::unique_ptr<LaunchObserver> MakeChecker(const Launch& launch, FindingSink& sink) {
  return std::make_unique<LaunchChecker>(launch, sink);
}

}  // namespace ascsim
