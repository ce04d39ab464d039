// Chrome's trace-event format, which Perfetto opens: a process for each core, a thread for each
// pipe. Launches follow one another without a gap.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "profile/diagnosis.h"
#include "profile/formats.h"

namespace ascsim {
namespace {

// Viewers work in whole nanoseconds, and drop a span that rounding makes overlap its neighbour.
std::string Interval(double start_us, double end_us) {
  const double start = std::round(start_us * 1000);
  return fmt::format(R"("ts":{:.3f},"dur":{:.3f})", start / 1000,
                     (std::round(end_us * 1000) - start) / 1000);
}

std::string Label(const char* kind, uint32_t process, int thread, const std::string& name) {
  return fmt::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                     kind, process, thread, name);
}

}  // namespace

std::string JsonString(const std::string& text) {
  const std::string json = nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                                     nlohmann::json::error_handler_t::replace);
  std::string safe;
  for (const char letter : json) {
    if (letter == '<') {
      safe += "\\u003c";
    } else {
      safe += letter;
    }
  }
  return safe;
}

std::string TraceJson(Launches launches) {
  // Viewers treat id 0 as the idle task, so ids start at 1.
  constexpr uint32_t kLaunchProcess = 1;
  constexpr uint32_t kFirstCoreProcess = 2;
  std::vector<std::string> events = {Label("process", kLaunchProcess, 1, "launches (modelled)")};
  uint32_t cores = 0;
  int pipes = 0;
  double origin = 0;
  for (const LaunchProfile& launch : launches) {
    cores = std::max(cores, launch.cores);
    pipes = std::max(pipes, launch.PipeCount());
    events.push_back(fmt::format(
        R"({{"ph":"X","name":{},"pid":{},"tid":1,{},"args":{{"blocks":{},"timeline_is_cut":{}}}}})",
        JsonString(launch.kernel), kLaunchProcess, Interval(origin, origin + launch.time.task_us),
        launch.BlockCount(), launch.timeline_is_cut));
    std::vector<std::string> tails;
    for (const LineProfile& line : launch.lines) {
      tails.push_back(fmt::format(R"("name":{},"cat":"{}","args":{{"code":{})",
                                  JsonString(line.call), NameOf(line.pipe),
                                  JsonString(PlaceOf(line))));
    }
    for (const TimelineSpan& span : launch.timeline) {
      const uint32_t process = kFirstCoreProcess + launch.blocks[span.block].core;
      events.push_back(fmt::format(R"({{"ph":"X","pid":{},"tid":{},{},{},"block":{}}}}})", process,
                                   10 * process + static_cast<int>(launch.lines[span.line].pipe),
                                   Interval(origin + span.start_us, origin + span.end_us),
                                   tails[span.line], span.block / launch.mix.size()));
    }
    origin += launch.time.task_us;
  }
  for (uint32_t core = 0; core < cores; ++core) {
    const uint32_t process = kFirstCoreProcess + core;
    events.push_back(Label("process", process, 10 * process, fmt::format("core{}", core)));
    for (int pipe = 0; pipe < pipes; ++pipe) {
      events.push_back(Label("thread", process, 10 * process + pipe, kTimedPipeNames[pipe]));
    }
  }
  return fmt::format(
      "{{\"displayTimeUnit\":\"ns\",\"profilingType\":\"op\",\"schemaVersion\":1,"
      "\"traceEvents\":[\n{}\n]}}\n",
      fmt::join(events, ",\n"));
}

}  // namespace ascsim
