#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>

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
  const KernelJob job(arguments);
  Recorder recorder(arguments, job);
  judge::Search search{job.Parameters(arguments), job.shapes, job.variation};
  if (search.shapes.empty() && job.info != nullptr) {
    for (const int power : {10, 14, 18, 22}) search.shapes.push_back({judge::Shape{1 << power}});
  }
  search.rule =
      *std::ranges::find(judge::Verdicts::kRules, arguments.required, judge::Verdicts::Key);
  search.threads = arguments.threads > 0 ? arguments.threads : NumThreads();
  // Read once, so that every variant faces the same.
  std::once_flag once;
  std::vector<judge::Case> retried;
  search.retried = [&](const judge::Problem& problem) {
    std::call_once(once, [&] { retried = recorder.FailedCases(problem); });
    return retried;
  };
  judge::Problem problem;
  const std::vector<judge::Variant> variants = judge::Tune(
      job.submission, job.ReadProblem(arguments), job.settings, search,
      [&](const judge::Problem& posed, const judge::Variant& variant) {
        problem = posed;
        recorder.Record("tune", problem, variant.settings, variant.verdicts);
      },
      ProgressBar("tune").Callback());
  const VerdictPrinter printer(problem);
  const NamedValues departures = judge::Departures(problem, job.settings);
  const auto spelled = [&](const judge::Variant& variant) {
    std::vector<std::string> macros;
    for (const auto& [name, values] : search.parameters) {
      macros.push_back(name + "=" + variant.settings.macros.at(name));
    }
    return fmt::to_string(fmt::join(macros, " "));
  };

  Json json = {{"op", problem.name},
               {"chip", job.settings.model.chip},
               {"cache", Name(job.settings.model.cache)},
               {"required", arguments.required},
               {"settings", departures},
               {"variants", Json::array()},
               {"best", Json::array()}};
  std::string text;
  if (!departures.empty()) {
    text = fmt::format("on {}{}\n", job.settings.model.chip, SettingsText(departures));
  }
  std::vector<const judge::Variant*> kept;
  for (const judge::Variant& variant : variants) {
    Json& entry = json["variants"].emplace_back(printer.ToJson(variant.verdicts));
    entry.update({{"parameters", variant.settings.macros},
                  {"cases", Json::array()},
                  {"kept", !variant.timed.empty()}});
    for (const judge::CaseResult& result : variant.timed)
      entry["cases"].push_back(ToJson(result, variant.verdicts.depth));
    if (!variant.timed.empty()) {
      kept.push_back(&variant);
    } else {
      const std::string cause = printer.FailureLine(variant.verdicts);
      entry["cause"] = cause;
      text += fmt::format("dropped {}\n  {}\n", spelled(variant), cause);
    }
  }
  if (kept.empty()) {
    const auto is_beyond = [](const judge::Variant& v) { return v.verdicts.is_beyond_model(); };
    const int status =
        recorder.Finish(json, std::ranges::all_of(variants, is_beyond) ? kUnavailable : kWrong);
    text += "no variant is left; `ogive judge` with -D shows one in full\n";
    if (search.rule != judge::Verdicts::Rule::kListed) {
      text += "--require passes_listed goes by the contest's rule alone, on the timed cases\n";
    }
    Print(arguments, json, text);
    return status;
  }

  std::vector<std::vector<std::string>> times = {{"modelled task us"}};
  std::vector<std::vector<std::string>> best = {{"case", "best", "task us", "too close to call"}};
  for (const judge::Variant* variant : kept) times.push_back({spelled(*variant)});
  const auto count_of = [](const judge::Variant* variant) { return variant->timed.size(); };
  for (std::size_t i = 0; i < count_of(std::ranges::min(kept, {}, count_of)); ++i) {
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
    json["best"].emplace_back(ToJson(winner->timed[i], winner->verdicts.depth))["parameters"] =
        winner->settings.macros;
  }
  const int status = recorder.Finish(json, kFine);
  Print(arguments, json, text + (text.empty() ? "" : "\n") + Table(times) + "\n" + Table(best));
  return status;
}

}  // namespace ogive::cli
