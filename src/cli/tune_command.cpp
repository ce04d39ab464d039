#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/verdict_output.h"
#include "ogive/threads.hpp"

namespace ogive::cli {
namespace {

const auto& TimeAt(const judge::Variant* variant, std::size_t index) {
  return variant->timed[index].time.value();
}

}  // namespace

int TuneCommand(const Arguments& arguments) {
  KernelJob job(arguments);
  if (job.shapes.empty()) job.shapes = {{1 << 10}, {1 << 14}, {1 << 18}, {1 << 22}};
  Recorder recorder(arguments, job);
  const std::vector<judge::Parameter> parameters = job.Parameters(arguments);
  const std::vector<judge::Variant> variants = judge::Tune(
      job.submission, job.problem, job.settings, parameters, job.shapes,
      arguments.threads > 0 ? arguments.threads : NumThreads(),
      [&](const judge::Variant& variant) {
        recorder.Record("tune", variant.settings, variant.verdicts);
      },
      ProgressBar("tune").Callback());
  const auto spelled = [&](const judge::Variant& variant) {
    std::vector<std::string> macros;
    for (const auto& [name, values] : parameters) {
      macros.push_back(name + "=" + variant.settings.macros.at(name));
    }
    return fmt::to_string(fmt::join(macros, " "));
  };

  Json json = {{"op", job.info.name},
               {"chip", job.settings.model.chip},
               {"settings", job.Departures()},
               {"variants", Json::array()},
               {"best", Json::array()}};
  std::string text;
  if (!job.Departures().empty()) {
    text = fmt::format("on {}{}\n", job.settings.model.chip, SettingsText(job.Departures()));
  }
  std::vector<const judge::Variant*> kept;
  for (const judge::Variant& variant : variants) {
    Json& entry = json["variants"].emplace_back(ToJson(variant.verdicts, job.info));
    entry.update({{"parameters", variant.settings.macros}, {"cases", Json::array()}});
    for (const judge::CaseResult& result : variant.timed) entry["cases"].push_back(ToJson(result));
    if (variant.is_kept()) {
      kept.push_back(&variant);
    } else {
      text += fmt::format("dropped {}\n  {}\n", spelled(variant),
                          FailureLine(variant.verdicts, job.info));
    }
  }
  if (kept.empty()) {
    const auto is_beyond = [](const judge::Variant& v) { return v.verdicts.is_beyond_model(); };
    const int status =
        recorder.Finish(json, std::ranges::all_of(variants, is_beyond) ? kUnavailable : kWrong);
    Print(arguments, json, text + "no variant is left; `ogive judge` with -D shows one in full\n");
    return status;
  }

  std::vector<std::vector<std::string>> times = {{"modelled task us"}};
  std::vector<std::vector<std::string>> best = {{"case", "best", "task us", "too close to call"}};
  for (const judge::Variant* variant : kept) times.push_back({spelled(*variant)});
  for (std::size_t i = 0; i < kept[0]->timed.size(); ++i) {
    const judge::Variant* winner =
        std::ranges::min(kept, {}, [&](const judge::Variant* v) { return TimeAt(v, i).task_us; });
    int close = 0;
    for (std::size_t row = 0; row < kept.size(); ++row) {
      times[row + 1].push_back(Microseconds(TimeAt(kept[row], i).task_us));
      close +=
          kept[row] != winner && judge::CompareTimes(TimeAt(kept[row], i), TimeAt(winner, i)) ==
                                     judge::Standing::kTooClose;
    }
    times[0].push_back(CaseText(winner->timed[i].tried));
    best.push_back({times[0].back(), spelled(*winner), Microseconds(TimeAt(winner, i).task_us),
                    close == 0 ? "" : fmt::format("{} other{}", close, close > 1 ? "s" : "")});
    json["best"].emplace_back(ToJson(winner->timed[i]))["parameters"] = winner->settings.macros;
  }
  const int status = recorder.Finish(json, kFine);
  Print(arguments, json, text + (text.empty() ? "" : "\n") + Table(times) + "\n" + Table(best));
  return status;
}

}  // namespace ogive::cli
