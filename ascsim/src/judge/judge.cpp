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
#include "judge/sources.h"

namespace ascsim::judge {
namespace {

void AddNewFindings(const std::vector<Finding>& found, std::vector<Finding>& known) {
  for (const Finding& finding : found) {
    const bool is_known = std::ranges::any_of(known, [&](const Finding& other) {
      return std::tie(other.id, other.severity, other.file, other.line) ==
             std::tie(finding.id, finding.severity, finding.file, finding.line);
    });
    if (!is_known) known.push_back(finding);
  }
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
  add_if(model.cache != CacheState::kWarm, "cache", Name(model.cache));
  add_if(model.numerics == Numerics::kWorstCase, "numerics", "worst-case");
  add_if(model.mhz > 0, "mhz", model.mhz);
  add_if(model.vector_cores > 0, "vector_cores", model.vector_cores);
  add_if(model.time_limit_s > 0 && model.time_limit_s != Settings::kUsualTimeLimit, "time_limit",
         model.time_limit_s);
  const char* compiler = std::getenv("ASCSIM_CXX");
  if (compiler != nullptr && *compiler != '\0') values["compiler"] = compiler;
  return values;
}

const CaseResult* Verdicts::SmallestFailure(Rule rule) const {
  const CaseResult* smallest = nullptr;
  for (const CaseResult& result : cases) {
    if (result.*rule &&
        (smallest == nullptr || CountOf(result.tried.shape) < CountOf(smallest->tried.shape))) {
      smallest = &result;
    }
  }
  return smallest;
}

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
  if (shape.size() > kMostRank || CountOf(shape) == 0) {
    throw std::invalid_argument(
        fmt::format("a case has 0 to {} axes and is not empty, unlike {}", kMostRank, text));
  }
  if (CountOf(shape) > kMostElements) {
    throw std::invalid_argument(
        text +
        " is past the limit of 2^27 elements a case; `ascsim prof --no-values` times any size");
  }
}

struct Judge::State {
  State(Submission judged, Problem posed, const Settings& settings)
      : submission(std::move(judged)),
        problem(std::move(posed)),
        kernel(*submission.sources, problem, settings) {}

  Submission submission;
  Problem problem;
  BuiltKernel kernel;
  CaseRunner runner{kernel, problem};
};

Judge::Judge(const Submission& submission, const Problem& problem, const Settings& settings)
    : state_(std::make_unique<State>(submission, problem, settings)) {}

Judge::~Judge() = default;

const Settings& Judge::settings() const { return state_->kernel.settings(); }
const std::vector<Finding>& Judge::errors() const { return state_->kernel.errors(); }
const std::vector<Finding>& Judge::warnings() const { return state_->kernel.warnings(); }

std::vector<Case> Judge::CasesFor(const std::vector<Shape>& shapes) const {
  std::vector<Case> cases;
  for (const Shape& shape : shapes) {
    for (const ge::DataType type : settings().types) cases.push_back({shape, type});
  }
  return cases;
}

std::vector<Case> Judge::ChooseCases() {
  std::vector<Case> cases;
  if (!errors().empty()) return cases;
  const std::vector<int64_t> hints = state_->submission.sources->Numbers();
  for (const ge::DataType type : settings().types) {
    const std::vector<Case> chosen =
        ProbeForCases(state_->runner, type, state_->kernel.cores(), hints);
    cases.insert(cases.end(), chosen.begin(), chosen.end());
  }
  return cases;
}

Verdicts Judge::Try(const std::vector<Case>& cases, const Progress& progress) {
  Verdicts verdicts;
  verdicts.findings = errors();
  verdicts.compiled = errors().empty();
  if (verdicts.compiled && cases.empty()) throw std::invalid_argument("there is no case to try");
  // Each way through the kernel may have a formula of its own, so each gets the whole line once,
  // in the longest case that takes it.
  std::map<std::tuple<ge::DataType, std::string, uint64_t>, size_t> longest_of_way;
  std::vector<bool> has_finished;
  const size_t count = verdicts.compiled ? cases.size() : 0;
  for (size_t i = 0; i < count; ++i) {
    const Case& tried = cases[i];
    RequireShape(tried.shape);
    const Attempt attempt = state_->runner.TryContestRange(tried, true);
    const worker::Reply& reply = attempt.reply;
    verdicts.cases.push_back({tried, reply.path, reply.blocks, reply.time, attempt.ContestFailure(),
                              attempt.CorrectnessFailure()});
    has_finished.push_back(reply.finished);
    AddWorst(attempt, tried.type, verdicts.worst_in_contest_range);
    AddNewFindings(attempt.findings, verdicts.findings);
    size_t& longest =
        longest_of_way.try_emplace({tried.type, reply.path, reply.lines_reached}, i).first->second;
    if (CountOf(tried.shape) > CountOf(cases[longest].shape)) longest = i;
    if (progress) progress(i + 1, 2 * count);
    if (reply.hung) break;
  }
  verdicts.untried = count - verdicts.cases.size();

  std::set<size_t> thorough;
  for (const auto& [way, index] : longest_of_way) thorough.insert(index);
  for (size_t i = 0; i < verdicts.cases.size(); ++i) {
    if (!has_finished[i]) continue;
    CaseResult& result = verdicts.cases[i];
    const Problem& problem = state_->problem;
    const Attempt attempt = state_->runner.TryWholeLine(
        result.tried, thorough.contains(i) ? problem.whole_line_values : problem.edge_values);
    if (!result.anywhere) result.anywhere = attempt.CorrectnessFailure();
    AddWorst(attempt, result.tried.type, verdicts.worst_on_whole_line);
    AddNewFindings(attempt.findings, verdicts.findings);
    if (progress) progress(count + i + 1, 2 * count);
    if (attempt.reply.hung) break;
  }
  for (const auto& more : {warnings(), state_->submission.sources->RejectedWords()}) {
    verdicts.findings.insert(verdicts.findings.end(), more.begin(), more.end());
  }
  return verdicts;
}

std::function<std::vector<Finding>(const Case&, const Operands&)> Judge::NewLauncher() const {
  const BuiltKernel& kernel = state_->kernel;
  const auto runner = std::make_shared<CaseRunner>(kernel, state_->problem);
  return [runner, &kernel](const Case& tried, const Operands& operands) {
    return runner->Launch(kernel.RequestFor(tried, operands)).findings;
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
