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

using Json = nlohmann::ordered_json;

// Viewers treat id 0 as the idle task, so ids start at 1.
constexpr uint32_t kLaunchProcess = 1;
constexpr uint32_t kFirstCoreProcess = 2;

uint32_t ThreadOf(uint32_t process, int pipe) { return 10 * process + pipe; }

Json Label(const char* kind, uint32_t process, uint32_t thread, const std::string& name) {
  return {
      {"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

// Viewers work in whole nanoseconds, and drop a span that rounding makes overlap its neighbour.
void Place(Json& event, uint32_t process, uint32_t thread, double start_us, double end_us) {
  const double start = std::round(start_us * 1000);
  event["pid"] = process;
  event["tid"] = thread;
  event["ts"] = start / 1000;
  event["dur"] = (std::round(end_us * 1000) - start) / 1000;
}

}  // namespace

std::string TraceJson(Launches launches) {
  // Each event becomes text at once: as a tree, a long trace would take hundreds of megabytes.
  std::vector<std::string> events;
  const auto add = [&](const Json& event) {
    events.push_back(event.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace));
  };
  add(Label("process_name", kLaunchProcess, 1, "launches (modelled)"));
  uint32_t cores = 0;
  int pipes = 0;
  double origin = 0;
  for (const LaunchProfile& launch : launches) {
    cores = std::max(cores, launch.cores);
    pipes = std::max(pipes, launch.PipeCount());
    Json whole = {
        {"ph", "X"},
        {"name", launch.kernel},
        {"args", {{"blocks", launch.BlockCount()}, {"timeline_is_cut", launch.timeline_is_cut}}}};
    Place(whole, kLaunchProcess, 1, origin, origin + launch.time.task_us);
    add(whole);

    std::vector<Json> of_line;
    for (const LineProfile& line : launch.lines) {
      of_line.push_back({{"ph", "X"},
                         {"name", line.call},
                         {"cat", NameOf(line.pipe)},
                         {"args", {{"code", PlaceOf(line)}}}});
      if (!line.callers.empty()) of_line.back()["args"]["callers"] = CallersText(line);
    }
    for (const TimelineSpan& span : launch.timeline) {
      const uint32_t process = kFirstCoreProcess + launch.blocks[span.block].core;
      Json merged;
      if (span.count > 1) {
        merged = of_line[span.line];
        merged["args"]["longest"] = merged["name"];
        merged["args"]["busy_us"] = span.busy_us;
        merged["name"] = fmt::format("{} calls", span.count);
      }
      Json& event = span.count > 1 ? merged : of_line[span.line];
      Place(event, process, ThreadOf(process, static_cast<int>(launch.lines[span.line].pipe)),
            origin + span.start_us, origin + span.end_us);
      event["args"]["block"] = span.block / launch.mix.size();
      add(event);
    }
    origin += launch.time.task_us;
  }
  for (uint32_t core = 0; core < cores; ++core) {
    const uint32_t process = kFirstCoreProcess + core;
    add(Label("process_name", process, ThreadOf(process, 0), fmt::format("core{}", core)));
    for (int pipe = 0; pipe < pipes; ++pipe) {
      add(Label("thread_name", process, ThreadOf(process, pipe), kTimedPipeNames[pipe]));
    }
  }
  return fmt::format(
      "{{\"displayTimeUnit\":\"ns\",\"profilingType\":\"op\",\"schemaVersion\":1,"
      "\"traceEvents\":[\n{}\n]}}\n",
      fmt::join(events, ",\n"));
}

}  // namespace ascsim
