// What a launch's figures mean for its author. The summary and the page both show this.
#pragma once

#include <string>
#include <vector>

#include "timing/launch_profile.h"

namespace ascsim {

// One pipe of one kind of core.
struct PipeLoad {
  std::string label;
  Pipe pipe;
  double busy_us;
  double share;
};

// Sums and means over a launch's blocks. Times are per core, in microseconds.
struct LaunchTotals {
  explicit LaunchTotals(const LaunchProfile& launch);

  double Share(Pipe pipe) const { return core_us > 0 ? busy_us[pipe] / core_us : 0; }

  double core_us = 0;
  double work_us = 0;          // Core time, less what starting its blocks takes.
  double longest_work_us = 0;  // That of the busiest core.
  PerPipe<double> busy_us{};   // Of vector cores.
  std::vector<PipeLoad> loads;
  Pipe limiting_pipe = Pipe::kScalar;
  size_t limiting_load = 0;
  Traffic in;
  Traffic out;
  double hbm_write_bytes = 0;
  VectorUsage vector;
};

struct Fact {
  std::string label;
  std::string text;
};

struct CostlyLine {
  std::string place;  // "file:line"
  const LineProfile* line;
  double per_core_us;
};

// Why a pipe stood still.
struct Stall {
  std::string pipe;
  std::string cause;
  const LineProfile* line;
  double per_core_us;
};

struct Advice {
  double gain_us;
  std::string text;  // It ends with the gain.
};

struct Diagnosis {
  explicit Diagnosis(const LaunchProfile& launch);

  LaunchTotals totals;
  std::string setting;  // The chip, the clock, the cores and the cache state.
  std::vector<Fact> facts;
  std::vector<CostlyLine> costly_lines;  // Costliest first, as are the next two.
  std::vector<Stall> stalls;
  std::vector<Advice> advice;
};

// Most valuable first.
std::vector<Advice> Advise(const LaunchProfile& launch, const LaunchTotals& totals);

std::string PlaceOf(const LineProfile& line);
// "called from k.asc:20; or in 2 other ways". Empty for a line of the kernel itself.
std::string CallersText(const LineProfile& line, size_t most_ways = 1);
const char* NameOf(Pipe pipe);

}  // namespace ascsim
