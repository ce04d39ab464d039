// Each rule looks for one kind of waste, and works out from the profile what mending it would save.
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
    for (const BlockProfile& block : launch.blocks) {
      const bool works = block.in.copies + block.out.copies > 0 || block.busy_us[Pipe::kVector] > 0;
      working_blocks_ += works ? 1 : 0;
    }
    if (working_blocks_ == 0) working_blocks_ = launch.blocks.size();
    BankConflicts();
    Overlap();
    VectorEfficiency();
    SmallCopies();
    CacheHint();
    ColdCores();
    CoreCount();
    Balance();
    SetUp();
    ScalarLoad();
    FullBarrier();
    for (const LineProfile& line : launch.lines) {
      Alignment(line);
      SharedLine(line);
    }
  }

  std::vector<Advice> Best() {
    constexpr size_t kMost = 8;
    std::ranges::stable_sort(advice_, std::greater(), &Advice::gain_us);
    advice_.resize(std::min(advice_.size(), kMost));
    return std::move(advice_);
  }

 private:
  template <typename... Args>
  void Say(double gain_us, fmt::format_string<Args...> format, Args&&... args) {
    const double task_us = launch_.time.task_us;
    if (gain_us < 0.01 * task_us) return;
    advice_.push_back({gain_us, fmt::format(format, std::forward<Args>(args)...) +
                                    fmt::format(" Modelled gain: about {:.2f} us ({:.0f}%).",
                                                gain_us, 100 * gain_us / task_us)});
  }

  // Times are those of one core that has work.
  double WorkingCores() const { return std::min<double>(working_blocks_, launch_.cores); }
  double Busy(Pipe pipe) const {
    return totals_.busy_us[pipe] * (pipe == Pipe::kScalar ? 1 : launch_.cores / WorkingCores());
  }
  double PerCore(double us) const { return us / WorkingCores(); }
  double PerCoreUs(double cycles) const { return PerCore(parameters_.Microseconds(cycles)); }
  double PerBlock(uint64_t count) const { return 1.0 * count / working_blocks_; }
  double CopyUs() const { return std::max(Busy(Pipe::kMte2), Busy(Pipe::kMte3)); }
  double Tiles() const { return PerBlock(std::max(totals_.out.copies, uint64_t{1})); }
  bool Matters(double us) const { return us > 0.03 * launch_.time.task_us; }
  bool IsMemoryBound() const { return launch_.memory_floor_us > 0.85 * launch_.time.task_us; }

  double StreamingUs() const {
    const MemoryParameters& memory = parameters_.memory;
    double hbm_bytes = 0;
    for (const BlockProfile& block : launch_.blocks) hbm_bytes += block.hbm_read_bytes;
    const double reading = std::max(totals_.in.bytes / memory.port_in_bytes_per_cycle,
                                    std::min<double>(hbm_bytes, totals_.in.bytes) /
                                        parameters_.BytesPerCycle(memory.core_miss_gb_per_s));
    return PerCoreUs(reading + totals_.out.bytes / memory.port_out_bytes_per_cycle);
  }

  template <typename Wanted>
  double ScalarUs(Wanted is_wanted) const {
    double us = 0;
    for (const LineProfile& line : launch_.lines) {
      if (line.pipe == Pipe::kScalar && is_wanted(line)) us += line.busy_us / launch_.cores;
    }
    return us;
  }

  double StartUs() const { return parameters_.Microseconds(parameters_.launch.core_start_cycles); }

  // What a block then takes however little work it has: its start, one read and one write.
  double FixedUs() const {
    const MemoryParameters& memory = parameters_.memory;
    const double read_ns = totals_.in.l2_misses > 0 ? memory.hbm_read_ns : memory.l2_read_ns;
    const double latency_ns =
        (totals_.in.copies > 0 ? read_ns : 0) + (totals_.out.copies > 0 ? memory.write_ns : 0);
    const double rounds = 1.0 * launch_.blocks.size() / launch_.cores;
    const double start_up_us = ScalarUs([](const LineProfile& line) { return line.is_start_up; }) +
                               PerCoreUs(totals_.vector.start_up_cycles) / Tiles();
    return start_up_us / rounds + latency_ns / 1000;
  }

  // The part of a core's work that shrinks when more cores share it.
  double DivisibleUs() const { return std::max(0.0, totals_.longest_work_us - FixedUs()); }

  double AllDivisibleUs() const {
    const double fixed_us = StartUs() + FixedUs();
    double us = 0;
    for (const BlockProfile& block : launch_.blocks) {
      us += std::max(0.0, block.end_us - block.start_us - fixed_us);
    }
    return us;
  }

  // As much of `us` as shows in the task time, if `pipe` is relieved of it and the rest stays.
  double Relief(Pipe pipe, double us) const {
    double others = std::max(launch_.memory_floor_us, StreamingUs());
    if (pipe != Pipe::kVector) others = std::max(others, Busy(Pipe::kVector));
    const double slack = Tiles() < 2 ? us : totals_.longest_work_us - others;
    return std::clamp(slack, 0.0, us);
  }

  // What perfect overlap of the tiles would save.
  double ExposedUs() const {
    const double busiest = std::max({Busy(Pipe::kVector), CopyUs(), StreamingUs(),
                                     Busy(Pipe::kScalar), launch_.memory_floor_us});
    return std::max(0.0, (totals_.work_us - busiest - FixedUs()) * (1 - 1 / Tiles()));
  }

  // How many times longer the tiles could be.
  double Room() const {
    const double usable = launch_.chip->unified_bytes - launch_.chip->reserved_unified_bytes;
    return std::min(Tiles(), usable / std::max(launch_.unified_bytes_used, 1U));
  }

  template <typename Wanted>
  const LineProfile* CostliestLine(Wanted is_wanted) const {
    const LineProfile* costliest = nullptr;
    for (const LineProfile& line : launch_.lines) {
      if (is_wanted(line) && (costliest == nullptr || line.busy_us > costliest->busy_us)) {
        costliest = &line;
      }
    }
    return costliest;
  }

  template <typename Wanted>
  const PipeWait* LongestWait(Wanted is_wanted) const {
    const PipeWait* longest = nullptr;
    for (const PipeWait& wait : launch_.waits) {
      if (is_wanted(wait) && (longest == nullptr || wait.us > longest->us)) longest = &wait;
    }
    return longest;
  }

  static std::string Describe(const LineProfile& line) {
    const std::string callers = CallersText(line);
    return fmt::format("{} at {}{}", line.call, PlaceOf(line),
                       callers.empty() ? "" : " (" + callers + ")");
  }

  std::string Describe(const BankConflict::Operand& operand) const {
    const auto buffer = std::ranges::find_if(launch_.buffers, [&](const BufferProfile& each) {
      return operand.address - each.address < each.bytes;
    });
    if (buffer == launch_.buffers.end())
      return fmt::format("{} at {:#x}", operand.name, operand.address);
    if (buffer->name.empty()) {
      return fmt::format("{} at {:#x} (made at {}:{})", operand.name, operand.address, buffer->file,
                         buffer->line);
    }
    const uint32_t offset = operand.address - buffer->address;
    return fmt::format("{}{} ({})", buffer->name,
                       offset > 0 ? fmt::format(" from byte {}", offset) : "", operand.name);
  }

  void BankConflicts() {
    double all_lost_us = 0;
    for (const BankConflict& conflict : launch_.conflicts) all_lost_us += PerCore(conflict.lost_us);
    if (all_lost_us <= 0.03 * Busy(Pipe::kVector)) return;
    std::vector<BankConflict> conflicts = launch_.conflicts;
    std::ranges::stable_sort(conflicts, std::greater(), &BankConflict::lost_us);
    constexpr size_t kNamed = 3;
    for (size_t i = 0; i < std::min(conflicts.size(), kNamed); ++i) {
      const BankConflict& conflict = conflicts[i];
      const bool is_alone = conflict.first.name == conflict.second.name;
      const std::string cause =
          is_alone
              ? fmt::format("the blocks of {} clash with each other", Describe(conflict.first))
              : fmt::format("{} and {} clash", Describe(conflict.first), Describe(conflict.second));
      const char* remedy = is_alone ? "Use an odd block stride."
                           : conflict.second_is_written
                               ? "Place them a multiple of 256 bytes apart, or in different "
                                 "64 KB thirds of the Unified Buffer."
                               : "Place them 256 bytes apart modulo 512.";
      const double lost_us = PerCore(conflict.lost_us);
      Say(Relief(Pipe::kVector, lost_us),
          "Bank conflict in {}: {}, which costs {:.3f} us of vector time. {}",
          Describe(launch_.lines[conflict.line]), cause, lost_us, remedy);
    }
    if (conflicts.size() > kNamed) {
      Say(Relief(Pipe::kVector, all_lost_us),
          "In all, {} calls have bank conflicts, which make up {:.0f}% of the vector time.",
          conflicts.size(), 100 * all_lost_us / Busy(Pipe::kVector));
    }
  }

  void Overlap() {
    const double hideable = std::min(Busy(Pipe::kVector), CopyUs());
    if (Tiles() < 2 && hideable > 0.5) {
      Say(std::min(hideable, StreamingUs()) / 2 - PerCoreUs(totals_.vector.start_up_cycles),
          "Copies and compute do not overlap, because each core has a single tile. Cut it in two "
          "or more and double buffer them.");
    }
    if (Tiles() < 3 || !Matters(ExposedUs())) return;
    const auto is_single = [&](const LineProfile& line) {
      return line.copied_bytes > 0 && !line.alternates_buffers &&
             PerBlock(line.calls) > 0.75 * Tiles();
    };
    if (const LineProfile* single = CostliestLine(is_single)) {
      Say(ExposedUs(),
          "Copies and compute do not overlap: {} always uses the same buffer. Double buffer the "
          "tiles (InitBuffer(queue, 2, bytes), or two sets of buffers and flags){}.",
          Describe(*single), Room() < 2 ? ", with shorter tiles so that they fit" : "");
      return;
    }
    // The scalar unit issues in order, so while it waits the next read is not even queued.
    const PipeWait* stall = LongestWait([](const PipeWait& wait) {
      return wait.pipe == Pipe::kScalar && !wait.is_for_room && wait.awaited != Pipe::kAll;
    });
    const LineProfile* read =
        CostliestLine([](const LineProfile& line) { return line.pipe == Pipe::kMte2; });
    if (stall == nullptr || read == nullptr || PerCore(stall->us) < ExposedUs() / 2) return;
    double read_wait_us = 0;
    for (const PipeWait& wait : launch_.waits) {
      if (wait.awaited == Pipe::kMte2 && wait.pipe != Pipe::kScalar) read_wait_us += wait.us;
      if (&wait == stall && wait.awaited == Pipe::kMte2) read_wait_us += wait.us;
    }
    const double gain_us = std::min({ExposedUs(), Busy(Pipe::kMte2), PerCore(read_wait_us)});
    if (!Matters(gain_us) || PerCore(read_wait_us) < Busy(Pipe::kMte2) / 2) return;
    Say(gain_us,
        "The next tile is not prefetched: {} is issued only after {} has waited for {}. Copy the "
        "next tile in before computing this one.",
        Describe(*read), Describe(launch_.lines[stall->line]), NameOf(stall->awaited));
  }

  void VectorEfficiency() {
    if (IsMemoryBound() || totals_.Share(Pipe::kVector) < 0.3) return;
    const VectorUsage& usage = totals_.vector;
    const double vector_us = Busy(Pipe::kVector);
    const double start_up_us = PerCoreUs(usage.start_up_cycles);
    if (start_up_us > 0.25 * vector_us && Room() >= 2) {
      const double factor = std::min(Room(), 8.0);
      Say(Relief(Pipe::kVector, start_up_us * (1 - 1 / factor)),
          "Starting vector instructions takes {:.0f}% of the vector time. Use longer tiles: there "
          "is room for {:.0f} times the length.",
          100 * start_up_us / vector_us, std::floor(factor));
    }
    if (!parameters_.has_vector_registers) return;
    const double copied = std::max(1.0, 1.0 * totals_.in.bytes + totals_.out.bytes);
    const double passes = (usage.bytes_read + usage.bytes_written) / copied;
    const double stall_us = PerCoreUs(usage.stall_cycles);
    if (passes > 4 && totals_.in.bytes > 0) {
      Say(Relief(Pipe::kVector, vector_us / 2),  // As between the rows gelu_mem and gelu_vf.
          "The vector unit moves {:.0f} times the bytes that are copied, because temporaries go "
          "through the Unified Buffer. Keep them in registers, in one loop of one __simd_vf__ "
          "function{}.",
          passes, launch_.vf_fusion ? "" : ", or build with --cce-simd-vf-fusion=true");
    } else if (stall_us > 0.25 * vector_us) {
      Say(Relief(Pipe::kVector, stall_us / 2),
          "Vector functions wait on latencies for {:.0f}% of their time. Shorten the dependent "
          "chain, split a long loop in two, or give each call more iterations.",
          100 * stall_us / vector_us);
    }
  }

  void SmallCopies() {
    const uint64_t copies = totals_.in.copies + totals_.out.copies;
    if (PerBlock(copies) < 8 || IsMemoryBound() || CopyUs() < totals_.work_us / 2) return;
    const double mean_bytes = 1.0 * (totals_.in.bytes + totals_.out.bytes) / copies;
    if (mean_bytes >= kEfficientCopyBytes || (totals_.out.copies > 0 && Room() < 2)) return;
    Say(Relief(Pipe::kMte2, (totals_.work_us - StreamingUs()) * (1 - mean_bytes / 16384)),
        "Copies average {:.0f} bytes, so their latency outweighs their data. Move 16 KB or more at "
        "a time.",
        mean_bytes);
  }

  void Alignment(const LineProfile& line) {
    if (line.misaligned_bursts == 0) return;
    const double extra_bytes = line.misaligned_bursts * parameters_.memory.straddle_bytes;
    const double port_us = PerCoreUs(extra_bytes / parameters_.memory.port_in_bytes_per_cycle);
    const double all_bytes = extra_bytes + totals_.in.bytes + totals_.out.bytes;
    const double lost_us = std::max(port_us, launch_.memory_floor_us * extra_bytes / all_bytes);
    if (!Matters(lost_us) || Busy(Pipe::kVector) > CopyUs()) return;
    Say(lost_us,
        "{} starts its bursts off 512-byte boundaries, which adds {:.0f}% to its traffic. Align "
        "each core's slice and each row to 512 bytes.",
        Describe(line), 100 * extra_bytes / line.copied_bytes);
  }

  void SharedLine(const LineProfile& line) {
    if (line.turn_us < line.busy_us / 2 || PerBlock(line.calls) < 2) return;
    // Copies in flight wait side by side, so only the pipe's own time can be won.
    const double alone_us = PerBlock(line.calls) * parameters_.memory.write_ns / 1000;
    const double gain_us = Relief(line.pipe, PerCore(line.busy_us) - alone_us);
    if (!Matters(gain_us)) return;
    Say(gain_us,
        "Cores take turns at the 512-byte lines that {} touches. Give each core whole lines, and "
        "move them in one copy.",
        Describe(line));
  }

  void FullBarrier() {
    const PipeWait* wait = LongestWait([&](const PipeWait& each) {
      return each.pipe == Pipe::kScalar && PerBlock(launch_.lines[each.line].full_drains) >= 4;
    });
    if (wait == nullptr) return;
    const double idle_us = totals_.work_us - Busy(totals_.limiting_pipe) - FixedUs();
    const double gain_us = std::min(idle_us, PerCore(wait->us));
    if (!Matters(gain_us)) return;
    const LineProfile& line = launch_.lines[wait->line];
    Say(gain_us, "{} waits for every pipe inside a loop, which stops them from overlapping. {}",
        Describe(line),
        line.is_scalar_code ? "Keep the value on the vector pipe, with Brcb for instance."
                            : "Order only the two pipes concerned.");
  }

  void CacheHint() {
    const bool has_hint = std::ranges::any_of(launch_.lines, &LineProfile::bypasses_l2);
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
        "SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on the inputs would spare write-backs.");
  }

  // When the last of so many blocks starts its work, counted from the first.
  double DispatchUs(uint32_t blocks) const {
    const LaunchParameters& launch = parameters_.launch;
    const uint32_t later_groups = (blocks - 1) / launch.dispatch_blocks;
    return later_groups *
           (launch.dispatch_ns + (launch_.loads_tiling ? launch.tiling_turn_ns : 0)) / 1000;
  }

  // With these, the warm-ups reach every core, and each core runs the same block every time.
  uint32_t FewestWarmBlocks() const {
    if (launch_.cache != CacheState::kReplay) return 1;
    const uint32_t cores = launch_.chip->vector_cores;
    uint32_t blocks = 1;
    while (blocks < cores && (blocks * launch_.warm_ups < cores || cores % blocks != 0)) ++blocks;
    return blocks;
  }

  void ColdCores() {
    const BlockProfile& slowest =
        *std::ranges::max_element(launch_.blocks, {}, &BlockProfile::end_us);
    if (launch_.cache == CacheState::kWarm && slowest.fetch_us > 0) {
      return Say(slowest.fetch_us,
                 "The kernel runs about {:.0f} KB of code, more than the instruction cache holds. "
                 "Unroll less, and call a long function from one place.",
                 slowest.code_bytes / 1024);
    }
    const uint32_t blocks = FewestWarmBlocks();
    if (launch_.cache != CacheState::kReplay || launch_.blocks.size() >= blocks ||
        launch_.warm_ups == 0 || !Matters(slowest.fetch_us)) {
      return;
    }
    // Blocks that return at once are done before the others, unless they start much later.
    const double later_us = DispatchUs(blocks) - DispatchUs(launch_.blocks.size());
    const double work_us = Busy(Pipe::kVector) + Busy(Pipe::kMte2) + Busy(Pipe::kMte3);
    Say(slowest.fetch_us - std::max(0.0, later_us - work_us),
        "The profiler's {} warm-ups do not reach the cores of this launch, which spend {:.2f} us "
        "on fetching about {:.1f} KB of code. Launch {} blocks, and let those without work return "
        "at once.",
        launch_.warm_ups, slowest.fetch_us, slowest.code_bytes / 1024, blocks);
  }

  void CoreCount() {
    const uint32_t cores = launch_.cores;
    if (const size_t blocks = launch_.blocks.size(); blocks > cores) {
      const double busiest =
          std::max({Busy(Pipe::kVector), StreamingUs(), launch_.memory_floor_us});
      const double lost_us = launch_.time.task_us - launch_.blocks.front().start_us -
                             DispatchUs(cores) - StartUs() - FixedUs() - busiest;
      if (Matters(lost_us)) {
        Say(lost_us,
            "{} blocks share {} cores, and each pays to start. Launch {} and loop in them.", blocks,
            cores, cores);
      }
      return;
    }
    double divisible_us = AllDivisibleUs();
    // Cores that wait for the memory take longer than their work does.
    if (launch_.memory_floor_us > DivisibleUs() / 2) {
      divisible_us = std::min(divisible_us, WorkingCores() * (StreamingUs() + Busy(Pipe::kVector)));
    }
    const auto estimate = [&](uint32_t n) {
      return std::max(divisible_us / n + DispatchUs(n), launch_.memory_floor_us);
    };
    // No core can take less than a line of the data.
    const uint64_t lines = std::max(totals_.in.bytes, totals_.out.bytes) / kL2LineBytes;
    const uint32_t fewest = std::min(FewestWarmBlocks(), cores);
    const uint32_t most = lines == 0 && totals_.in.copies + totals_.out.copies == 0
                              ? launch_.chip->vector_cores
                              : std::clamp<uint64_t>(lines, cores, launch_.chip->vector_cores);
    uint32_t best = cores;
    for (uint32_t n = fewest; n <= most; ++n) {
      if (estimate(n) < estimate(best)) best = n;
    }
    const double gain_us = estimate(cores) - estimate(best);
    if (gain_us < 0.08 * launch_.time.task_us) return;
    Say(gain_us,
        "Each core adds {:.0f} ns to the launch, so this much work suits about {} cores rather "
        "than {}.",
        1000 * DispatchUs(parameters_.launch.dispatch_blocks + 1) /
            parameters_.launch.dispatch_blocks,
        best, cores);
  }

  void Balance() {
    if (IsMemoryBound() || launch_.blocks.size() > launch_.cores) return;
    const double last_end_us = launch_.time.task_us;
    // Shared evenly, the work ends on the core that starts last.
    const double even_end_us =
        launch_.blocks.back().start_us + StartUs() + FixedUs() + AllDivisibleUs() / launch_.cores;
    if (last_end_us - even_end_us < 0.15 * launch_.time.task_us) return;
    Say(last_end_us - even_end_us,
        "The busiest core works {:.2f} us and the average one {:.2f} us. Split the work more "
        "evenly.",
        totals_.longest_work_us, totals_.work_us);
  }

  void SetUp() {
    const double set_up_us = ScalarUs([](const LineProfile& line) { return line.sets_up_pipe; });
    if (set_up_us < 0.08 * launch_.time.task_us) return;
    Say(set_up_us,
        "Setting up TPipe and its buffers takes {:.2f} us. For so short a kernel, place "
        "LocalTensors by address and order them with flags.",
        set_up_us);
  }

  void ScalarLoad() {
    const auto is_work = [](const LineProfile& line) {
      return line.pipe == Pipe::kScalar && !line.is_start_up;
    };
    const double work_us = ScalarUs(is_work);
    if (totals_.limiting_pipe != Pipe::kScalar || work_us < launch_.time.task_us / 3) return;
    const LineProfile& line = *CostliestLine(is_work);
    const double gain_us = Relief(Pipe::kScalar, work_us);
    const auto issues = [&](const LineProfile& each) {
      return is_work(each) && !each.is_scalar_code;
    };
    if (ScalarUs(issues) > work_us / 2) {
      if (Room() < 2) return;
      return Say(gain_us * (1 - 1 / Room()),
                 "The scalar unit is the limit, and spends most of its time on issuing calls such "
                 "as {}. Make fewer of them, on longer tiles.",
                 Describe(line));
    }
    Say(gain_us,
        "The scalar unit is the limit, and its costliest part is {}. Do that work with vector "
        "calls, on tiles that DataCopy brings in.",
        Describe(line));
  }

  const LaunchProfile& launch_;
  const LaunchTotals& totals_;
  TimingParameters parameters_;
  size_t working_blocks_ = 0;
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> Advise(const LaunchProfile& launch, const LaunchTotals& totals) {
  // The rules reason about one kind of core.
  if (launch.blocks.empty() || launch.mix.cube > 0) return {};
  return Adviser(launch, totals).Best();
}

}  // namespace ascsim
