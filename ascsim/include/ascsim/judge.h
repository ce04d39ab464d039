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
  Shape shape;  // Of the first input, as the type is.
  ge::DataType type = ge::DT_FLOAT;
  int cores = 0;  // What the kernel is offered. Zero: all.

  int origin = 0;  // The listed case that gives all that is not said here, counted from 0.
  std::vector<Shape> more_shapes = {};  // Of the next input tensors.
  // Of the next operands, through to the outputs. DT_UNDEFINED leaves an optional one out.
  std::vector<ge::DataType> more_types = {};
  NamedValues attributes = {};

  auto operator<=>(const Case&) const = default;
};

// What --dtype takes, "f16" or "f16/i32/none", and what --shape takes: "8,32", "8,32/32" for two
// tensors, and "1..100" or "32..4096:32" for an axis. Both throw with the text and a right one.
std::vector<ge::DataType> ParseTypes(std::string_view text);
std::vector<std::vector<Shape>> ParseShapes(std::string_view text);
std::string_view TypeName(ge::DataType type);

// What the cases of given shapes have besides.
struct Variation {
  std::optional<int> origin;  // None: a listed case of their type.
  int cores = 0;
  NamedValues attributes = {};
};

// abs(got - want) <= atol + rtol * abs(want), with NaN matching NaN. Integers must be equal.
struct Tolerance {
  double rtol = 0;
  double atol = 0;
  double share = 0;  // Of an output's elements, which may miss that and still pass the contest.
};

enum class Values : uint8_t { kContestRange, kWholeLine };

// The problem does not allow this case, or these values.
class IllegalCase : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// The model's findings, with their notes in the message, and the judge's own.
struct Finding {
  std::string id;
  std::string severity;
  std::string file;
  int line = 0;
  std::string message;
};

// One way in which hidden cases may differ in size: the case for each length of one axis.
struct Axis {
  std::function<Case(int64_t length)> at;
  int64_t longest = 0;  // Zero: as long as any tensor.
};

// The cases that a hidden test set could hold, near one that is given. Some may be illegal.
struct Neighbours {
  std::vector<Axis> axes;
  std::vector<Case> cases;  // Other ranks, attributes and core counts.
};

// For a problem that takes any shape: rows of any length, a few ranks, and fewer cores.
Neighbours AnyShape(const Case& start, int cores);
std::vector<int> FewerCores(int cores);

// Its functions may throw IllegalCase.
struct Problem {
  std::string name;
  NamedValues options;        // Those that change the reference, for the log.
  std::string source = {};    // The file that states it, if any.
  std::string identity = {};  // The same for any copy of the problem, under any name.

  std::vector<std::string> input_names = {};  // Of the first input tensors, for messages.

  // The cases that the problem spells out.
  std::vector<Case> listed;
  // Where the search for hidden cases starts: one for each combination of types.
  std::vector<Case> starts;
  // More of them, in types that the problem may have: each is used if the kernel has code for it.
  std::vector<Case> guesses;

  std::function<Operands(const Case&)> operands;  // Types and shapes, with no data.
  // Fills the inputs from a sequence of values, starting at its element `first`.
  std::function<void(const Case&, Values, int64_t first, const Operands&)> fill;
  std::function<void(const Case&, const Operands&)> reference;  // Fills the outputs.
  std::function<Tolerance(const Case&, size_t output)> tolerance;

  // `cores` is the chip's count.
  std::function<Neighbours(const Case& start, int cores)> neighbours = AnyShape;
  // For each element of each output, by how much the reference's own rounding leaves it open.
  // None: the reference is exact.
  std::function<std::vector<std::vector<double>>(const Case&, const Operands& want)> doubt;
  std::function<std::vector<Finding>()> warnings;  // What could not be tried, so far.

  bool is_elementwise = true;
  // If it is: how far into kWholeLine every case goes, and how far each path through the kernel
  // does. If not, they count launches, and so does `first`.
  int64_t edge_values = 0;
  int64_t whole_line_values = 0;
};

// The flags that ask for just this case.
std::vector<std::string> FlagsOf(const Problem& problem, const Case& tried);

// A project's declaration can add to a problem. It is null for a kernel.asc.
using PoseProblem = std::function<Problem(const op::Declaration*)>;

// What a folder lacks, or what is to replace its own.
struct ProblemOptions {
  std::string problem;              // A problem.json, or a folder, other than the entry's.
  std::string reference;            // "FILE.py" or "FILE.py:function"
  std::vector<std::string> inputs;  // "SHAPE[:TYPE[:LOW,HIGH]]", or "none"
  std::vector<Shape> shapes;        // Of the inputs, if nothing else gives a case.
  NamedValues attributes;
  std::optional<double> rtol, atol, share;
  int64_t longest_axis = 0;  // Zero: 10240, or more if a listed case has more.
  std::string python = "python3";
  double time_limit_s = 0;  // As Settings has it.
};

// Reads the problem that a contest folder states, in any of the templates' layouts, and checks its
// reference. That runs in a child process, for which the calling thread must last.
PoseProblem ReadProblem(const std::string& folder, const ProblemOptions& options);

struct Settings {
  static constexpr double kUsualTimeLimit = 5;
  static constexpr CacheState kUsualCache = CacheState::kReplay;

  // The judge sets `check`, `time` and `compute_values`. The time limit is for a short launch.
  SessionOptions model = {.chip = {}, .cache = kUsualCache};
  std::string cann;  // A release, such as "9.0". Empty: the compiler's default.
  NamedValues macros;
  // Each is a case's type and its more_types. None: the problem's.
  std::vector<std::vector<ge::DataType>> types;
};

// With the full names of the chip and the release. Throws for one that is unknown.
Settings Completed(Settings settings);

// What departs from the defaults, beside the chip and the macros: {"mhz", "900"}.
NamedValues Departures(const Problem& problem, const Settings& settings);

// One element of a result.
struct Element {
  size_t output = 0;  // Counts tensors, through any lists.
  int64_t index = 0;
  Shape position;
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
  std::string printed;                             // The start of what the user's code printed.
  std::function<void(const Operands&)> fill = {};  // Its inputs, while the Judge lives.
  int64_t outside = 0;                             // How many elements are.
  // From Judge::Explain: which elements of the first wrong output are wrong, and why. A case of a
  // few elements shows little, so a longer one that fails alike may be traced in its place.
  std::optional<Case> traced = {};
  std::optional<WrongOutput> wrong = {};
  std::optional<Explanation> explanation = {};
};

struct CaseResult {
  Case tried;
  std::string path;  // Which kernel ran, with its tiling key or the place of its launch.
  int blocks = 0;
  std::optional<ModelledTime> time;
  std::optional<Failure> in_contest;
  std::optional<Failure> anywhere;
  bool is_listed = false;
  std::string printed = {};  // The start of what the user's code printed, in the timed launch.
};

// Would the contest pass the kernel, and is it right everywhere?
struct Verdicts {
  bool compiled = false;
  std::vector<Finding> findings;  // Once for each site.
  std::vector<CaseResult> cases;
  size_t untried = 0;                                      // Cases left out after a hang.
  bool has_banned_word = false;                            // The contest would refuse the upload.
  std::map<ge::DataType, Element> worst_in_contest_range;  // Of the finite errors.
  std::map<ge::DataType, Element> worst_on_whole_line;

  // Each asks more than the one before.
  enum class Rule : uint8_t { kListed, kJudge, kCorrect };
  static constexpr Rule kRules[] = {Rule::kListed, Rule::kJudge, Rule::kCorrect};
  static std::string_view Key(Rule rule);  // "passes_listed"
  static const std::optional<Failure>& FailureBy(Rule rule, const CaseResult& result);

  Rule depth = Rule::kCorrect;  // The verdicts past it were not tried.

  const CaseResult* SmallestFailure(Rule rule) const;
  bool Passes(Rule rule) const;
  bool passes_judge() const { return Passes(Rule::kJudge); }
  bool correct() const { return Passes(Rule::kCorrect); }
  bool PassesAll() const { return Passes(depth) && !has_banned_word; }
  bool has_listed() const;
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

  NamedValues Files() const;  // As TrialLog::SourcesOf gives them.
  // Writes a compile_commands.json for clangd beside the sources, and returns its path.
  std::string WriteCompileCommands(const Settings& settings) const;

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

  // Compiles the kernel, or a project's host side, unless the build cache has it.
  Judge(const Submission& submission, const PoseProblem& pose, const Settings& settings);
  ~Judge();

  const Problem& problem() const;
  const Settings& settings() const;            // Completed.
  const std::vector<Finding>& errors() const;  // The compiler's first. Empty if it can run.
  const std::vector<Finding>& warnings() const;

  // Compiles what these cases need, as a project has a kernel for each type. The calls below do so
  // by themselves, all but the launcher.
  void Prepare(const std::vector<Case>& cases);

  // Each of the shapes in each type.
  std::vector<Case> CasesFor(const std::vector<std::vector<Shape>>& shapes,
                             const Variation& variation = {});
  std::vector<Case> ListedCases() const;  // Of the settings' types, if those are given.
  // The listed cases, those of `retried` that are legal, and what probing the kernel finds.
  std::vector<Case> ChooseCases(const std::vector<Case>& retried = {},
                                const Progress& progress = {});

  // Times each case, and holds it to the rules up to `depth`.
  Verdicts Try(const std::vector<Case>& cases, const Progress& progress = {},
               Verdicts::Rule depth = Verdicts::Rule::kCorrect);
  // Adds, for each verdict that fails, a case that fails it and is as small as can be found.
  void Shrink(Verdicts& verdicts);
  // Finds the wrong elements of each verdict's smallest failing case, up to 2^22 elements, and
  // traces them to their lines unless an error finding has named the fault.
  void Explain(Verdicts& verdicts);

  // Runs the kernel on the caller's own data, in a process that lasts as long as the function and
  // the thread that first calls it.
  std::function<std::vector<Finding>(const Operands&)> NewLauncher() const;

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
  std::vector<CaseResult> timed;  // Empty if it was dropped.
};

struct Search {
  std::vector<Parameter> parameters;
  std::vector<std::vector<Shape>> shapes;  // To be timed. None: the listed cases.
  Variation variation;
  // What a variant must pass. kListed holds just the timed cases to the contest's rule.
  Verdicts::Rule rule = Verdicts::Rule::kCorrect;
  std::function<std::vector<Case>(const Problem&)> retried = {};
  int threads = 1;
};

// Judges every combination of the macros' values, up to 256, on a snapshot of the sources.
// `on_done` is called for each as it finishes, one at a time.
std::vector<Variant> Tune(const Submission& submission, const PoseProblem& pose,
                          const Settings& settings, const Search& search,
                          const std::function<void(const Problem&, const Variant&)>& on_done,
                          const Progress& progress = {});

// Files are as Submission::Files gives them. This is a unified diff, which is empty if none
// differs.
std::string DiffSources(const NamedValues& before, const NamedValues& after);
// Writes nothing, and throws, if a file of that name is there and differs.
void RestoreSources(const NamedValues& files, const std::string& folder);

// What the contest's own judge said of a trial's source.
struct RealResult {
  std::string status;
  std::vector<double> task_us;
  std::optional<double> score;
};

// A line of a trial log.
struct Trial {
  struct Time {
    std::string type;
    double elements = 0;
    double task_us = 0;
  };

  int line = 0;
  int first_line = 0;  // Of the first trial with this source and these parameters.
  std::string json;    // As stored, but for the sources.
  std::string time, path, source_hash, op, note;
  NamedValues parameters;
  NamedValues settings;
  bool compiled = false, passes_judge = false, correct = false;
  std::optional<bool> passes_listed;
  std::string tried = "correct";  // The key of the last verdict that was tried.
  std::vector<Time> times;
  std::optional<RealResult> real;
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

  // These two throw std::invalid_argument unless `line` holds a trial.
  void AppendResult(int line, const RealResult& result) const;
  // Paths are relative to the folder that holds them all. Throws if the log has not kept them.
  NamedValues SourcesOf(int line) const;

  std::vector<Case> FailedCases(const Problem& problem) const;  // The latest first.

  // `skip` gets each line that is torn, edited, or from a later version.
  void Read(const std::function<void(const Trial&)>& visit,
            const std::function<void(int line)>& skip) const;

 private:
  std::string path_;
};

}  // namespace ascsim::judge
