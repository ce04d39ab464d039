#include "ascsim/judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <tuple>

#include "judge/case_runner.h"
#include "judge/cases.h"
#include "judge/host_scan.h"
#include "judge/shrink.h"
#include "judge/sources.h"
#include "judge/word_scan.h"

namespace ascsim::judge {
namespace {

constexpr int64_t kEnoughForEdgeRounds = 1 << 12;
// With more cases, as in a range, each gets one launch of edge values.
constexpr size_t kMostCasesWithEdges = 512;

// Shrinking keeps to one fault.
std::string CauseOf(const Failure& failure) {
  const auto error = std::ranges::find(failure.findings, "error", &Finding::severity);
  return error != failure.findings.end() ? error->id : failure.element ? "values" : "";
}

void AddNewFindings(const std::vector<Finding>& found, std::vector<Finding>& known) {
  for (const Finding& finding : found) {
    const bool is_known = std::ranges::any_of(known, [&](const Finding& other) {
      return std::tie(other.id, other.severity, other.file, other.line) ==
             std::tie(finding.id, finding.severity, finding.file, finding.line);
    });
    if (!is_known) known.push_back(finding);
  }
}

// A pattern takes right elements beside the wrong ones, and a repair takes several wrong ones. This
// is the smallest case that fails as `smallest` does and has enough of both, or else the most.
const CaseResult& MostTelling(const Verdicts& verdicts, Verdicts::Rule rule,
                              const CaseResult& smallest) {
  constexpr int64_t kEnoughWrong = 16;
  constexpr int64_t kEnoughElements = 256;
  constexpr int64_t kLongestInPlaceOfSmallest = 1 << 15;
  const auto worth = [&](const CaseResult& result) {
    const int64_t count = CountOf(result.tried.shape);
    const int64_t wrong = Verdicts::FailureBy(rule, result)->outside;
    return std::tuple(std::min(wrong, kEnoughWrong), std::min(count, kEnoughElements), -count);
  };
  const std::string cause = CauseOf(*Verdicts::FailureBy(rule, smallest));
  const CaseResult* best = &smallest;
  for (const CaseResult& result : verdicts.cases) {
    const std::optional<Failure>& failure = Verdicts::FailureBy(rule, result);
    if (failure && CauseOf(*failure) == cause && result.tried.type == smallest.tried.type &&
        result.path == smallest.path && CountOf(result.tried.shape) <= kLongestInPlaceOfSmallest &&
        worth(result) > worth(*best)) {
      best = &result;
    }
  }
  return *best;
}

void AddWorst(const Attempt& attempt, ge::DataType type, std::map<ge::DataType, Element>& worst) {
  if (!attempt.errors.worst) return;
  KeepWorse(worst.emplace(type, *attempt.errors.worst).first->second, *attempt.errors.worst);
}

}  // namespace

NamedValues Departures(const Problem& problem, const Settings& settings) {
  NamedValues values = problem.options;
  const SessionOptions& model = settings.model;
  const auto add_if = [&](bool departs, const char* name, const auto& value) {
    if (departs) values[name] = fmt::to_string(value);
  };
  add_if(!settings.cann.empty(), "cann", settings.cann);
  add_if(model.cache != Settings::kUsualCache, "cache", Name(model.cache));
  add_if(model.numerics == Numerics::kWorstCase, "numerics", "worst-case");
  add_if(model.mhz > 0, "mhz", model.mhz);
  add_if(model.vector_cores > 0, "vector_cores", model.vector_cores);
  add_if(model.time_limit_s > 0 && model.time_limit_s != Settings::kUsualTimeLimit, "time_limit",
         model.time_limit_s);
  const char* compiler = std::getenv("ASCSIM_CXX");
  if (compiler != nullptr && *compiler != '\0') values["compiler"] = compiler;
  return values;
}

std::string_view Verdicts::Key(Rule rule) {
  switch (rule) {
    case Rule::kListed:
      return "passes_listed";
    case Rule::kJudge:
      return "passes_judge";
    case Rule::kCorrect:
      return "correct";
  }
  return "";
}

const std::optional<Failure>& Verdicts::FailureBy(Rule rule, const CaseResult& result) {
  static const std::optional<Failure> none;
  if (rule == Rule::kListed && !result.is_listed) return none;
  return rule == Rule::kCorrect && result.anywhere ? result.anywhere : result.in_contest;
}

const CaseResult* Verdicts::SmallestFailure(Rule rule) const {
  const CaseResult* smallest = nullptr;
  for (const CaseResult& result : cases) {
    if (FailureBy(rule, result) &&
        (smallest == nullptr || IsSmaller(result.tried, smallest->tried))) {
      smallest = &result;
    }
  }
  return smallest;
}

bool Verdicts::Passes(Rule rule) const {
  const bool is_refused = has_banned_word && rule == Rule::kJudge;
  return compiled && rule <= depth && !is_refused && SmallestFailure(rule) == nullptr;
}

bool Verdicts::has_listed() const { return std::ranges::any_of(cases, &CaseResult::is_listed); }

bool Verdicts::is_beyond_model() const {
  const auto is_error = [](const Finding& finding) { return finding.severity == "error"; };
  const auto is_unmodelled = [](const Finding& finding) { return finding.id == "not-modelled"; };
  const auto fails_by_itself = [&](const CaseResult& result) {
    const auto& failure = result.in_contest ? result.in_contest : result.anywhere;
    return failure && std::ranges::none_of(failure->findings, is_unmodelled);
  };
  const auto errors = std::ranges::count_if(findings, is_error);
  return errors > 0 && errors == std::ranges::count_if(findings, is_unmodelled) &&
         std::ranges::none_of(cases, fails_by_itself);
}

void Judge::RequireShape(const Shape& shape) {
  const std::string text =
      fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  double count = 1;
  for (const int64_t length : shape) count *= static_cast<double>(std::max<int64_t>(length, 0));
  if (shape.size() > kMostRank || count == 0) {
    throw std::invalid_argument(
        fmt::format("a case has 0 to {} axes and is not empty, unlike {}", kMostRank, text));
  }
  if (count > kMostElements) {
    throw std::invalid_argument(
        text +
        " is past the limit of 2^27 elements a case; `ascsim prof --no-values` times any size");
  }
}

struct Judge::State {
  State(Submission judged, const PoseProblem& pose, const Settings& settings)
      : submission(std::move(judged)),
        kernel(*submission.sources, settings),
        problem(pose(kernel.declaration())) {}

  // The problem's starts, in the types that the settings ask for.
  std::vector<Case> Starts(std::optional<int> origin = {});
  CaseResult TryInContest(const Case& tried, Attempt& attempt);

  Submission submission;
  BuiltKernel kernel;
  Problem problem;
  CaseRunner runner{kernel, problem};
  std::vector<SourceValue> source_values = ValuesIn(*submission.sources, kernel.settings().macros);
  std::vector<Finding> notes;
  std::optional<std::vector<Case>> own_starts;
};

std::vector<Case> Judge::State::Starts(std::optional<int> origin) {
  const auto is_undeclared = [&](const Case& start) {
    return !kernel.Declares(problem.operands(start));
  };
  std::vector<Case> starts;
  for (const std::vector<ge::DataType>& types : kernel.settings().types) {
    Case start = std::ranges::min(problem.starts, {}, [&](const Case& known) {
      return std::pair(known.type != types[0], known.more_types.size());
    });
    if (start.type != types[0] || types.size() > 1 || origin) {
      start.type = types[0];
      start.more_types.assign(types.begin() + 1, types.end());
    }
    if (origin) {
      start.origin = *origin;
      start.shape = problem.listed.at(*origin).shape;
    }
    if (is_undeclared(start)) {
      throw std::invalid_argument(
          fmt::format("{} does not declare {} input", submission.path(), TypeName(start.type)));
    }
    starts.push_back(start);
  }
  if (!starts.empty()) return starts;
  if (origin) return {problem.listed.at(*origin)};
  if (own_starts) return *own_starts;
  starts = problem.starts;
  if (kernel.declaration() == nullptr) {
    AddClaimedTypes(runner, starts, notes);
  } else if (problem.listed.empty()) {  // Then the project says which types there are.
    starts.insert(starts.end(), problem.guesses.begin(), problem.guesses.end());
    std::erase_if(starts, is_undeclared);
    if (starts.empty()) {
      throw std::invalid_argument(
          fmt::format("{} declares none of the types of {}", submission.path(), problem.name));
    }
  }
  return own_starts.emplace(starts);
}

CaseResult Judge::State::TryInContest(const Case& tried, Attempt& attempt) {
  attempt = runner.TryContestRange(tried, true);
  const worker::Reply& reply = attempt.reply;
  return {tried,
          reply.path,
          reply.blocks,
          reply.time,
          attempt.ContestFailure(),
          attempt.CorrectnessFailure(),
          IsListed(problem, tried),
          attempt.printed};
}

Judge::Judge(const Submission& submission, const PoseProblem& pose, const Settings& settings)
    : state_(std::make_unique<State>(submission, pose, settings)) {
  const Problem& problem = state_->problem;
  if (!errors().empty()) return;
  state_->kernel.RequireOperands(problem.name, problem.operands(problem.starts.at(0)));
}

Judge::~Judge() = default;

const Problem& Judge::problem() const { return state_->problem; }
const Settings& Judge::settings() const { return state_->kernel.settings(); }
const std::vector<Finding>& Judge::errors() const { return state_->kernel.errors(); }
const std::vector<Finding>& Judge::warnings() const { return state_->kernel.warnings(); }

void Judge::Prepare(const std::vector<Case>& cases) {
  std::vector<Operands> calls;
  for (const Case& tried : errors().empty() ? cases : std::vector<Case>()) {
    try {
      calls.push_back(problem().operands(tried));
    } catch (const IllegalCase& refusal) {
      throw IllegalCase(fmt::format("{} does not allow the case {}: {}", problem().name,
                                    fmt::join(FlagsOf(problem(), tried), " "), refusal.what()));
    }
  }
  state_->kernel.Prepare(calls);
}

std::vector<Case> Judge::CasesFor(const std::vector<std::vector<Shape>>& shapes,
                                  const Variation& variation) {
  std::vector<Case> cases;
  if (!errors().empty() || shapes.empty()) return cases;
  const auto& [origin, cores, attributes] = variation;
  if (origin && (*origin < 0 || *origin >= std::ssize(problem().listed))) {
    throw std::invalid_argument(fmt::format("there is no case {}: {} lists {}", *origin + 1,
                                            problem().name, problem().listed.size()));
  }
  if (cores > state_->kernel.cores()) {
    throw std::invalid_argument(
        fmt::format("--cores {} is more than the chip's {}", cores, state_->kernel.cores()));
  }
  // Listed cases that differ only in form have the same types.
  std::vector<Case> starts;
  for (const Case& start : state_->Starts(origin)) {
    const auto is_same = [&](const Case& other) {
      return other.type == start.type && other.more_types == start.more_types;
    };
    if (std::ranges::none_of(starts, is_same)) starts.push_back(start);
  }
  for (const std::vector<Shape>& given : shapes) {
    for (const Case& start : starts) {
      cases.push_back({given[0],
                       start.type,
                       cores,
                       start.origin,
                       {given.begin() + 1, given.end()},
                       start.more_types,
                       attributes});
    }
  }
  return cases;
}

std::vector<Case> Judge::ListedCases() const {
  std::vector<Case> cases = problem().listed;
  const auto& wanted = settings().types;
  std::erase_if(cases, [&](const Case& listed) {
    const auto is_its = [&](const auto& types) { return types[0] == listed.type; };
    return !wanted.empty() && std::ranges::none_of(wanted, is_its);
  });
  return cases;
}

std::vector<Case> Judge::ChooseCases(const std::vector<Case>& retried, const Progress& progress) {
  if (!errors().empty()) return {};
  const std::vector<Case> starts = state_->Starts();
  Prepare(starts);
  if (!errors().empty()) return {};
  const std::vector<int64_t> hints = LengthsIn(*state_->submission.sources, settings().macros);
  std::vector<Case> cases = ProbeForCases(state_->runner, starts, hints, progress);
  for (const Case& failed : retried) {
    if (std::ranges::count(starts, failed.type, &Case::type) > 0 &&
        failed.cores <= state_->kernel.cores() && IsLegal(problem(), failed) &&
        state_->kernel.Declares(problem().operands(failed))) {
      cases.push_back(failed);
    }
  }
  SortCases(cases);
  std::erase_if(cases, [&](const Case& tried) { return IsListed(problem(), tried); });
  const std::vector<Case> listed = ListedCases();
  cases.insert(cases.begin(), listed.begin(), listed.end());
  return cases;
}

Verdicts Judge::Try(const std::vector<Case>& cases, const Progress& progress,
                    Verdicts::Rule depth) {
  Prepare(cases);
  Verdicts verdicts;
  verdicts.depth = depth;
  verdicts.findings = errors();
  verdicts.compiled = errors().empty();
  if (verdicts.compiled && cases.empty()) throw std::invalid_argument("there is no case to try");
  const std::vector<SourceValue>& values = state_->source_values;
  // Each way through the kernel may have a formula of its own, so each gets the whole line and the
  // source's values once, in the shortest case that holds them, or else in its longest.
  struct Chosen {
    size_t for_line;
    size_t for_values;
  };
  const auto keep_better = [&](size_t& kept, size_t other, int64_t needed) {
    const auto rank = [&](size_t index) {
      const int64_t count = CountOf(cases[index].shape);
      return std::pair(std::min(count, needed), -count);
    };
    if (rank(other) > rank(kept)) kept = other;
  };
  std::map<std::tuple<ge::DataType, std::string, uint64_t, NamedValues>, Chosen> ways;
  std::vector<bool> has_finished;
  const size_t count = verdicts.compiled ? cases.size() : 0;
  const size_t steps = depth == Verdicts::Rule::kCorrect ? 2 * count : count;
  for (size_t i = 0; i < count; ++i) {
    const Case& tried = cases[i];
    if (!IsListed(problem(), tried)) RequireShape(tried.shape);
    Attempt attempt;
    verdicts.cases.push_back(state_->TryInContest(tried, attempt));
    const worker::Reply& reply = attempt.reply;
    has_finished.push_back(reply.finished);
    AddWorst(attempt, tried.type, verdicts.worst_in_contest_range);
    AddNewFindings(attempt.findings, verdicts.findings);
    Chosen& chosen =
        ways.try_emplace({tried.type, reply.path, reply.lines_reached, tried.attributes}, i, i)
            .first->second;
    keep_better(chosen.for_line, i,
                problem().is_elementwise ? problem().whole_line_values : kEnoughForEdgeRounds);
    keep_better(chosen.for_values, i, std::ssize(values));
    if (progress) progress(i + 1, steps);
    if (reply.hung) break;
  }
  verdicts.untried = count - verdicts.cases.size();

  std::set<size_t> for_line;
  std::set<size_t> for_values;
  for (const auto& [way, chosen] : ways) {
    for_line.insert(chosen.for_line);
    for_values.insert(chosen.for_values);
  }
  for (size_t i = 0; i < verdicts.cases.size() && depth == Verdicts::Rule::kCorrect; ++i) {
    if (!has_finished[i]) continue;
    CaseResult& result = verdicts.cases[i];
    const int64_t usual = count > kMostCasesWithEdges ? 1 : problem().edge_values;
    std::vector<Attempt> attempts = {state_->runner.TryWholeLine(
        result.tried, for_line.contains(i) ? problem().whole_line_values : usual)};
    if (for_values.contains(i) && !attempts[0].CorrectnessFailure()) {
      attempts.push_back(state_->runner.TryValues(result.tried, values));
    }
    for (const Attempt& attempt : attempts) {
      if (!result.anywhere) result.anywhere = attempt.CorrectnessFailure();
      AddWorst(attempt, result.tried.type, verdicts.worst_on_whole_line);
      AddNewFindings(attempt.findings, verdicts.findings);
    }
    if (progress) progress(count + i + 1, steps);
    if (attempts.back().reply.hung) break;
  }
  const std::vector<Finding> words = ScanWords(*state_->submission.sources);
  verdicts.has_banned_word = std::ranges::count(words, "error", &Finding::severity) > 0;
  std::vector<Finding> notes = state_->notes;
  if (problem().warnings) std::ranges::copy(problem().warnings(), std::back_inserter(notes));
  if (depth == Verdicts::Rule::kListed || !settings().types.empty()) {
    std::erase_if(notes, [](const Finding& note) { return note.id == "untried"; });
  }
  for (const auto& more : {warnings(), words, notes}) {
    verdicts.findings.insert(verdicts.findings.end(), more.begin(), more.end());
  }
  return verdicts;
}

void Judge::Shrink(Verdicts& verdicts) {
  for (const Verdicts::Rule rule : {Verdicts::Rule::kJudge, Verdicts::Rule::kCorrect}) {
    const CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr || rule > verdicts.depth || state_->runner.has_hung()) continue;
    const std::string cause = CauseOf(*Verdicts::FailureBy(rule, *failed));
    std::optional<CaseResult> smallest;
    ShrinkCase(failed->tried, [&](const Case& tried) {
      const bool drops_given = tried.attributes.size() < problem().starts[0].attributes.size();
      if (state_->runner.has_hung() || drops_given || !IsLegal(problem(), tried)) return false;
      Attempt attempt;
      CaseResult result = state_->TryInContest(tried, attempt);
      if (rule == Verdicts::Rule::kCorrect && attempt.reply.finished) {
        // As Try does for a case by itself, so that the command that repeats it fails too.
        if (!result.anywhere) {
          result.anywhere =
              state_->runner.TryWholeLine(tried, problem().whole_line_values).CorrectnessFailure();
        }
        if (!result.anywhere) {
          result.anywhere =
              state_->runner.TryValues(tried, state_->source_values).CorrectnessFailure();
        }
      }
      const std::optional<Failure>& failure = Verdicts::FailureBy(rule, result);
      if (!failure || CauseOf(*failure) != cause) return false;
      smallest = std::move(result);
      return true;
    });
    if (smallest && std::ranges::count(verdicts.cases, smallest->tried, &CaseResult::tried) == 0) {
      verdicts.cases.push_back(*smallest);
    }
  }
}

void Judge::Explain(Verdicts& verdicts) {
  for (const Verdicts::Rule rule : Verdicts::kRules) {
    const CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr || rule > verdicts.depth || state_->runner.has_hung()) continue;
    CaseResult& result = verdicts.cases[failed - verdicts.cases.data()];
    const bool is_in_contest = &Verdicts::FailureBy(rule, result) == &result.in_contest;
    const CaseResult& traced = MostTelling(verdicts, rule, result);
    state_->runner.Explain(traced.tried, *Verdicts::FailureBy(rule, traced),
                           *(is_in_contest ? result.in_contest : result.anywhere));
  }
}

std::function<std::vector<Finding>(const Operands&)> Judge::NewLauncher() const {
  const BuiltKernel& kernel = state_->kernel;
  const auto runner = std::make_shared<CaseRunner>(kernel, state_->problem);
  return [runner, &kernel](const Operands& operands) {
    return runner->Launch(kernel.RequestFor(operands)).findings;
  };
}

double ContestScore(double task_us, double rival_us) {
  return 100 / (1 + std::log(std::max(1.0, task_us / rival_us)) / std::log(1.5));
}

Standing CompareTimes(const ModelledTime& mine, const ModelledTime& other) {
  if (std::abs(mine.task_us - other.task_us) <= std::max(mine.error_us, other.error_us)) {
    return Standing::kTooClose;
  }
  return mine.task_us < other.task_us ? Standing::kFaster : Standing::kSlower;
}

}  // namespace ascsim::judge
