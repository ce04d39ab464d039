// What `judge`, `tune` and `sweep --kernel` make of their flags, and how they keep a trial.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/output.h"
#include "contest/problem.h"

namespace ogive::cli {

namespace judge = contest::judge;

struct KernelJob {
  // Throws for what is wrong with the flags, before anything is compiled.
  explicit KernelJob(const Arguments& arguments);

  // Reads a folder's problem, and starts its reference.
  judge::PoseProblem ReadProblem(const Arguments& arguments) const;

  // Each -D with its values, or with its one value.
  std::vector<judge::Parameter> Parameters(const Arguments& arguments) const;
  judge::Settings SettingsWithMacros(const Arguments& arguments) const;

  // The command that repeats a case by itself.
  std::string CommandFor(const Arguments& arguments, const judge::Problem& problem,
                         const judge::Case& tried) const;

  const OperatorInfo* info;  // Null for a folder's own problem.
  Approximate approximate;
  judge::Settings settings;                       // Without the macros.
  std::vector<std::vector<judge::Shape>> shapes;  // None: the judge chooses.
  judge::Variation variation;
  judge::Submission submission;
};

inline constexpr const char* kUsualLog = "ogive-trials.jsonl";

// A log that --log names must be writable. The usual one may not be, as in a folder that is
// read-only, and that costs a warning. Neither costs the run's results.
class Recorder {
 public:
  Recorder(const Arguments& arguments, const KernelJob& job);

  // Returns the line of an earlier trial of the same source and macros, or 0.
  int Record(const char* command, const judge::Problem& problem, const judge::Settings& settings,
             const judge::Verdicts& verdicts);

  // The cases that the log knows to have failed.
  std::vector<judge::Case> FailedCases(const judge::Problem& problem) const;

  // Adds any failure to the answer, and returns the exit status.
  int Finish(Json& answer, int status) const;

 private:
  const Arguments& arguments_;
  const KernelJob& job_;
  std::string failure_;
};

}  // namespace ogive::cli
