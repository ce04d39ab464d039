// Each rule looks for one kind of waste and estimates what it costs a core.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "chips/timing_parameters.h"
#include "profile/diagnosis.h"

namespace ascsim {
namespace {

class Adviser {
 public:
  Adviser(const LaunchProfile& launch, const LaunchTotals& totals)
      : launch_(launch), totals_(totals), parameters_(ParametersOf(*launch.chip, launch.mhz)) {
    BankConflicts();
    Overlap();
    VectorEfficiency();
    SmallCopies();
    CacheHint();
    CoreCount();
    Balance();
    ScalarLoad();
    for (const LineProfile& line : launch.lines) {
      Alignment(line);
      FullBarrier(line);
    }
  }

  std::vector<std::string> Best() {
    constexpr size_t kMost = 8;
    std::stable_sort(items_.begin(), items_.end(),
                     [](const Item& a, const Item& b) { return a.gain_us > b.gain_us; });
    std::vector<std::string> texts;
    for (Item& item : items_) {
      if (texts.size() < kMost) texts.push_back(std::move(item.text));
    }
    return texts;
  }

 private:
  struct Item {
    double gain_us;
    std::string text;
  };

  template <typename... Args>
  void Say(double gain_us, fmt::format_string<Args...> format, Args&&... args) {
    items_.push_back({gain_us, fmt::format(format, std::forward<Args>(args)...)});
  }

  double Busy(Pipe pipe) const { return totals_.busy_us[pipe]; }
  double CopyUs() const { return std::max(Busy(Pipe::kMte2), Busy(Pipe::kMte3)); }
  double PerCoreUs(double cycles) const { return parameters_.Microseconds(cycles) / launch_.cores; }
  double PerBlock(uint64_t count) const { return 1.0 * count / launch_.blocks.size(); }
  bool Matters(double us) const { return us > 0.03 * launch_.time.task_us; }
  bool IsMemoryBound() const { return launch_.memory_floor_us > 0.85 * launch_.time.task_us; }

  static std::string Describe(const BankConflict::Operand& operand) {
    return fmt::format("{} at {:#x}{}", operand.name, operand.address,
                       operand.made_at.empty() ? "" : " (made at " + operand.made_at + ")");
  }

  void BankConflicts() {
    double all_lost_us = 0;
    for (const BankConflict& conflict : launch_.conflicts)
      all_lost_us += conflict.lost_us / launch_.cores;
    if (all_lost_us <= 0.03 * Busy(Pipe::kVector)) return;
    std::vector<BankConflict> conflicts = launch_.conflicts;
    std::stable_sort(conflicts.begin(), conflicts.end(),
                     [](const auto& a, const auto& b) { return a.lost_us > b.lost_us; });
    constexpr size_t kNamed = 3;
    for (size_t i = 0; i < std::min(conflicts.size(), kNamed); ++i) {
      const BankConflict& conflict = conflicts[i];
      const LineProfile& line = launch_.lines[conflict.line];
      const bool is_alone = conflict.first.name == conflict.second.name;
      const std::string cause =
          is_alone ? fmt::format("the blocks of {} clash with each other", Describe(conflict.first))
                   : fmt::format("buffers {} and {} clash", Describe(conflict.first),
                                 Describe(conflict.second));
      const char* remedy = is_alone ? "Use an odd block stride."
                           : conflict.second_is_written
                               ? "Place them a multiple of 256 bytes apart, or in different "
                                 "64 KB thirds of the Unified Buffer."
                               : "Place them 256 bytes apart modulo 512.";
      const double lost_us = conflict.lost_us / launch_.cores;
      Say(lost_us, "Bank conflict in {} at {}: {}, which costs {:.3f} us of vector time. {}",
          line.call, PlaceOf(line), cause, lost_us, remedy);
    }
    if (conflicts.size() > kNamed) {
      Say(conflicts[kNamed].lost_us / launch_.cores,
          "In all, {} calls have bank conflicts, which make up {:.0f}% of the vector time.",
          conflicts.size(), 100 * all_lost_us / Busy(Pipe::kVector));
    }
  }

  // Overlap could hide the shorter of the two behind the longer.
  void Overlap() {
    const double hideable = std::min(Busy(Pipe::kVector), CopyUs());
    const double exposed = totals_.work_us - std::max(Busy(Pipe::kVector), CopyUs());
    if (!Matters(hideable) || exposed < 0.8 * hideable) return;
    const double tiles = PerBlock(totals_.out.copies);
    if (tiles >= 4 && totals_.limiting_pipe != Pipe::kScalar &&
        exposed > 3 * (Busy(Pipe::kVector) + Busy(Pipe::kMte2) + Busy(Pipe::kMte3)) / tiles / 2) {
      Say(exposed,
          "Copies and compute do not overlap: the busier of the two is idle for {:.2f} us. Double "
          "buffer the tiles (InitBuffer(queue, 2, bytes), or two sets of buffers and flags).",
          exposed);
    } else if (tiles < 2 && hideable > 0.5) {
      Say(hideable / 2,
          "Copies and compute do not overlap, because each core has a single tile. Cut it in two "
          "or more and double buffer them.");
    }
  }

  void VectorEfficiency() {
    if (IsMemoryBound() || totals_.Share(Pipe::kVector) < 0.3) return;
    const VectorUsage& usage = totals_.vector;
    const double vector_us = Busy(Pipe::kVector);
    const double start_up_us = PerCoreUs(usage.start_up_cycles);
    if (start_up_us > 0.25 * vector_us && PerBlock(totals_.out.copies) >= 2) {
      Say(start_up_us / 2,
          "Starting vector instructions takes {:.0f}% of the vector time. Use longer tiles.",
          100 * start_up_us / vector_us);
    }
    if (!parameters_.has_vector_registers) return;
    const double copied = std::max(1.0, 1.0 * totals_.in.bytes + totals_.out.bytes);
    const double passes = (usage.bytes_read + usage.bytes_written) / copied;
    const double stall_us = PerCoreUs(usage.stall_cycles);
    if (passes > 4 && totals_.in.bytes > 0) {
      Say(vector_us / 2,
          "The vector unit moves {:.0f} times the bytes that are copied, because temporaries go "
          "through the Unified Buffer. Keep them in registers with a __simd_vf__ function, or "
          "build with --cce-simd-vf-fusion=true.",
          passes);
    } else if (stall_us > 0.25 * vector_us) {
      Say(stall_us / 2,
          "Vector functions wait on latencies for {:.0f}% of their time. Shorten the dependent "
          "chain, split a long loop in two, or give each call more trips.",
          100 * stall_us / vector_us);
    }
  }

  void SmallCopies() {
    const uint64_t copies = totals_.in.copies + totals_.out.copies;
    if (PerBlock(copies) < 8 || IsMemoryBound() || CopyUs() < totals_.work_us / 2) return;
    const double mean_bytes = 1.0 * (totals_.in.bytes + totals_.out.bytes) / copies;
    if (mean_bytes >= kEfficientCopyBytes) return;
    Say(CopyUs() * (1 - mean_bytes / kEfficientCopyBytes) / 2,
        "Copies average {:.0f} bytes, so their latency outweighs their data. Move 16 KB or more at "
        "a time.",
        mean_bytes);
  }

  void Alignment(const LineProfile& line) {
    if (line.misaligned_bursts == 0) return;
    const double extra_bytes = line.misaligned_bursts * parameters_.memory.straddle_bytes;
    const double lost_us =
        line.busy_us / launch_.cores * extra_bytes / (extra_bytes + line.copied_bytes);
    if (!Matters(lost_us)) return;
    Say(lost_us,
        "{} at {} starts its bursts off 512-byte boundaries, which adds {:.0f}% to its traffic. "
        "Align each core's slice and each row to 512 bytes.",
        line.call, PlaceOf(line), 100 * extra_bytes / line.copied_bytes);
  }

  void FullBarrier(const LineProfile& line) {
    const double idle_us = totals_.work_us - Busy(totals_.limiting_pipe);
    if (PerBlock(line.full_drains) < 4 || !Matters(idle_us)) return;
    Say(idle_us / 2,
        "{} at {} waits for every pipe inside a loop, which stops them from overlapping. Order "
        "only the two pipes concerned, or keep the work on the vector pipe.",
        line.call, PlaceOf(line));
  }

  void CacheHint() {
    const bool has_hint = std::any_of(launch_.lines.begin(), launch_.lines.end(),
                                      [](const LineProfile& line) { return line.bypasses_l2; });
    if (has_hint || totals_.in.l2_hits > totals_.in.l2_misses / 10) return;
    // Without the reads, L2 would have room for this much more of the output.
    const double read_share =
        1.0 * totals_.in.bytes / std::max<uint64_t>(1, totals_.in.bytes + totals_.out.bytes);
    const double spared_bytes =
        std::min(totals_.hbm_write_bytes, read_share * parameters_.l2_bytes);
    const double gain_us = spared_bytes / parameters_.memory.hbm_write_gb_per_s / 1e3;
    if (!IsMemoryBound() || !Matters(gain_us)) return;
    Say(gain_us,
        "Input that is read once pushes the output out of L2. "
        "SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on the inputs would spare about {:.0f} us "
        "of write-backs.",
        gain_us);
  }

  // With n cores a launch takes about work / n + dispatch * n.
  void CoreCount() {
    const uint32_t cores = launch_.cores;
    const double dispatch_us = parameters_.launch.dispatch_ns / 1000;
    if (const size_t blocks = launch_.blocks.size(); blocks > cores) {
      const double lost_us = launch_.time.task_us - totals_.longest_work_us - 2;
      if (Matters(lost_us)) {
        Say(lost_us,
            "{} blocks share {} cores, and each pays to start. Launch {} and loop in them.", blocks,
            cores, cores);
      }
      return;
    }
    const double divisible_us = DivisibleUs() * cores;
    const double best = std::clamp(std::round(std::sqrt(divisible_us / dispatch_us)), 1.0,
                                   1.0 * launch_.chip->vector_cores);
    const auto estimate = [&](double n) {
      return std::max(divisible_us / n, launch_.memory_floor_us) + dispatch_us * n;
    };
    const double gain_us = estimate(cores) - estimate(best);
    if (gain_us < 0.1 * launch_.time.task_us) return;
    Say(gain_us,
        "Each core adds {:.0f} ns to the launch, so this much work suits about {:.0f} cores rather "
        "than {}.",
        1000 * dispatch_us, best, cores);
  }

  // The part of a core's work that shrinks when more cores share it.
  double DivisibleUs() const {
    const MemoryParameters& memory = parameters_.memory;
    const double latency_us = (memory.hbm_read_ns + memory.write_ns) / 1000;
    const double streaming_us = PerCoreUs(totals_.in.bytes / memory.port_in_bytes_per_cycle +
                                          totals_.out.bytes / memory.port_out_bytes_per_cycle);
    if (PerBlock(totals_.out.copies) >= 2)
      return std::max(streaming_us, totals_.work_us - latency_us - SetUpUs());
    return std::max(streaming_us + Busy(Pipe::kVector) - PerCoreUs(totals_.vector.start_up_cycles),
                    totals_.work_us - latency_us - SetUpUs() - Busy(Pipe::kVector));
  }

  void Balance() {
    const double excess_us = totals_.longest_work_us - totals_.work_us;
    if (IsMemoryBound() || excess_us < 0.15 * launch_.time.task_us) return;
    Say(excess_us,
        "The busiest core works {:.2f} us and the average one {:.2f} us. Split the work more "
        "evenly.",
        totals_.longest_work_us, totals_.work_us);
  }

  double SetUpUs() const {
    double set_up_us = 0;
    for (const LineProfile& line : launch_.lines) {
      if (line.sets_up_pipe) set_up_us += line.busy_us / launch_.cores;
    }
    return set_up_us;
  }

  void ScalarLoad() {
    if (SetUpUs() > 0.08 * launch_.time.task_us) {
      Say(SetUpUs(),
          "Setting up TPipe and its buffers takes {:.2f} us. For so short a kernel, place "
          "LocalTensors by address and order them with flags.",
          SetUpUs());
    } else if (totals_.limiting_pipe == Pipe::kScalar &&
               totals_.work_us > launch_.time.task_us / 2) {
      Say(Busy(Pipe::kScalar) / 2,
          "The scalar unit is the limit. Replace GetValue and SetValue loops with vector calls, "
          "and make fewer queue calls by using longer tiles.");
    }
  }

  const LaunchProfile& launch_;
  const LaunchTotals& totals_;
  TimingParameters parameters_;
  std::vector<Item> items_;
};

}  // namespace

std::vector<std::string> Advise(const LaunchProfile& launch, const LaunchTotals& totals) {
  // The rules reason about one kind of core.
  if (launch.blocks.empty() || launch.mix.cube > 0) return {};
  return Adviser(launch, totals).Best();
}

}  // namespace ascsim
