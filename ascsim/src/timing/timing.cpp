#include "timing/timing.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "model/buffer_names.h"
#include "timing/error_bar.h"
#include "timing/recorder.h"
#include "timing/replay.h"

namespace ascsim {
namespace {

class Timer : public LaunchTimer {
 public:
  Timer(const Launch& launch, const SessionOptions& options) : recording_(launch, options) {
    profile_.kernel = launch.kernel;
    profile_.chip = launch.chip;
    profile_.mhz = recording_.parameters.mhz;
    profile_.cache = options.cache;
    profile_.warm_ups = options.warm_ups;
    profile_.vf_fusion = launch.vf_fusion;
    profile_.mix = launch.mix;
    profile_.cores = std::min(launch.blocks, launch.BlocksAtOnce()) * launch.mix.size();
  }

  std::unique_ptr<CoreObserver> ObserveCore(uint32_t core) override {
    return std::make_unique<BlockRecorder>(recording_, core);
  }

  void OnLaunchEnd() override {
    const std::vector<StepTotals> totals =
        Replay(recording_.program, recording_.parameters, profile_);
    profile_.loads_tiling = recording_.loads_tiling;
    profile_.unified_bytes_used = recording_.unified_bytes_used;
    SumPipes();
    SumLines(totals);
    SumWaits(totals);
    SumConflicts();
  }

  ModelledTime time() const override { return profile_.time; }

  LaunchProfile TakeProfile() override {
    SourceLines sources;
    for (const LocalBuffer& buffer : recording_.buffers) {
      profile_.buffers.push_back({NameOf(buffer, sources), buffer.address, buffer.bytes,
                                  buffer.where.file, buffer.where.line});
    }
    // A kernel may make the same buffers again after a Reset.
    const auto key = [](const BufferProfile& buffer) {
      return std::tie(buffer.address, buffer.bytes, buffer.line, buffer.file);
    };
    std::ranges::sort(profile_.buffers, {}, key);
    profile_.buffers.erase(std::ranges::unique(profile_.buffers, {}, key).begin(),
                           profile_.buffers.end());
    return std::move(profile_);
  }

 private:
  void SumPipes() {
    ModelledTime& time = profile_.time;
    for (const BlockProfile& block : profile_.blocks) {
      const double cores = profile_.CoresOfKind(block.is_cube);
      time.global_bytes += block.in.bytes + block.out.bytes;
      time.cube_us += block.busy_us[Pipe::kCube] / cores;
      if (block.is_cube) continue;
      time.scalar_us += block.busy_us[Pipe::kScalar] / cores;
      time.vec_us += block.busy_us[Pipe::kVector] / cores;
      time.mte2_us += block.busy_us[Pipe::kMte2] / cores;
      time.mte3_us += block.busy_us[Pipe::kMte3] / cores;
    }
    time.error_us = ErrorBarUs(profile_);
  }

  void SumLines(const std::vector<StepTotals>& totals) {
    profile_.lines = std::move(recording_.program.lines);
    for (size_t number = 0; number < totals.size(); ++number) {
      const Step& step = recording_.program.steps[number];
      const StepTotals& total = totals[number];
      const bool is_scalar = profile_.lines[step.line].pipe == Pipe::kScalar;
      const double cycles =
          total.transfer_cycles +
          step.runs * (is_scalar ? step.scalar_cycles : step.cycles + step.vector.cycles);
      const std::span<const uint32_t> lines =
          step.fused_lines.empty() ? std::span(&step.line, 1) : std::span(step.fused_lines);
      for (const uint32_t index : lines) {
        LineProfile& line = profile_.lines[index];
        line.calls += step.is_implied ? 0 : step.runs;
        line.full_drains +=
            step.kind == StepKind::kDrainAll && !step.precedes_signal ? step.runs : 0;
        line.busy_us += recording_.parameters.Microseconds(cycles) / lines.size();
        line.copied_bytes += total.bytes;
        line.misaligned_bursts += total.straddles;
        line.turn_us += recording_.parameters.Microseconds(total.turn_cycles);
      }
    }
  }

  void SumWaits(const std::vector<StepTotals>& totals) {
    std::map<std::tuple<bool, Pipe, Pipe, bool, uint32_t>, double> cycles;
    for (size_t number = 0; number < totals.size(); ++number) {
      const Step& step = recording_.program.steps[number];
      const StepTotals& total = totals[number];
      const auto add = [&](Pipe pipe, Pipe awaited, bool is_for_room, double waited) {
        if (waited > 0)
          cycles[{total.waits_on_cube, pipe, awaited, is_for_room, step.line}] += waited;
      };
      add(Pipe::kScalar, step.pipe, true, total.queue_cycles);
      for (size_t awaited = 0; awaited < total.wait_cycles.size(); ++awaited) {
        add(step.pipe, static_cast<Pipe>(awaited), false, total.wait_cycles[awaited]);
      }
    }
    for (const auto& [key, waited] : cycles) {
      const auto [is_on_cube, pipe, awaited, is_for_room, line] = key;
      profile_.waits.push_back({is_on_cube, pipe, awaited, is_for_room, line,
                                recording_.parameters.Microseconds(waited)});
    }
  }

  // One entry for each line and pair of operands; the addresses are those first seen.
  void SumConflicts() {
    std::map<std::tuple<uint32_t, std::string_view, std::string_view>, size_t> known;
    for (const Step& step : recording_.program.steps) {
      if (!step.vector.conflict) continue;
      const OperandConflict& conflict = *step.vector.conflict;
      const auto [entry, is_new] = known.try_emplace(
          {step.line, conflict.first.operand, conflict.second.operand}, profile_.conflicts.size());
      if (is_new) {
        profile_.conflicts.push_back({step.line, Describe(conflict.first),
                                      Describe(conflict.second), conflict.second.is_write});
      }
      profile_.conflicts[entry->second].lost_us +=
          recording_.parameters.Microseconds(conflict.lost_cycles * step.runs);
    }
  }

  static BankConflict::Operand Describe(const Access& access) {
    return {access.operand, static_cast<uint32_t>(access.address)};
  }

  Recording recording_;
  LaunchProfile profile_;
};

}  // namespace

std::unique_ptr<LaunchTimer> MakeLaunchTimer(const Launch& launch, const SessionOptions& options) {
  return std::make_unique<Timer>(launch, options);
}

}  // namespace ascsim
