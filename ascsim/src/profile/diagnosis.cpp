#include "profile/diagnosis.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "chips/timing_parameters.h"
#include "timing/error_bar.h"

namespace ascsim {
namespace {

void Accumulate(Traffic& sum, const Traffic& part) {
  sum.copies += part.copies;
  sum.bytes += part.bytes;
  sum.l2_hits += part.l2_hits;
  sum.l2_misses += part.l2_misses;
}

std::string Bytes(double bytes) {
  if (bytes >= 1e9) return fmt::format("{:.2f} GB", bytes / 1e9);
  if (bytes >= 1e6) return fmt::format("{:.2f} MB", bytes / 1e6);
  return bytes >= 1e4 ? fmt::format("{:.1f} kB", bytes / 1e3) : fmt::format("{:.0f} B", bytes);
}

void AddLoads(const LaunchProfile& launch, bool of_cube, std::vector<PipeLoad>& loads) {
  if ((of_cube ? launch.mix.cube : launch.mix.vector) == 0) return;
  for (const Pipe pipe : PipesOf(of_cube)) {
    double busy_us = 0;
    double core_us = 0;
    for (const BlockProfile& block : launch.blocks) {
      if (block.is_cube != of_cube) continue;
      busy_us += block.busy_us[pipe] / launch.CoresOfKind(of_cube);
      core_us += (block.end_us - block.start_us) / launch.CoresOfKind(of_cube);
    }
    const char* kind = launch.mix.cube == 0 ? "" : of_cube ? "AIC " : "AIV ";
    loads.push_back(
        {std::string(kind) + NameOf(pipe), pipe, busy_us, core_us > 0 ? busy_us / core_us : 0});
  }
}

std::string CoresUsed(const LaunchProfile& launch) {
  std::string vector =
      fmt::format("{} of {} vector", launch.CoresOfKind(false), launch.chip->vector_cores);
  if (launch.mix.cube == 0) return vector;
  return fmt::format("{} of {} cube and {}", launch.CoresOfKind(true), launch.chip->cube_cores,
                     vector);
}

std::string Limit(const LaunchProfile& launch, const LaunchTotals& totals) {
  const double task_us = launch.time.task_us;
  const PipeLoad& load = totals.loads[totals.limiting_load];
  std::string text = fmt::format("{}, busy {:.0f}% of a core's time", load.label, 100 * load.share);
  if (totals.work_us < task_us / 2) {
    text +=
        fmt::format("; but starting the launch takes {:.2f} us", task_us - totals.longest_work_us);
  } else if (launch.memory_floor_us > 0.85 * task_us) {
    text += "; the chip's memory bandwidth is the limit";
  }
  return text;
}

std::string Floor(const LaunchProfile& launch) {
  if (launch.memory_floor_us == 0) return "none: the kernel does not touch global memory";
  return fmt::format("{:.3f} us for this traffic; the task takes {:.2f} times that",
                     launch.memory_floor_us, launch.time.task_us / launch.memory_floor_us);
}

std::string CodeFact(const LaunchProfile& launch) {
  double bytes = 0;
  double fetch_us = 0;
  size_t cold_cores = 0;
  for (const BlockProfile& block : launch.blocks) {
    bytes = std::max(bytes, block.code_bytes);
    fetch_us = std::max(fetch_us, block.fetch_us);
    cold_cores += block.fetch_us > 0 ? 1 : 0;
  }
  if (bytes == 0) return "";
  if (cold_cores == 0) return fmt::format("about {} run, none of it waited for", Bytes(bytes));
  return fmt::format("about {} run; {} cold core{} up to {:.2f} us for it", Bytes(bytes),
                     cold_cores, cold_cores == 1 ? " waits" : "s wait", fetch_us);
}

std::vector<Stall> StallsOf(const LaunchProfile& launch) {
  std::vector<Stall> stalls;
  const auto add = [&](bool is_on_cube, Pipe pipe, std::string cause, const LineProfile& line,
                       double us) {
    const double per_core_us = us / std::max(1U, launch.CoresOfKind(is_on_cube));
    if (per_core_us < 0.005 * launch.time.task_us) return;
    const char* kind = launch.mix.cube == 0 ? "" : is_on_cube ? "AIC " : "AIV ";
    stalls.push_back({std::string(kind) + NameOf(pipe), std::move(cause), &line, per_core_us});
  };
  for (const PipeWait& wait : launch.waits) {
    const std::string awaited = wait.awaited == Pipe::kAll ? "other cores" : NameOf(wait.awaited);
    add(wait.is_on_cube, wait.pipe, wait.is_for_room ? "room in " + awaited + "'s queue" : awaited,
        launch.lines[wait.line], wait.us);
  }
  for (const LineProfile& line : launch.lines) {
    add(line.is_on_cube, line.pipe, "its turn at a line", line,
        std::min(line.turn_us, line.busy_us));
  }
  std::ranges::stable_sort(stalls, std::greater(), &Stall::per_core_us);
  return stalls;
}

}  // namespace

std::string PlaceOf(const LineProfile& line) { return fmt::format("{}:{}", line.file, line.line); }

std::string CallersText(const LineProfile& line, size_t most_ways) {
  if (line.callers.empty()) return "";
  const size_t shown = std::min(line.callers.size(), most_ways);
  const size_t more = line.callers.size() - shown;
  return fmt::format(
      "called from {}{}", fmt::join(std::span(line.callers).first(shown), "; or from "),
      more > 0 ? fmt::format("; or in {} other way{}", more, more > 1 ? "s" : "") : "");
}

const char* NameOf(Pipe pipe) { return kTimedPipeNames[static_cast<size_t>(pipe)]; }

LaunchTotals::LaunchTotals(const LaunchProfile& launch) {
  const TimingParameters parameters = ParametersOf(*launch.chip, launch.mhz);
  const double start_us = parameters.Microseconds(parameters.launch.core_start_cycles);
  std::vector<double> work_of_core(launch.cores);
  for (const BlockProfile& block : launch.blocks) {
    core_us += (block.end_us - block.start_us) / launch.cores;
    work_of_core[block.core] += block.end_us - block.start_us - start_us;
    Accumulate(in, block.in);
    Accumulate(out, block.out);
    hbm_write_bytes += block.hbm_write_bytes;
    vector.Add(block.vector);
  }
  for (const double work : work_of_core) {
    work_us += work / launch.cores;
    longest_work_us = std::max(longest_work_us, work);
  }
  const ModelledTime& time = launch.time;
  busy_us = {{time.scalar_us, time.vec_us, time.mte2_us, time.mte3_us}};
  for (const bool of_cube : {true, false}) AddLoads(launch, of_cube, loads);
  // A copy pipe also counts as busy while it only waits for data, so a near tie goes to compute.
  const auto weight = [](const PipeLoad& load) {
    return load.busy_us * (load.pipe == Pipe::kVector || load.pipe == Pipe::kCube ? 1.1 : 1);
  };
  limiting_load = std::ranges::max_element(loads, {}, weight) - loads.begin();
  limiting_pipe = loads[limiting_load].pipe;
}

Diagnosis::Diagnosis(const LaunchProfile& launch) : totals(launch), advice(Advise(launch, totals)) {
  setting = fmt::format("{} at {:g} MHz, {} block{} on {} cores, {} cache", launch.chip->name,
                        launch.mhz, launch.BlockCount(), launch.BlockCount() == 1 ? "" : "s",
                        CoresUsed(launch), Name(launch.cache));
  const ModelledTime& time = launch.time;
  std::string throughput = fmt::format("{:.1f} GB/s: {} in, {} out",
                                       (totals.in.bytes + totals.out.bytes) / time.task_us / 1e3,
                                       Bytes(totals.in.bytes), Bytes(totals.out.bytes));
  if (const uint64_t lines = totals.in.l2_hits + totals.in.l2_misses; lines > 0) {
    throughput += fmt::format("; {:.0f}% of reads hit L2", 100.0 * totals.in.l2_hits / lines);
  }
  facts = {
      {"Task time", fmt::format("{:.3f} us +/- {:.2f} us (modelled), as for {}", time.task_us,
                                time.error_us, KindOf(launch).name)},
      {"Throughput", throughput},
      {"Memory floor", Floor(launch)},
      {"Limiting pipe", Limit(launch, totals)},
  };
  if (std::string code = CodeFact(launch); !code.empty())
    facts.push_back({"Code", std::move(code)});
  for (const LineProfile& line : launch.lines) {
    if (!line.is_approximate || line.pipe != Pipe::kVector) continue;
    facts.push_back({"Approximate",
                     fmt::format("the time of {} ({}): its instructions are ours, not the vendor's",
                                 line.call, PlaceOf(line))});
  }

  for (const LineProfile& line : launch.lines) {
    const uint32_t cores =
        line.pipe == Pipe::kScalar ? launch.cores : launch.CoresOfKind(line.is_on_cube);
    if (line.busy_us > 0) costly_lines.push_back({PlaceOf(line), &line, line.busy_us / cores});
  }
  std::stable_sort(costly_lines.begin(), costly_lines.end(),
                   [](const auto& a, const auto& b) { return a.per_core_us > b.per_core_us; });
  stalls = StallsOf(launch);
}

}  // namespace ascsim
