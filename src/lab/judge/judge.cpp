#include "lab/judge/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/layout.h"
#include "core/names.h"
#include "lab/files/generate.h"
#include "lab/judge/cases.h"

namespace ogive::lab {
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

std::optional<Objection> Object(std::string reason, const Attempt& attempt) {
  if (reason.empty()) return std::nullopt;
  return Objection{std::move(reason), attempt};
}

}  // namespace

const CaseResult* Verdicts::SmallestFailure(Rule rule) const {
  const CaseResult* smallest = nullptr;
  for (const CaseResult& result : cases) {
    if (result.*rule && (!smallest || result.tried.count() < smallest->tried.count())) {
      smallest = &result;
    }
  }
  return smallest;
}

bool Verdicts::is_beyond_model() const {
  const auto is_error = [](const Finding& finding) { return finding.severity == "error"; };
  const auto is_unmodelled = [](const Finding& finding) { return finding.id == "not-modelled"; };
  const auto fails_by_itself = [&](const CaseResult& result) {
    const auto& objection = result.to_contest ? result.to_contest : result.to_correctness;
    return objection && std::ranges::none_of(objection->attempt.outcome.findings, is_unmodelled);
  };
  const auto errors = std::ranges::count_if(findings, is_error);
  return errors > 0 && errors == std::ranges::count_if(findings, is_unmodelled) &&
         std::ranges::none_of(cases, fails_by_itself);
}

void RequireJudgeable(const JudgePlan& plan) {
  if (plan.info.output_count != 1) {
    ThrowInvalid(fmt::format("{} has two outputs, and the judge takes one", plan.info.name));
  }
  for (const std::vector<int64_t>& shape : plan.shapes) {
    if (shape.size() > JudgePlan::kMostRank || CountOf(shape) == 0) {
      ThrowInvalid(fmt::format("a case has 0 to {} axes and is not empty, unlike {}",
                               JudgePlan::kMostRank, ShapeText(shape)));
    }
    if (CountOf(shape) > JudgePlan::kMostElements) {
      ThrowInvalid(fmt::format(
          "{} is past the limit of 2^27 elements a case; `ascsim prof --no-values` times any size",
          ShapeText(shape)));
    }
  }
}

Judge::Judge(const Submission& submission, const JudgePlan& plan)
    : submission_(submission), plan_(plan), kernel_(submission, plan.settings) {
  if (kernel_.errors().empty()) examiner_.emplace(kernel_, plan.info, plan.approximate);
}

std::vector<Case> Judge::CasesFor(const std::vector<std::vector<int64_t>>& shapes) const {
  std::vector<Case> cases;
  for (const std::vector<int64_t>& shape : shapes) {
    for (const DType dtype : kernel_.settings().dtypes) cases.push_back({shape, dtype});
  }
  return cases;
}

std::vector<Case> Judge::Cases() {
  std::vector<Case> cases = CasesFor(plan_.shapes);
  if (!plan_.shapes.empty() || !examiner_) return cases;
  const std::vector<int64_t> hints = submission_.Numbers();
  for (const DType dtype : kernel_.settings().dtypes) {
    const std::vector<Case> chosen = ChooseCases(*examiner_, dtype, kernel_.chip_cores(), hints);
    cases.insert(cases.end(), chosen.begin(), chosen.end());
  }
  return cases;
}

Verdicts Judge::Try(const std::vector<Case>& cases, const Progress& progress) {
  Verdicts verdicts;
  verdicts.findings = kernel_.errors();
  verdicts.compiled = examiner_.has_value();
  // Each way through the kernel may have a formula of its own, so each gets the whole line once,
  // in the longest case that takes it.
  std::map<std::tuple<DType, std::string, uint64_t>, std::size_t> longest_of_way;
  const std::size_t count = verdicts.compiled ? cases.size() : 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Case& tried = cases[i];
    const Attempt attempt = examiner_->TryContestRange(tried, true);
    const LaunchOutcome& outcome = attempt.outcome;
    verdicts.cases.push_back({tried, outcome.path, outcome.blocks, outcome.time,
                              Object(ContestObjection(attempt, tried.dtype), attempt),
                              Object(CorrectnessObjection(attempt), attempt)});
    verdicts.contest_range_errors[tried.dtype].Merge(attempt.errors);
    AddNewFindings(outcome.findings, verdicts.findings);
    std::size_t& longest =
        longest_of_way.try_emplace({tried.dtype, outcome.path, outcome.lines_reached}, i)
            .first->second;
    if (tried.count() > cases[longest].count()) longest = i;
    progress(i + 1, 2 * count);
    if (outcome.hung) break;
  }
  verdicts.untried = count - verdicts.cases.size();

  std::set<std::size_t> thorough;
  for (const auto& [way, index] : longest_of_way) thorough.insert(index);
  for (std::size_t i = 0; i < verdicts.cases.size(); ++i) {
    CaseResult& result = verdicts.cases[i];
    if (result.to_correctness && !result.to_correctness->attempt.outcome.finished) continue;
    const int64_t values =
        thorough.contains(i) ? InputPool::kPeriod : std::ssize(EdgeValues(result.tried.dtype));
    const Attempt attempt = examiner_->TryWholeLine(result.tried, values);
    if (!result.to_correctness)
      result.to_correctness = Object(CorrectnessObjection(attempt), attempt);
    verdicts.whole_line_errors[result.tried.dtype].Merge(attempt.errors);
    AddNewFindings(attempt.outcome.findings, verdicts.findings);
    progress(count + i + 1, 2 * count);
    if (attempt.outcome.hung) break;
  }
  verdicts.findings.insert(verdicts.findings.end(), kernel_.warnings().begin(),
                           kernel_.warnings().end());
  const std::vector<Finding> words = submission_.RejectedWords();
  verdicts.findings.insert(verdicts.findings.end(), words.begin(), words.end());
  return verdicts;
}

}  // namespace ogive::lab
