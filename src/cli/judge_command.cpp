#include <fmt/format.h>
#include <unistd.h>

#include <future>

#include "cli/commands.h"
#include "cli/judge_page.h"
#include "cli/progress_bar.h"
#include "cli/verdict_output.h"
#include "contest/rival.h"
#include "tensorio/command_line.h"
#include "tensorio/file.h"
#include "tensorio/overwrite.h"

namespace ogive::cli {
namespace {

using Rule = judge::Verdicts::Rule;

constexpr std::size_t kMostRows = 256;
constexpr std::size_t kMostPrintingCases = 16;

// What a command prints, in both of its forms.
struct Answer {
  Json json;
  std::string text;
};

std::optional<double> TaskTime(const judge::CaseResult& result) {
  return result.time ? std::optional(result.time->task_us) : std::nullopt;
}

const char* StatusText(const judge::CaseResult& result) {
  return result.in_contest ? "FAILS" : result.anywhere ? "WRONG" : "ok";
}

// For a range: each run of cases that fare alike on one path, in a row.
std::string Runs(std::span<const judge::CaseResult> cases) {
  std::map<ge::DataType, std::vector<const judge::CaseResult*>> by_type;
  for (const judge::CaseResult& result : cases) by_type[result.tried.type].push_back(&result);
  std::vector<std::vector<std::string>> rows = {{"from", "to", "cases", "", "task us", "path"}};
  for (const auto& [type, results] : by_type) {
    for (std::size_t first = 0, end = 0; first < results.size(); first = end) {
      const judge::CaseResult& start = *results[first];
      while (end < results.size() && results[end]->path == start.path &&
             StatusText(*results[end]) == std::string_view(StatusText(start))) {
        ++end;
      }
      const judge::CaseResult& last = *results[end - 1];
      rows.push_back({CaseText(start.tried), CaseText(last.tried), std::to_string(end - first),
                      StatusText(start),
                      Microseconds(TaskTime(start)) + " to " + Microseconds(TaskTime(last)),
                      start.path});
    }
  }
  const std::size_t left_out = rows.size() - std::min(rows.size(), kMostRows);
  rows.resize(rows.size() - left_out);
  const auto is_ok = [](const judge::CaseResult& result) {
    return !result.in_contest && !result.anywhere;
  };
  return Table(rows) +
         (left_out > 0 ? fmt::format("and {} more rows; see --json\n", left_out) : "") +
         fmt::format("{} of {} cases are ok\n", std::ranges::count_if(cases, is_ok), cases.size());
}

// The first `shown` cases. For our operators, each is beside our kernel's time, and scored.
Answer Scored(const judge::Verdicts& verdicts, std::size_t shown,
              const std::vector<std::optional<double>>& ours) {
  Answer answer{{{"cases", Json::array()}, {"score", nullptr}}, ""};
  std::vector<std::vector<std::string>> rows = {
      {"case", "", "task us", "vector us", "ogive's us", "score", "blocks", "path"}};
  double total = 0;
  int scored = 0;
  const std::span cases(verdicts.cases.data(), std::min(shown, verdicts.cases.size()));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const judge::CaseResult& result = cases[i];
    const std::optional<double> our_time = i < ours.size() ? ours[i] : std::nullopt;
    std::optional<double> score;
    if (our_time) {
      const bool counts = result.time && !result.in_contest;
      score = counts ? judge::ContestScore(result.time->task_us, *our_time) : 0;
      total += *score;
      ++scored;
    }
    Json& entry = answer.json["cases"].emplace_back(ToJson(result, verdicts.depth));
    entry["ogive_task_us"] = our_time ? Json(*our_time) : Json();
    entry["score"] = score ? Json(*score) : Json();
    rows.push_back({CaseText(result.tried) + (result.is_listed ? ", listed" : ""),
                    StatusText(result), Microseconds(TaskTime(result)),
                    Microseconds(result.time ? std::optional(result.time->vec_us) : std::nullopt),
                    Microseconds(our_time), score ? fmt::format("{:.0f}", *score) : "-",
                    std::to_string(result.blocks), result.path});
  }
  if (cases.empty()) return answer;
  for (std::vector<std::string>& row : rows) {
    if (scored == 0) row.erase(row.begin() + 4, row.begin() + 6);
  }
  answer.text = rows.size() > kMostRows ? Runs(cases) : Table(rows);
  if (scored > 0) {
    const double score = verdicts.passes_judge() ? total / scored : 0;
    answer.json["score"] = score;
    answer.text += fmt::format("score {:.1f}{}\n", score,
                               verdicts.passes_judge() ? ", were ogive's fast kernel the only rival"
                                                       : ", since it does not pass");
  }
  answer.text += "\n";
  return answer;
}

// What the user's code printed, in the first cases in which it did.
std::string Printed(const judge::Verdicts& verdicts, std::size_t most_cases) {
  std::string text;
  std::size_t count = 0;
  for (const judge::CaseResult& result : verdicts.cases) {
    if (result.printed.empty() || ++count > most_cases) continue;
    text += fmt::format("{} printed:\n{}", CaseText(result.tried), PrintedText(result.printed));
  }
  if (count > most_cases) text += fmt::format("and so did {} more cases\n", count - most_cases);
  return text + (text.empty() ? "" : "\n");
}

// The search takes a while, so a user at a terminal is told this much at once.
void ShowFirstVerdict(judge::Judge& own) {
  if (own.ListedCases().empty() || isatty(STDERR_FILENO) == 0) return;
  const judge::Verdicts first = own.Try(own.ListedCases(), {}, Rule::kListed);
  tensorio::PrintToStderr(
      fmt::format("the listed cases {}\n", first.PassesAll() ? "pass" : "FAIL"));
}

// Two versions' results for the same cases, grouped by the paths that the two took.
Answer Compared(const judge::Verdicts& mine, const judge::Verdicts& other, std::size_t shown) {
  constexpr const char* kStandings[] = {"faster", "slower", "too close to call"};
  std::vector<std::string> groups;
  std::map<std::string, std::vector<std::vector<std::string>>> rows_of;
  Answer answer{Json::array(), ""};
  int counts[3] = {};
  for (std::size_t i = 0; i < std::min({shown, mine.cases.size(), other.cases.size()}); ++i) {
    const judge::CaseResult& a = mine.cases[i];
    const judge::CaseResult& b = other.cases[i];
    Json& entry = answer.json.emplace_back(ToJson(b, other.depth));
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
         std::string(kStandings[standing]) + (a.in_contest ? ", but FAILS" : "") +
             (b.in_contest ? ", and the other FAILS" : "")});
  }
  for (const std::string& group : groups) answer.text += group + "\n" + Table(rows_of[group]);
  answer.text += fmt::format("faster in {} cases, slower in {}, too close to call in {}\n\n",
                             counts[0], counts[1], counts[2]);
  return answer;
}

}  // namespace

int JudgeCommand(const Arguments& arguments) {
  const KernelJob job(arguments);
  const judge::Settings settings = job.SettingsWithMacros(arguments);
  if (arguments.writes_compile_commands) {
    const std::string path = job.submission.WriteCompileCommands(settings);
    Print(arguments, {{"compile_commands", path}}, "wrote " + path + "\n");
    return kFine;
  }
  Recorder recorder(arguments, job);
  std::optional<tensorio::OutputFile> page;
  if (!arguments.page.empty()) {
    RequireSafeOutput(arguments.page, tensorio::FileKind::kPage,
                      {arguments.kernel, arguments.log.empty() ? kUsualLog : arguments.log});
    page.emplace(arguments.page);
  }
  std::optional<judge::Submission> rival_source;
  if (!arguments.against.empty()) rival_source.emplace(arguments.against);

  judge::Judge own(job.submission, job.ReadProblem(arguments), settings);
  const judge::Problem& problem = own.problem();
  const std::string& chip = job.settings.model.chip;
  const bool chooses = job.shapes.empty() && !arguments.only_listed;
  if (chooses) ShowFirstVerdict(own);
  std::vector<judge::Case> cases =
      chooses ? own.ChooseCases(recorder.FailedCases(problem), ProgressBar("probe").Callback())
              : own.CasesFor(job.shapes, job.variation);
  std::optional<judge::Judge> rival;
  if (rival_source && own.errors().empty()) {
    rival.emplace(
        *rival_source, [&](const auto*) { return problem; }, job.settings);
    for (const judge::Case& tried : chooses ? rival->ChooseCases() : std::vector<judge::Case>()) {
      if (std::ranges::count(cases, tried.type, &judge::Case::type) > 0) cases.push_back(tried);
    }
    if (chooses) judge::SortCases(cases);
  }
  // Given shapes are all that is shown, but a verdict speaks for the listed cases too.
  const std::size_t shown = job.shapes.empty() ? SIZE_MAX : cases.size();
  for (const judge::Case& listed : own.ListedCases()) {
    if (std::ranges::count(cases, listed) == 0) cases.push_back(listed);
  }
  own.Prepare(cases);

  auto our_times = std::async(std::launch::async, [&] {
    std::vector<std::optional<double>> times;
    if (job.info == nullptr || !own.errors().empty()) return times;
    for (const judge::Case& tried : cases) {
      times.push_back(contest::OurTaskMicroseconds(*job.info, job.approximate, chip, tried));
    }
    return times;
  });
  const Rule depth = arguments.only_listed ? Rule::kListed : Rule::kCorrect;
  judge::Verdicts verdicts = own.Try(cases, ProgressBar("judge").Callback(), depth);
  const std::vector<std::optional<double>> ours = our_times.get();
  if (chooses) own.Shrink(verdicts);
  own.Explain(verdicts);
  const Answer scored = Scored(verdicts, shown, ours);
  const int earlier = recorder.Record("judge", problem, own.settings(), verdicts);

  const VerdictPrinter printer(
      problem, [&](const judge::Case& tried) { return job.CommandFor(arguments, problem, tried); });
  const NamedValues departures = judge::Departures(problem, job.settings);
  Json json = printer.ToJson(verdicts);
  json.update(scored.json);
  json.update({{"op", problem.name},
               {"chip", chip},
               {"cache", Name(job.settings.model.cache)},
               {"settings", departures},
               {"source_hash", job.submission.Hash()}});
  if (!problem.source.empty()) json["reference"] = problem.source;
  std::string text = fmt::format(
      "{} as {}{} on {}{}; times are modelled\n", job.submission.path(), problem.name,
      problem.source.empty() ? "" : " (" + problem.source + ")", chip, SettingsText(departures));
  if (earlier > 0) {
    text += fmt::format("this source was tried before, as trial {} of `ogive log`\n", earlier);
  }
  text += "\n" + scored.text + Printed(verdicts, chooses ? 1 : kMostPrintingCases);
  if (rival) {
    const judge::Verdicts theirs = rival->Try(cases, ProgressBar("against").Callback(), depth);
    const Answer compared = Compared(verdicts, theirs, shown);
    const VerdictPrinter plain(problem);
    json["against"] = plain.ToJson(theirs);
    json["against"]["cases"] = compared.json;
    const std::string failure = plain.FailureLine(theirs);
    text += fmt::format("against {}{}\n{}", rival_source->path(),
                        failure.empty() ? "" : "\n  " + failure, compared.text);
  }
  const int status = recorder.Finish(json, ExitStatusOf(verdicts));
  Print(arguments, json, text + printer.ToText(verdicts));
  if (page) {
    page->Write(JudgePage(job.submission.path(), json));
    page->Commit();
  }
  return status;
}

}  // namespace ogive::cli
