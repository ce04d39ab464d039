// Judges, times and tunes a user's kernel for any problem, and keeps a log of the trials.
//
// Bad usage throws std::invalid_argument, and what this machine lacks std::runtime_error. A kernel
// that does not compile, crashes or hangs throws nothing: its verdicts say so.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/operands.h"
#include "ascsim/session.h"

namespace ascsim::judge {

using Shape = std::vector<int64_t>;
using NamedValues = std::map<std::string, std::string>;
using Progress = std::function<void(uint64_t done, uint64_t total)>;

// A size and a type, from which the problem derives all of its operands.
struct Case {
  Shape shape;
  ge::DataType type = ge::DT_FLOAT;
  int cores = 0;  // What the kernel is offered. Zero: all.

  bool operator==(const Case&) const = default;
};

// abs(got - want) <= atol + rtol * abs(want), with NaN matching NaN. Integers must be equal.
struct Tolerance {
  double rtol = 0;
  double atol = 0;
  double share = 0;  // Of an output's elements, which may miss that and still pass the contest.
};

enum class Values : uint8_t { kContestRange, kWholeLine };

struct Problem {
  std::string name;
  NamedValues options;                    // Those that change the reference, for the log.
  std::vector<ge::DataType> types;        // A project is tried in each that it declares.
  std::vector<ge::DataType> usual_types;  // For a kernel.asc, which declares none.

  std::function<Operands(const Case&)> operands;  // Types and shapes, with no data.
  // Fills the inputs from a sequence of values, starting at its element `first`.
  std::function<void(Values, int64_t first, const Operands&)> fill;
  std::function<void(const Operands&)> reference;  // Fills the outputs, from the inputs.
  std::function<Tolerance(ge::DataType)> tolerance;

  // How far into kWholeLine every case goes, and how far each path through the kernel does.
  int64_t edge_values = 0;
  int64_t whole_line_values = 0;
};

struct Settings {
  static constexpr double kUsualTimeLimit = 5;

  // The judge sets `check`, `time` and `compute_values`. The time limit is for a short launch.
  SessionOptions model;
  std::string cann;  // A release, such as "9.0". Empty: the compiler's default.
  NamedValues macros;
  std::vector<ge::DataType> types;  // None: the problem's.
};

// With the full names of the chip and the release. Throws for one that is unknown.
Settings Completed(Settings settings);

// What departs from the defaults, beside the chip and the macros: {"mhz", "900"}.
NamedValues Departures(const Problem& problem, const Settings& settings);

// The model's findings, with their notes in the message, and the judge's own.
struct Finding {
  std::string id;
  std::string severity;
  std::string file;
  int line = 0;
  std::string message;
};

// One element of a result.
struct Element {
  size_t output = 0;  // Counts tensors, through any lists.
  int64_t index = 0;
  std::vector<double> inputs;  // Each input's value there, were it repeated to the output's size.
  double got = 0;
  double want = 0;
  double tolerance = 0;
  double over_tolerance = 0;  // The error, divided by that.
};

struct Failure {
  std::string reason;
  std::optional<Element> element;  // The first that is outside the tolerance.
  std::vector<Finding> findings;
  std::string printed;  // The start of what the user's code printed.
};

struct CaseResult {
  Case tried;
  std::string path;  // Which kernel ran, with its tiling key or the place of its launch.
  int blocks = 0;
  std::optional<ModelledTime> time;
  std::optional<Failure> in_contest;
  std::optional<Failure> anywhere;
};

// Would the contest pass the kernel, and is it right everywhere?
struct Verdicts {
  bool compiled = false;
  std::vector<Finding> findings;  // Once for each site.
  std::vector<CaseResult> cases;
  size_t untried = 0;                                      // Cases left out after a hang.
  std::map<ge::DataType, Element> worst_in_contest_range;  // Of the finite errors.
  std::map<ge::DataType, Element> worst_on_whole_line;

  using Rule = std::optional<Failure> CaseResult::*;
  const CaseResult* SmallestFailure(Rule rule) const;

  bool passes_judge() const { return compiled && !SmallestFailure(&CaseResult::in_contest); }
  bool correct() const { return compiled && !SmallestFailure(&CaseResult::anywhere); }
  // Nothing is known against the kernel, but it uses what the model lacks.
  bool is_beyond_model() const;
};

class Sources;

// A source that defines run_kernel, a folder with a kernel.asc, or an op_host/op_kernel project.
class Submission {
 public:
  explicit Submission(const std::string& path);

  const std::string& path() const;  // The source, or the project's folder.
  // Depends on what is built alone, so it survives a move or a copy.
  std::string Hash() const;
  // Throws unless `-D name=...` would change the code.
  void RequireMacro(std::string_view name) const;

  std::shared_ptr<const Sources> sources;
};

// The user's code crashed or hung as it was loaded.
class LoadFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Judge {
 public:
  static constexpr int64_t kMostElements = 1 << 27;
  static constexpr size_t kMostRank = 8;
  static void RequireShape(const Shape& shape);  // Within those limits, and not empty.

  // Compiles the kernel.
  Judge(const Submission& submission, const Problem& problem, const Settings& settings);
  ~Judge();

  const Settings& settings() const;            // Completed, and with the types settled.
  const std::vector<Finding>& errors() const;  // The compiler's first. Empty if it can run.
  const std::vector<Finding>& warnings() const;

  std::vector<Case> CasesFor(const std::vector<Shape>& shapes) const;  // Each in each type.
  std::vector<Case> ChooseCases();  // Probes the kernel for the lengths that matter to it.
  Verdicts Try(const std::vector<Case>& cases, const Progress& progress = {});

  // Runs the kernel on the caller's own data, in a process that lasts as long as the function and
  // the thread that first calls it.
  std::function<std::vector<Finding>(const Case&, const Operands&)> NewLauncher() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void SortCases(std::vector<Case>& cases);  // By type and size, and each only once.

// The contest's score for a case, were the faster of the two times the best that anyone has.
double ContestScore(double task_us, double rival_us);

// Of `mine` against `other`. A difference inside the model's error is too close to call.
enum class Standing : uint8_t { kFaster, kSlower, kTooClose };
Standing CompareTimes(const ModelledTime& mine, const ModelledTime& other);

struct Parameter {
  std::string name;
  std::vector<std::string> values;
};

struct Variant {
  Settings settings;
  Verdicts verdicts;
  std::vector<CaseResult> timed;  // The given shapes in each type. Empty if it was dropped.

  bool is_kept() const { return verdicts.passes_judge() && verdicts.correct(); }
};

// Judges every combination of the macros' values, up to 256, on a snapshot of the sources, and
// times it at `shapes`. `on_done` is called for each as it finishes, one at a time.
std::vector<Variant> Tune(const Submission& submission, const Problem& problem,
                          const Settings& settings, const std::vector<Parameter>& parameters,
                          const std::vector<Shape>& shapes, int threads,
                          const std::function<void(const Variant&)>& on_done,
                          const Progress& progress = {});

// A line of a trial log.
struct Trial {
  struct Time {
    std::string type;
    double elements = 0;
    double task_us = 0;
  };

  int line = 0;
  int first_line = 0;     // Of the first trial with this source and these parameters.
  std::string_view json;  // The whole of it, as stored.
  std::string time, path, source_hash, op, note;
  NamedValues parameters;
  NamedValues settings;
  bool compiled = false, passes_judge = false, correct = false;
  std::vector<Time> times;
};

// What has been tried, as JSON Lines. It is never held in memory whole.
class TrialLog {
 public:
  // Throws for a file that is no trial log, or is past the limit of 256 MiB.
  explicit TrialLog(std::string path);

  void RequireWritable() const;

  // Safe beside other writers, and after one that was killed in mid-line. Returns the line of an
  // earlier trial of the same source and macros, or 0.
  int Append(std::string_view command, const Submission& submission, const Problem& problem,
             const Settings& settings, const Verdicts& verdicts, const std::string& note) const;

  // `skip` gets each line that is torn, edited, or from a later version.
  void Read(const std::function<void(const Trial&)>& visit,
            const std::function<void(int line)>& skip) const;

 private:
  std::string path_;
};

}  // namespace ascsim::judge
