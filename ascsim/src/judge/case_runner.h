// Runs one case on a user's kernel, and holds the result against the contest's rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/build.h"
#include "judge/comparison.h"
#include "judge/source_hints.h"

namespace ascsim::judge {

// What some launches of one case showed.
struct Attempt {
  worker::Reply reply;
  std::vector<Finding> findings;
  std::string printed;
  Errors errors;
  std::function<void(const Operands&)> fill;
  std::string too_many_outside;  // For the contest, in words, if that is so of any output.

  bool HasError() const;
  std::optional<Failure> ContestFailure() const;
  std::optional<Failure> CorrectnessFailure() const;
};

bool IsListed(const Problem& problem, const Case& tried);
bool IsLegal(const Problem& problem, const Case& tried);

class CaseRunner {
 public:
  CaseRunner(const BuiltKernel& kernel, const Problem& problem)
      : kernel_(kernel), problem_(problem) {}

  const BuiltKernel& kernel() const { return kernel_; }
  const Problem& problem() const { return problem_; }

  // After one hang, waiting for more would tell the author nothing.
  bool has_hung() const { return has_hung_; }

  // One checked launch, as the contest makes it.
  Attempt TryContestRange(const Case& tried, bool timed);

  // Launches, up to a limit, until `values` inputs from the whole line have been tried.
  Attempt TryWholeLine(const Case& tried, int64_t values);
  // The same for these, in the first input.
  Attempt TryValues(const Case& tried, std::span<const SourceValue> values);

  // Launches a failing case twice more, with the inputs of `source`, and fills in what is wrong and
  // why.
  void Explain(const Case& tried, const Failure& source, Failure& failure);

  // Finds only which path the kernel takes, at little cost.
  Attempt TryWithoutValues(const Case& tried);

  // Fills the request's outputs, and compares nothing. A crash or a hang becomes a finding, and the
  // next launch starts a new worker.
  Attempt Launch(const worker::Request& request);

 private:
  using Fill = std::function<void(const Operands&)>;

  worker::Request RequestFor(const Case& tried) const;
  Attempt Try(worker::Request request, const Case& tried, const Fill& fill, bool is_as_listed);
  Attempt TryRounds(const Case& tried, int64_t rounds,
                    const std::function<void(int64_t round, const Operands&)>& fill);

  const BuiltKernel& kernel_;
  const Problem& problem_;
  std::optional<worker::Worker> worker_;
  bool has_hung_ = false;
};

}  // namespace ascsim::judge
