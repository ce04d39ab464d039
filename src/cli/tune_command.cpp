#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/verdict_output.h"
#include "lab/judge/timing.h"
#include "lab/judge/trial_log.h"
#include "ogive/threads.hpp"
#include "tensorio/overwrite.h"

namespace ogive::cli {
namespace {

std::string Spelled(const lab::Variant& variant) {
  return fmt::format("{}", fmt::join(variant.defines, " "));
}

const lab::KernelTime& TimeAt(const lab::Variant* variant, std::size_t index) {
  return variant->timed[index].time.value();
}

}  // namespace

int TuneCommand(const Arguments& arguments) {
  lab::JudgePlan plan = JudgePlanOf(arguments);
  if (plan.shapes.empty()) plan.shapes = {{1 << 10}, {1 << 14}, {1 << 18}, {1 << 22}};
  const lab::Submission submission(arguments.kernel);
  RequireSafeOutput(arguments.log, tensorio::FileKind::kTrialLog, {submission.path()});
  const auto trial_of = [&](const lab::Variant& variant) {
    return lab::MakeTrial("tune", submission, plan, variant.defines, variant.verdicts,
                          arguments.note);
  };
  const std::vector<lab::Variant> variants = lab::Tune(
      submission, plan, ParametersOf(arguments, submission),
      arguments.threads > 0 ? arguments.threads : NumThreads(),
      [&](const lab::Variant& variant) { RecordTrial(arguments, trial_of(variant)); },
      ProgressBar("tune").Callback());

  Json json = {{"op", plan.info.name}, {"variants", Json::array()}, {"best", Json::array()}};
  std::string text;
  std::vector<const lab::Variant*> kept;
  for (const lab::Variant& variant : variants) {
    Json& entry = json["variants"].emplace_back(ToJson(variant.verdicts, plan.info));
    entry.update({{"parameters", trial_of(variant)["parameters"]}, {"cases", Json::array()}});
    for (const lab::CaseResult& result : variant.timed) entry["cases"].push_back(ToJson(result));
    if (variant.is_kept()) {
      kept.push_back(&variant);
    } else {
      text += fmt::format("dropped {}\n  {}\n", Spelled(variant),
                          FailureLine(variant.verdicts, plan.info));
    }
  }
  if (kept.empty()) {
    Print(arguments, json, text + "no variant is left; `ogive judge` with -D shows one in full\n");
    const auto is_beyond = [](const lab::Variant& v) { return v.verdicts.is_beyond_model(); };
    return std::ranges::all_of(variants, is_beyond) ? kUnavailable : kWrong;
  }

  std::vector<std::vector<std::string>> times = {{"modelled task us"}};
  std::vector<std::vector<std::string>> best = {{"case", "best", "task us", "too close to call"}};
  for (const lab::Variant* variant : kept) times.push_back({Spelled(*variant)});
  for (std::size_t i = 0; i < kept[0]->timed.size(); ++i) {
    const lab::Variant* winner =
        std::ranges::min(kept, {}, [&](const lab::Variant* v) { return TimeAt(v, i).task_us; });
    int close = 0;
    for (std::size_t row = 0; row < kept.size(); ++row) {
      times[row + 1].push_back(Microseconds(TimeAt(kept[row], i).task_us));
      close += kept[row] != winner && lab::CompareTimes(TimeAt(kept[row], i), TimeAt(winner, i)) ==
                                          lab::Standing::kTooClose;
    }
    times[0].push_back(CaseText(winner->timed[i].tried));
    best.push_back({times[0].back(), Spelled(*winner), Microseconds(TimeAt(winner, i).task_us),
                    close == 0 ? "" : fmt::format("{} other{}", close, close > 1 ? "s" : "")});
    json["best"].emplace_back(ToJson(winner->timed[i]))["parameters"] =
        trial_of(*winner)["parameters"];
  }
  Print(arguments, json, text + (text.empty() ? "" : "\n") + Table(times) + "\n" + Table(best));
  return kFine;
}

}  // namespace ogive::cli
