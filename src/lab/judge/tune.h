// Searches a kernel's compile-time parameters: every combination is judged, then timed.
#pragma once

#include <string>
#include <vector>

#include "lab/judge/judge.h"

namespace ogive::lab {

struct Parameter {
  std::string name;
  std::vector<std::string> values;
};

struct Variant {
  std::vector<std::string> defines;  // NAME=VALUE
  Verdicts verdicts;
  std::vector<CaseResult> timed;  // The plan's shapes in each type. Empty if it was dropped.

  bool is_kept() const { return verdicts.passes_judge() && verdicts.correct(); }
};

inline constexpr std::size_t kMostVariants = 256;

// Each variant faces the judge's own cases as well as the plan's shapes. `on_done` is called for
// each as it finishes, one at a time. Throws past kMostVariants.
std::vector<Variant> Tune(const Submission& submission, const JudgePlan& plan,
                          const std::vector<Parameter>& parameters, int threads,
                          const std::function<void(const Variant&)>& on_done,
                          const Progress& progress);

}  // namespace ogive::lab
