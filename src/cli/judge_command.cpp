#include <fmt/format.h>

#include <future>

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/verdict_output.h"
#include "lab/judge/cases.h"
#include "lab/judge/timing.h"
#include "lab/judge/trial_log.h"
#include "tensorio/overwrite.h"

namespace ogive::cli {
namespace {

// What a command prints, in both of its forms.
struct Answer {
  Json json;
  std::string text;
};

std::optional<double> TaskTime(const lab::CaseResult& result) {
  return result.time ? std::optional(result.time->task_us) : std::nullopt;
}

// The cases, each beside our kernel's time, and the score.
Answer Scored(const lab::Verdicts& verdicts, const std::vector<std::optional<double>>& ours) {
  Answer answer{{{"cases", Json::array()}, {"score", nullptr}}, ""};
  std::vector<std::vector<std::string>> rows = {
      {"case", "", "task us", "vector us", "ogive's us", "score", "blocks", "path"}};
  double total = 0;
  int scored = 0;
  for (std::size_t i = 0; i < verdicts.cases.size(); ++i) {
    const lab::CaseResult& result = verdicts.cases[i];
    std::optional<double> score;
    if (ours[i]) {
      const bool counts = result.time && !result.to_contest;
      score = counts ? lab::ContestScore(result.time->task_us, *ours[i]) : 0;
      total += *score;
      ++scored;
    }
    Json& entry = answer.json["cases"].emplace_back(ToJson(result));
    entry["ogive_task_us"] = ours[i] ? Json(*ours[i]) : Json();
    entry["score"] = score ? Json(*score) : Json();
    rows.push_back({CaseText(result.tried),
                    result.to_contest       ? "FAILS"
                    : result.to_correctness ? "WRONG"
                                            : "ok",
                    Microseconds(TaskTime(result)),
                    Microseconds(result.time ? std::optional(result.time->vec_us) : std::nullopt),
                    Microseconds(ours[i]), score ? fmt::format("{:.0f}", *score) : "-",
                    std::to_string(result.blocks), result.path});
  }
  if (scored == 0) return answer;
  const double score = verdicts.passes_judge() ? total / scored : 0;
  answer.json["score"] = score;
  answer.text = fmt::format("{}score {:.1f}{}\n\n", Table(rows), score,
                            verdicts.passes_judge() ? ", were ogive's fast kernel the only rival"
                                                    : ", since a case fails");
  return answer;
}

// Two versions' results for the same cases, grouped by the paths that the two took.
Answer Compared(const lab::Verdicts& mine, const lab::Verdicts& other) {
  constexpr const char* kStandings[] = {"faster", "slower", "too close to call"};
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::vector<std::string>>> rows_of;
  Answer answer{Json::array(), ""};
  int counts[3] = {};
  for (std::size_t i = 0; i < std::min(mine.cases.size(), other.cases.size()); ++i) {
    const lab::CaseResult& a = mine.cases[i];
    const lab::CaseResult& b = other.cases[i];
    Json& entry = answer.json.emplace_back(ToJson(b));
    entry["standing"] = nullptr;
    if (!a.time || !b.time) continue;
    const auto standing = static_cast<int>(lab::CompareTimes(*a.time, *b.time));
    entry["standing"] = kStandings[standing];
    ++counts[standing];
    const std::string group = fmt::format("{}, against {}", a.path, b.path);
    if (!rows_of.contains(group)) groups.push_back(group);
    rows_of[group].push_back(
        {"  " + CaseText(a.tried), Microseconds(TaskTime(a)),
         "against " + Microseconds(TaskTime(b)),
         fmt::format("{:+.0f}%", 100 * (a.time->task_us / b.time->task_us - 1)),
         kStandings[standing]});
  }
  for (const std::string& group : groups) answer.text += group + "\n" + Table(rows_of[group]);
  answer.text += fmt::format("faster in {} cases, slower in {}, too close to call in {}\n\n",
                             counts[0], counts[1], counts[2]);
  return answer;
}

}  // namespace

int JudgeCommand(const Arguments& arguments) {
  const lab::JudgePlan plan = JudgePlanOf(arguments);
  const lab::Submission submission(arguments.kernel);
  RequireSafeOutput(arguments.log, tensorio::FileKind::kTrialLog, {submission.path()});
  std::optional<lab::Submission> rival_source;
  if (!arguments.against.empty()) rival_source.emplace(arguments.against);
  lab::JudgePlan own_plan = plan;
  own_plan.settings.defines = DefinesOf(arguments, submission);

  lab::Judge judge(submission, own_plan);
  const std::string& chip = judge.kernel().settings().chip;
  std::vector<lab::Case> cases = judge.Cases();
  lab::JudgePlan rival_plan = plan;
  rival_plan.settings.dtypes = judge.kernel().settings().dtypes;
  std::optional<lab::Judge> rival;
  if (rival_source && judge.kernel().errors().empty()) {
    rival.emplace(*rival_source, rival_plan);
    if (plan.shapes.empty()) {
      for (const lab::Case& tried : rival->Cases()) cases.push_back(tried);
      lab::SortCases(cases);
    }
  }

  auto our_times = std::async(std::launch::async, [&] {
    std::vector<std::optional<double>> times;
    if (!judge.kernel().errors().empty()) return times;
    for (const lab::Case& tried : cases)
      times.push_back(lab::OurTaskMicroseconds(plan, chip, tried));
    return times;
  });
  const lab::Verdicts verdicts = judge.Try(cases, ProgressBar("judge").Callback());
  const int earlier =
      RecordTrial(arguments, lab::MakeTrial("judge", submission, plan, own_plan.settings.defines,
                                            verdicts, arguments.note));

  const Answer scored = Scored(verdicts, our_times.get());
  Json json = ToJson(verdicts, plan.info);
  json.update(scored.json);
  json.update({{"op", plan.info.name}, {"chip", chip}, {"source_hash", submission.Hash()}});
  const std::string& cann = plan.settings.cann;
  if (!cann.empty()) json["cann"] = cann;
  std::string text = fmt::format("{} as {} on {}{}; times are modelled\n", submission.path(),
                                 plan.info.name, chip, cann.empty() ? "" : ", for CANN " + cann);
  if (earlier > 0) {
    text += fmt::format("this source was tried before, as trial {} of `ogive log`\n", earlier);
  }
  text += "\n" + scored.text;
  if (rival) {
    const lab::Verdicts theirs = rival->Try(cases, ProgressBar("against").Callback());
    const Answer compared = Compared(verdicts, theirs);
    json["against"] = ToJson(theirs, plan.info);
    json["against"]["cases"] = compared.json;
    const std::string failure = FailureLine(theirs, plan.info);
    text += fmt::format("against {}{}\n{}", rival_source->path(),
                        failure.empty() ? "" : ", which fails: " + failure, compared.text);
  }
  Print(arguments, json, text + ToText(verdicts, plan.info));
  return ExitStatusOf(verdicts);
}

}  // namespace ogive::cli
