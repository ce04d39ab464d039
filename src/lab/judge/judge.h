// The two verdicts on a user's kernel: would the contest pass it, and is it right everywhere?
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lab/judge/examiner.h"
#include "lab/progress.h"

namespace ogive::lab {

struct JudgePlan {
  static constexpr int64_t kMostElements = 1 << 27;
  static constexpr std::size_t kMostRank = 8;

  const OperatorInfo& info;
  Approximate approximate = Approximate::kNone;
  KernelSettings settings;
  std::vector<std::vector<int64_t>> shapes;  // None: the judge chooses.
};

struct Objection {
  std::string reason;
  Attempt attempt;
};

struct CaseResult {
  Case tried;
  std::string path;
  int blocks = 0;
  std::optional<KernelTime> time;
  std::optional<Objection> to_contest;
  std::optional<Objection> to_correctness;
};

struct Verdicts {
  bool compiled = false;
  std::vector<Finding> findings;  // Once for each site.
  std::vector<CaseResult> cases;
  std::size_t untried = 0;  // Cases left out after a hang.
  std::map<DType, ErrorSummary> contest_range_errors;
  std::map<DType, ErrorSummary> whole_line_errors;

  using Rule = std::optional<Objection> CaseResult::*;
  const CaseResult* SmallestFailure(Rule rule) const;

  bool passes_judge() const { return compiled && !SmallestFailure(&CaseResult::to_contest); }
  bool correct() const { return compiled && !SmallestFailure(&CaseResult::to_correctness); }

  // Nothing is known against the kernel, but it uses what the model lacks.
  bool is_beyond_model() const;
};

class Judge {
 public:
  // Compiles the kernel.
  Judge(const Submission& submission, const JudgePlan& plan);

  const BuiltKernel& kernel() const { return kernel_; }

  // The plan's shapes in each type, in order; or else what suits this kernel.
  std::vector<Case> Cases();
  std::vector<Case> CasesFor(const std::vector<std::vector<int64_t>>& shapes) const;

  Verdicts Try(const std::vector<Case>& cases, const Progress& progress);

 private:
  const Submission& submission_;
  const JudgePlan& plan_;
  BuiltKernel kernel_;
  std::optional<Examiner> examiner_;  // None if the kernel did not compile.
};

// Throws for an operator or a shape that the judge does not take.
void RequireJudgeable(const JudgePlan& plan);

}  // namespace ogive::lab
