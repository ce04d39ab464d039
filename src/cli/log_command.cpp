#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/verdict_output.h"
#include "lab/judge/trial_log.h"

namespace ogive::cli {
namespace {

// A note may hold anything; it must neither break its row nor steer the terminal.
std::string OneLine(const Json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

std::string VerdictText(const Json& trial) {
  return trial["compiled"] == false       ? "does not compile"
         : trial["passes_judge"] == false ? "fails"
         : trial["correct"] == false      ? "passes, not correct"
                                          : "passes, correct";
}

// Trials differ in their cases, so each time says which one it is for.
std::string TimesText(const Json& trial) {
  std::map<double, double> time_at;
  const Json& cases = trial["cases"];
  for (const Json& entry : cases) {
    if (!entry.is_object() || !entry.value("task_us", Json()).is_number()) continue;
    if (!cases[0].is_object() || entry.value("dtype", Json()) != cases[0].value("dtype", Json()))
      continue;
    double count = 1;
    for (const Json& extent : entry.value("shape", Json())) {
      count *= extent.is_number() ? extent.get<double>() : 1;
    }
    time_at.emplace(count, entry["task_us"]);
  }
  if (time_at.empty()) return "-";
  const auto spell = [](const auto& at) {
    return fmt::format("{:.2f} at {:.0f}", at.second, at.first);
  };
  const std::string first =
      OneLine(cases[0].value("dtype", Json())) + " " + spell(*time_at.begin());
  return time_at.size() == 1 ? first : first + ", " + spell(*time_at.rbegin());
}

}  // namespace

int LogCommand(const Arguments& arguments) {
  const lab::TrialLog log = lab::ReadTrials(arguments.log);
  const std::string wanted =
      arguments.kernel.empty() ? "" : lab::Submission(arguments.kernel).Hash();
  std::map<Json, int> first_lines;
  Json trials = Json::array();
  std::vector<std::vector<std::string>> rows;
  for (const auto& [line, trial] : log.entries) {
    const int first =
        first_lines.emplace(Json::array({trial["source_hash"], trial["parameters"]}), line)
            .first->second;
    if (!wanted.empty() && trial["source_hash"] != wanted) continue;
    trials.emplace_back(trial).update(
        {{"trial", line}, {"tried_before", first == line ? Json() : Json(first)}});
    std::string source = OneLine(trial["path"]);
    for (const auto& [name, value] : trial["parameters"].items()) {
      source += fmt::format(" {}={}", OneLine(name), OneLine(value));
    }
    rows.push_back({std::to_string(line), OneLine(trial["time"]), OneLine(trial["op"]), source,
                    OneLine(trial["source_hash"]).substr(0, 8),
                    first == line ? "" : fmt::format("as trial {}", first), VerdictText(trial),
                    TimesText(trial), OneLine(trial["note"])});
  }
  if (arguments.last > 0 && std::ssize(rows) > arguments.last) {
    rows.erase(rows.begin(), rows.end() - arguments.last);
    trials.erase(trials.begin(), trials.end() - arguments.last);
  }
  rows.insert(rows.begin(), {"trial", "time", "op", "source", "hash", "tried before", "verdict",
                             "modelled us", "note"});
  std::string text = Table(rows);
  if (trials.empty()) {
    text = wanted.empty() ? fmt::format("{} holds no trial; `ogive judge` and `tune` add them\n",
                                        arguments.log)
                          : fmt::format("{} has not been tried as it is now\n", arguments.kernel);
  }
  if (!log.unreadable_lines.empty()) {
    fmt::print(stderr,
               "ogive: warning: skipped {} line(s) of {}, first line {}: cut short, edited, or "
               "written by a later version\n",
               log.unreadable_lines.size(), arguments.log, log.unreadable_lines[0]);
  }
  Print(arguments, {{"trials", trials}, {"unreadable_lines", log.unreadable_lines}}, text);
  return kFine;
}

}  // namespace ogive::cli
