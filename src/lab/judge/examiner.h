// Runs one case on a user's kernel and holds the result against the contest's rules.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lab/accuracy/contest_rule.h"
#include "lab/accuracy/errors.h"
#include "lab/judge/inputs.h"
#include "lab/kernel/process.h"

namespace ogive::lab {

struct Case {
  std::vector<int64_t> shape;
  DType dtype = DType::kFloat32;
  int cores = 0;  // What the kernel is offered. Zero: all that the chip has.

  int64_t count() const;
  bool operator==(const Case&) const = default;
};

// What some launches of one case showed.
struct Attempt {
  LaunchOutcome outcome;
  ErrorSummary errors;
};

// Why the contest would fail these launches, or why they are not correct; empty if nothing is
// wrong.
std::string ContestObjection(const Attempt& attempt, DType dtype);
std::string CorrectnessObjection(const Attempt& attempt);

class Examiner {
 public:
  Examiner(const BuiltKernel& kernel, const OperatorInfo& info, Approximate approximate)
      : process_(kernel, info), info_(info), approximate_(approximate) {}

  // After one hang, waiting for more would tell the author nothing.
  bool has_hung() const { return has_hung_; }

  // One checked launch on [-10, 10], as the contest makes it.
  Attempt TryContestRange(const Case& tried, bool timed);

  // Launches, up to a limit, until `values` inputs from the whole line have been tried.
  Attempt TryWholeLine(const Case& tried, int64_t values);

  // Finds only which path the kernel takes, at little cost.
  LaunchOutcome TryWithoutValues(const Case& tried);

 private:
  struct Pools {
    InputPool contest_range;
    InputPool whole_line;
    InputPool second;
  };

  const Pools& PoolsFor(DType dtype);
  Attempt Try(const Case& tried, LaunchRequest request, const InputPool& pool, int64_t first);

  KernelProcess process_;
  const OperatorInfo& info_;
  Approximate approximate_;
  std::map<DType, Pools> pools_;
  bool has_hung_ = false;
};

}  // namespace ogive::lab
