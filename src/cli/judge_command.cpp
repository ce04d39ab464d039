#include <fmt/format.h>

#include <future>

#include "cli/commands.h"
#include "cli/progress_bar.h"
#include "cli/verdict_output.h"
#include "contest/rival.h"

namespace ogive::cli {
namespace {

// What a command prints, in both of its forms.
struct Answer {
  Json json;
  std::string text;
};

std::optional<double> TaskTime(const judge::CaseResult& result) {
  return result.time ? std::optional(result.time->task_us) : std::nullopt;
}

// The cases, each beside our kernel's time, and the score.
Answer Scored(const judge::Verdicts& verdicts, const std::vector<std::optional<double>>& ours) {
  Answer answer{{{"cases", Json::array()}, {"score", nullptr}}, ""};
  std::vector<std::vector<std::string>> rows = {
      {"case", "", "task us", "vector us", "ogive's us", "score", "blocks", "path"}};
  double total = 0;
  int scored = 0;
  for (std::size_t i = 0; i < verdicts.cases.size(); ++i) {
    const judge::CaseResult& result = verdicts.cases[i];
    std::optional<double> score;
    if (ours[i]) {
      const bool counts = result.time && !result.in_contest;
      score = counts ? judge::ContestScore(result.time->task_us, *ours[i]) : 0;
      total += *score;
      ++scored;
    }
    Json& entry = answer.json["cases"].emplace_back(ToJson(result));
    entry["ogive_task_us"] = ours[i] ? Json(*ours[i]) : Json();
    entry["score"] = score ? Json(*score) : Json();
    rows.push_back({CaseText(result.tried),
                    result.in_contest ? "FAILS"
                    : result.anywhere ? "WRONG"
                                      : "ok",
                    Microseconds(TaskTime(result)),
                    Microseconds(result.time ? std::optional(result.time->vec_us) : std::nullopt),
                    Microseconds(ours[i]), score ? fmt::format("{:.0f}", *score) : "-",
                    std::to_string(result.blocks), result.path});
  }
  if (rows.size() > 1) answer.text = Table(rows) + "\n";
  if (scored == 0) return answer;
  const double score = verdicts.passes_judge() ? total / scored : 0;
  answer.json["score"] = score;
  answer.text = fmt::format("{}score {:.1f}{}\n\n", Table(rows), score,
                            verdicts.passes_judge() ? ", were ogive's fast kernel the only rival"
                                                    : ", since a case fails");
  return answer;
}

// Two versions' results for the same cases, grouped by the paths that the two took.
Answer Compared(const judge::Verdicts& mine, const judge::Verdicts& other) {
  constexpr const char* kStandings[] = {"faster", "slower", "too close to call"};
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::vector<std::string>>> rows_of;
  Answer answer{Json::array(), ""};
  int counts[3] = {};
  for (std::size_t i = 0; i < std::min(mine.cases.size(), other.cases.size()); ++i) {
    const judge::CaseResult& a = mine.cases[i];
    const judge::CaseResult& b = other.cases[i];
    Json& entry = answer.json.emplace_back(ToJson(b));
    entry["standing"] = nullptr;
    if (!a.time || !b.time) continue;
    const auto standing = static_cast<int>(judge::CompareTimes(*a.time, *b.time));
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
  const KernelJob job(arguments);
  Recorder recorder(arguments, job);
  std::optional<judge::Submission> rival_source;
  if (!arguments.against.empty()) rival_source.emplace(arguments.against);

  judge::Judge own(job.submission, job.problem, job.SettingsWithMacros(arguments));
  const std::string& chip = job.settings.model.chip;
  std::vector<judge::Case> cases =
      job.shapes.empty() ? own.ChooseCases() : own.CasesFor(job.shapes);
  std::optional<judge::Judge> rival;
  if (rival_source && own.errors().empty()) {
    judge::Settings settings = own.settings();
    settings.macros.clear();
    rival.emplace(*rival_source, job.problem, settings);
    if (job.shapes.empty()) {
      for (const judge::Case& tried : rival->ChooseCases()) cases.push_back(tried);
      judge::SortCases(cases);
    }
  }

  auto our_times = std::async(std::launch::async, [&] {
    std::vector<std::optional<double>> times;
    if (!own.errors().empty()) return times;
    for (const judge::Case& tried : cases) {
      times.push_back(contest::OurTaskMicroseconds(job.info, job.approximate, chip, tried));
    }
    return times;
  });
  const judge::Verdicts verdicts = own.Try(cases, ProgressBar("judge").Callback());
  const Answer scored = Scored(verdicts, our_times.get());
  const int earlier = recorder.Record("judge", own.settings(), verdicts);

  Json json = ToJson(verdicts, job.info);
  json.update(scored.json);
  json.update({{"op", job.info.name},
               {"chip", chip},
               {"settings", job.Departures()},
               {"source_hash", job.submission.Hash()}});
  std::string text = fmt::format("{} as {} on {}{}; times are modelled\n", job.submission.path(),
                                 job.info.name, chip, SettingsText(job.Departures()));
  if (earlier > 0) {
    text += fmt::format("this source was tried before, as trial {} of `ogive log`\n", earlier);
  }
  text += "\n" + scored.text;
  if (rival) {
    const judge::Verdicts theirs = rival->Try(cases, ProgressBar("against").Callback());
    const Answer compared = Compared(verdicts, theirs);
    json["against"] = ToJson(theirs, job.info);
    json["against"]["cases"] = compared.json;
    const std::string failure = FailureLine(theirs, job.info);
    text += fmt::format("against {}{}\n{}", rival_source->path(),
                        failure.empty() ? "" : ", which fails: " + failure, compared.text);
  }
  const int status = recorder.Finish(json, ExitStatusOf(verdicts));
  Print(arguments, json, text + ToText(verdicts, job.info));
  return status;
}

}  // namespace ogive::cli
