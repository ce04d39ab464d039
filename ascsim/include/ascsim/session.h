// For programs that embed the model: choose a chip, launch kernels through ACL as usual, then
// read what the model saw.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/explanation.h"
#include "ascsim/finding.h"

namespace ascsim {

enum class CacheState : uint8_t {
  kWarm,  // A repeated launch: data is in L2 where it fits.
  kCold,  // The first launch: neither data nor code is in any cache.
  // As the contest's profiler measures: L2 is cleared, and code stays only on the cores that a
  // warm-up ran on.
  kReplay,
};

// As --cache spells it.
std::string_view Name(CacheState state);
// Throws std::invalid_argument for an unknown name.
CacheState CacheStateNamed(std::string_view name);

// Where Exp, Ln, Div and the like fall within their documented error allowance.
enum class Numerics : uint8_t { kNominal, kWorstCase };

// Factors on the least certain timing parameters, to see whether a choice depends on them.
struct TimingScales {
  double dispatch = 1;
  double code_fetch = 1;
  double memory_latency = 1;
  double scalar = 1;
};

inline constexpr int kMostWarmUps = 500;

struct SessionOptions {
  std::string chip;  // A SoC name, "910b" or "950". Empty: the kernel's architecture decides.
  bool check = true;
  bool time = false;
  bool compute_values = true;
  CacheState cache = CacheState::kWarm;
  int warm_ups = 5;  // Under kReplay, the launches before the timed one.
  Numerics numerics = Numerics::kNominal;
  double mhz = 0;        // Zero: the chip's own clock.
  int vector_cores = 0;  // What the platform queries answer. Zero: all that the chip has.
  // CPU seconds before a launch counts as hung. Zero: 10, plus 1 for each 4 MB of device memory.
  double time_limit_s = 0;
  TimingScales scales = {};
  // Carries a float64 shadow of each value; each launch then ends in a `rounding-error` finding.
  bool shadow = false;
};

// What the ASCSIM_* variables ask for. Throws std::invalid_argument, naming a bad one.
SessionOptions OptionsFromEnvironment();

// Makes every checked session of this process report host code that touches device memory, or the
// pinned memory of a queued copy, as the environment's session does. That takes page protection
// and a handler of SIGSEGV, so a library that embeds the model should leave it to its program.
void WatchHostCode();

// Modelled microseconds. Pipe times are busy times, as means over the cores of a kind.
struct ModelledTime {
  double task_us = 0;
  double error_us = 0;
  double vec_us = 0;
  double scalar_us = 0;
  double mte2_us = 0;
  double mte3_us = 0;
  double cube_us = 0;         // The others are of vector cores.
  uint64_t global_bytes = 0;  // What the cores read from global memory and wrote to it.
};

struct LaunchSummary {
  std::string kernel;
  uint32_t blocks = 0;
  std::optional<ModelledTime> time;
  std::string site;  // The launch's "file:line".
  // A digest of the set of source lines that issued an instruction. Launches that took other
  // branches differ in it.
  uint64_t lines_reached = 0;
};

struct SessionReport {
  std::vector<Finding> findings;
  std::vector<LaunchSummary> launches;
  std::optional<Explanation> explanation = {};
};

// While it lives, the launches of the thread that made it belong to it. Threads with sessions of
// their own run side by side. Launches outside any session are set up by the environment, which
// is how `ascsim run` and `ascsim prof` steer a program.
class Session {
 public:
  // Throws std::invalid_argument for an unknown chip.
  explicit Session(const SessionOptions& options);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Follows the values of the launches up to the next report, which will say why these elements
  // are wrong. The launches are a second run of those that made them, with the output at the device
  // address `data`. Throws std::invalid_argument for elements that the shape does not have.
  void Explain(const void* data, WrongOutput output);

  // All that happened since the last call.
  SessionReport TakeReport();

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace ascsim
