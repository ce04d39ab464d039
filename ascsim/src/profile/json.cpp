// profile.json, and two of them side by side.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "model/source_lines.h"
#include "profile/diagnosis.h"
#include "profile/formats.h"

namespace ascsim {
namespace {

using Json = nlohmann::ordered_json;

Json Described(const LaunchGroup& group, SourceLines& sources) {
  const LaunchProfile& launch = *group.launch;
  const Diagnosis diagnosis(launch);
  Json lines = Json::array();
  for (const LineProfile& line : launch.lines) {
    lines.push_back(
        {{"file", line.file},
         {"line", line.line},
         {"source", sources.Text(line.file, line.line)},
         {"callers", line.callers},
         {"call", line.call},
         {"pipe", NameOf(line.pipe)},
         {"calls", line.calls},
         {"approximate", line.is_approximate},
         {"busy_us", line.busy_us / std::max(1U, launch.CoresOfKind(line.is_on_cube))}});
  }
  Json waits = Json::array();
  for (const Stall& stall : diagnosis.stalls) {
    waits.push_back({{"pipe", stall.pipe},
                     {"for", stall.cause},
                     {"file", stall.line->file},
                     {"line", stall.line->line},
                     {"callers", stall.line->callers},
                     {"call", stall.line->call},
                     {"us", stall.per_core_us}});
  }
  Json buffers = Json::array();
  for (const BufferProfile& buffer : launch.buffers) {
    buffers.push_back({{"name", buffer.name},
                       {"offset", buffer.address},
                       {"bytes", buffer.bytes},
                       {"file", buffer.file},
                       {"line", buffer.line}});
  }
  Json advice = Json::array();
  Json gains = Json::array();
  for (const auto& [gain_us, text] : diagnosis.advice) {
    advice.push_back(text);
    gains.push_back(gain_us);
  }
  Json pipes = Json::object();
  for (const PipeLoad& load : diagnosis.totals.loads) pipes[load.label] = load.busy_us;
  return {{"kernel", launch.kernel},
          {"first_launch", group.first + 1},
          {"launches", group.count},
          {"chip", launch.chip->name},
          {"mhz", launch.mhz},
          {"cache", Name(launch.cache)},
          {"blocks", launch.BlockCount()},
          {"task_us", launch.time.task_us},
          {"error_us", launch.time.error_us},
          {"vec_us", launch.time.vec_us},
          {"pipes", pipes},
          {"lines", lines},
          {"waits", waits},
          {"unified_buffer", buffers},
          {"advice", advice},
          {"advice_gains_us", gains}};
}

// Lines are matched by their text, since an edit moves the others.
Json ComparedLines(const Json& before, const Json& after) {
  std::map<Json, Json> rows;
  for (const auto& [side, launch] : {std::pair{"before_us", &before}, {"after_us", &after}}) {
    for (const Json& line : launch->at("lines")) {
      const bool has_text = !line.at("source").get<std::string>().empty();
      Json& row = rows[Json::array(
          {line.at(has_text ? "source" : "line"), line.at("call"), line.at("pipe")})];
      if (row.is_null()) row = {{"before_us", 0.0}, {"after_us", 0.0}};
      for (const char* key : {"file", "line", "source", "call", "pipe"}) row[key] = line.at(key);
      row[side] = row[side].get<double>() + line.at("busy_us").get<double>();
    }
  }
  std::vector<Json> sorted;
  for (const auto& [key, row] : rows) sorted.push_back(row);
  std::ranges::stable_sort(sorted, std::greater(), [](const Json& row) {
    return std::abs(row.at("after_us").get<double>() - row.at("before_us").get<double>());
  });
  return sorted;
}

// Launches are paired in order, so a kernel may have been renamed.
Json Compared(const Json& before, const Json& after) {
  if (before.size() != after.size()) {
    throw std::invalid_argument(fmt::format("it has {} distinct launches, and this run has {}",
                                            before.size(), after.size()));
  }
  Json pairs = Json::array();
  for (size_t index = 0; index < after.size(); ++index) {
    const Json &earlier = before.at(index), &later = after.at(index);
    for (const char* key : {"chip", "mhz", "cache"}) {
      if (earlier.at(key) == later.at(key)) continue;
      throw std::invalid_argument(fmt::format("its {} is {}, and this run's is {}", key,
                                              earlier.at(key).dump(), later.at(key).dump()));
    }
    pairs.push_back({{"kernel", later.at("kernel")},
                     {"before_us", earlier.at("task_us").get<double>()},
                     {"after_us", later.at("task_us")},
                     {"lines", ComparedLines(earlier, later)}});
  }
  return pairs;
}

std::string Dumped(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string ProfileJson(Launches launches) {
  SourceLines sources;
  Json described = Json::array();
  for (const LaunchGroup& group : GroupLaunches(launches)) {
    described.push_back(Described(group, sources));
  }
  return Dumped({{"modelled", true}, {"launches", described}});
}

Comparison CompareProfiles(const std::string& before, const std::string& after) try {
  Json json = Json::parse(after);
  json["against"] = Compared(Json::parse(before).at("launches"), json["launches"]);
  constexpr double kLeastChangeUs = 5e-4;
  std::string text;
  for (const Json& pair : json["against"]) {
    const double earlier = pair.at("before_us"), later = pair.at("after_us");
    text += fmt::format("\n{}: {:.3f} us before, {:.3f} us now ({:+.1f}%, modelled)\n",
                        pair.at("kernel").get<std::string>(), earlier, later,
                        100 * (later / earlier - 1));
    text += fmt::format("  {:>10} {:>10}  us, mean per core\n", "before", "now");
    size_t unchanged = 0;
    for (const Json& row : pair.at("lines")) {
      const double from = row.at("before_us"), to = row.at("after_us");
      if (std::abs(to - from) < kLeastChangeUs) {
        ++unchanged;
        continue;
      }
      const std::string file = row.at("file"), source = row.at("source");
      text += fmt::format("  {:>10.3f} {:>10.3f}  {:<7} {}:{}  {}\n", from, to,
                          row.at("pipe").get<std::string>(), file.substr(file.rfind('/') + 1),
                          row.at("line").get<int>(),
                          source.empty() ? row.at("call").get<std::string>() : source);
    }
    text += fmt::format("  Lines that take as long as before: {}\n", unchanged);
  }
  return {text, Dumped(json)};
} catch (const Json::exception&) {
  throw std::invalid_argument("it is not a profile of ours");
}

}  // namespace ascsim
