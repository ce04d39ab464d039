#include "toolchain/compiler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <list>
#include <map>
#include <stdexcept>

#include "system/errors.h"
#include "system/files.h"
#include "toolchain/clang.h"
#include "toolchain/launch_stubs.h"
#include "toolchain/missing_api.h"
#include "toolchain/rewriter.h"
#include "toolchain/safe_outputs.h"
#include "toolchain/source_scan.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

using Arguments = Clang::Arguments;
using Goal = CompileOptions::Goal;
using Input = CompileOptions::Input;
using Language = CompileOptions::Language;
using Pass = frontend::Pass;
using Cores = frontend::Cores;

// One pass over one source. Its files are `stem` with .ii, .d and .o.
struct Job {
  const Input& source;
  Pass pass;
  std::string stem;
  bool shows_warnings = true;
  Cores cores = Cores::kAny;
  bool may_fail = false;
  std::string stubs = {};  // Follows the source's text.
  CompileResult result = {};
};

class Driver {
 public:
  Driver(CompileOptions options, const Limits& limits)
      : options_(std::move(options)), limits_(limits) {
    RequireSafeOutputs(options_);
    if (!options_.output.empty() && options_.output != "/dev/null")
      RequireWritable(options_.output);
    for (const Input& input : options_.inputs) {
      if (input.is_source()) ReadSource(input.text);
    }
  }

  CompileResult Build() {
    PrepareLaunchStubs();
    if (options_.goal == Goal::kHeaders) return result_;
    const bool combines = options_.goal == Goal::kProgram || options_.goal == Goal::kArchive;
    Arguments parts;
    for (const Input& input : options_.inputs) {
      if (!input.is_source()) {
        parts.push_back(input.text);
        continue;
      }
      const Arguments made = Translate(input, scratch_ / std::to_string(parts.size()));
      Append(parts, made);
      if (!combines && result_.status == kExitFine) Deliver(input, made);
    }
    const std::string output = options_.output.empty() ? "a.out" : options_.output;
    if (result_.status == kExitFine && options_.goal == Goal::kProgram) {
      Execute(clang_.Link(parts, output), result_);
    }
    if (result_.status == kExitFine && options_.goal == Goal::kArchive) Archive(parts);
    return result_;
  }

 private:
  void PrepareLaunchStubs() {
    std::string& directory = options_.launch_header_directory;
    for (const Input& input : options_.inputs) {
      if (directory.empty() && input.is_source() &&
          ReadFile(input.text).find("aclrtlaunch_") != std::string::npos) {
        directory = scratch_ / "launch";
      }
    }
    if (directory.empty()) return;
    for (const Input& input : options_.inputs) {
      if (input.language != Language::kAscendC) continue;
      const SourceScan scan = ScanSource(clang_, input, limits_);
      WriteLaunchHeaders(scan, directory);
      stubs_[input.text] = LaunchStubDefinitions(scan, input.text);
    }
    Append(options_.preprocessor_flags, {"-I", directory});
  }

  std::string OutputFor(const Input& source) const {
    if (!options_.output.empty()) return options_.output;
    return "./" + fs::path(source.text).stem().string() +
           (options_.goal == Goal::kAssembly ? ".s" : ".o");
  }

  bool Execute(const Arguments& arguments, CompileResult& result) const {
    if (options_.verbose) result.diagnostics += fmt::format(" {}\n", fmt::join(arguments, " "));
    // ParseDiagnostics reads the linker's English messages.
    const Outcome outcome =
        Run({arguments, {{"LANGUAGE", "en"}}, Command::Capture::kErrors, limits_});
    result.diagnostics += outcome.output;
    const size_t errors_before = result.errors.size();
    for (Diagnostic& each : ParseDiagnostics(outcome.output, clang_.include_directory())) {
      if (each.blames_flag) throw std::invalid_argument(each.message);
      (each.is_warning ? result.warnings : result.errors).push_back(std::move(each));
    }
    if (outcome.status == 0) return true;
    result.status = kExitFault;
    if (result.errors.size() == errors_before) {
      result.errors.push_back(
          {"", 0, fs::path(arguments[0]).filename().string() + " " + HowItEnded(outcome, limits_)});
      result.diagnostics += "ascsim: " + result.errors.back().message + "\n";
    }
    return false;
  }

  bool WritesDependencies() const {
    return HasFlag(options_.preprocessor_flags, "-MD") ||
           HasFlag(options_.preprocessor_flags, "-MMD");
  }

  // Each pass lists the files that it read, for the real target.
  Arguments DependencyFlags(const Job& job) const {
    if (!WritesDependencies()) return {};
    const Arguments& given = options_.preprocessor_flags;
    Arguments flags = {"-MF", job.stem + ".d"};
    if (!HasFlag(given, "-MT") && !HasFlag(given, "-MQ"))
      Append(flags, {"-MQ", OutputFor(job.source)});
    return flags;
  }

  void WriteDependencies(const std::list<Job>& jobs) const {
    std::string path = fs::path(OutputFor(jobs.front().source)).replace_extension(".d");
    const Arguments& given = options_.preprocessor_flags;
    for (size_t at = 0; at + 1 < given.size(); ++at) {
      if (given[at] == "-MF") path = given[at + 1];
    }
    std::string rules;
    for (const Job& job : jobs) rules += ReadFile(job.stem + ".d");
    if (path == "-") return fmt::print("{}", rules);
    WriteFile(path, rules);
  }

  // Clang passes a source's bare name on to itself, where a leading @ means a file of flags.
  std::string MainFile(const Job& job) const {
    if (!fs::path(job.source.text).filename().string().starts_with('@')) return job.source.text;
    WriteFile(job.stem + ".h", "#include " + Quoted(AbsolutePath(job.source.text)) + "\n");
    return job.stem + ".h";
  }

  void Preprocess(Job& job) const {
    Arguments command = clang_.Preprocess(job.source, job.pass, job.cores);
    Append(command, DependencyFlags(job));
    Append(command, {MainFile(job), "-o", job.stem + ".ii"});
    if (!job.shows_warnings) command.emplace_back("-w");
    if (!Execute(command, job.result) || job.source.language != Language::kAscendC) return;
    WriteFile(job.stem + ".ii", RewriteAscendC(ReadFile(job.stem + ".ii")) + job.stubs);
  }

  void Compile(Job& job) const {
    Arguments command = clang_.Translate(job.source, job.pass, job.cores);
    const char* launcher = std::getenv("ASCSIM_CXX_LAUNCHER");
    if (launcher != nullptr && *launcher != '\0') command.insert(command.begin(), launcher);
    command.push_back(job.stem + ".ii");
    if (!job.shows_warnings) command.emplace_back("-w");
    if (options_.goal == Goal::kSyntax) {
      command.emplace_back("-fsyntax-only");
    } else {
      Append(command, {options_.goal == Goal::kAssembly ? "-S" : "-c", "-o", job.stem + ".o"});
    }
    Execute(command, job.result);
  }

  // Runs the passes side by side. All read most of the text, so only the first failure is told.
  bool RunAll(std::list<Job>& jobs, void (Driver::*step)(Job&) const) {
    std::vector<std::future<void>> running;
    for (Job& job : jobs)
      running.push_back(std::async(std::launch::async, step, this, std::ref(job)));
    for (std::future<void>& each : running) each.get();
    std::erase_if(jobs,
                  [](const Job& job) { return job.may_fail && job.result.status != kExitFine; });
    for (Job& job : jobs) {
      const bool is_fine = job.result.status == kExitFine;
      result_.Add(std::exchange(job.result, {}));
      if (!is_fine) return false;
    }
    return true;
  }

  // The passes that a source may need. The device's is first, and the cube cores' last.
  std::list<Job> PlanJobs(const Input& source, const std::string& stem) {
    std::list<Job> jobs;
    const bool has_passes = source.language == Language::kAscendC &&
                            options_.goal != Goal::kAssembly && options_.goal != Goal::kText;
    // The vendor too builds a source whole for a CPU, and an operator's kernel has no host half.
    if (has_passes && !options_.runs_on_cpu && !options_.is_device_only) {
      jobs.push_back({source, Pass::kDevice, stem + "-device"});
      jobs.push_back({source, Pass::kHost, stem + "-host", /*shows_warnings=*/false});
    } else {
      jobs.push_back({source, Pass::kWhole, stem});
    }
    jobs.back().stubs = stubs_[source.text];
    if (has_passes) {
      jobs.push_back({source, Pass::kDevice, stem + "-cube", /*shows_warnings=*/false, Cores::kCube,
                      /*may_fail=*/true});
    }
    return jobs;
  }

  // Once the source is preprocessed, its texts say which passes it needs.
  static void DropNeedlessJobs(std::list<Job>& jobs) {
    Job& first = jobs.front();
    const std::string text = ReadFile(first.stem + ".ii");
    if (Job& cube = jobs.back(); cube.cores == Cores::kCube) {
      const std::string cube_text = ReadFile(cube.stem + ".ii");
      if (!HasDeviceCode(text) || cube_text + first.stubs == text) {
        jobs.pop_back();
      } else {
        first.cores = Cores::kVector;
        // Code for vector cores alone need not make sense on a cube core.
        cube.may_fail = !AsksForCubeCores(cube_text);
      }
    }
    if (first.pass == Pass::kDevice && !HasDeviceCode(text)) {
      jobs.pop_front();
      jobs.front().shows_warnings = true;
    }
  }

  // The files that were made.
  Arguments Translate(const Input& source, const std::string& stem) {
    std::list<Job> jobs = PlanJobs(source, stem);
    if (!RunAll(jobs, &Driver::Preprocess)) return {};
    if (WritesDependencies()) WriteDependencies(jobs);
    if (options_.goal == Goal::kText) return {stem + ".ii"};
    DropNeedlessJobs(jobs);
    if (!RunAll(jobs, &Driver::Compile)) return {};
    Arguments objects;
    for (const Job& job : jobs) objects.push_back(job.stem + ".o");
    return objects;
  }

  void Deliver(const Input& source, const Arguments& made) {
    if (options_.goal == Goal::kSyntax) return;
    if (made.size() > 1) {
      Execute(clang_.Join(made, OutputFor(source)), result_);
    } else if (options_.prints_output) {
      fmt::print("{}", ReadFile(made[0]));
    } else if (options_.output != "/dev/null") {
      WriteFile(OutputFor(source), ReadFile(made[0]));
    }
  }

  void Archive(const Arguments& parts) {
    Arguments command = {"ar", "rcs", scratch_ / "library.a"};
    for (const std::string& part : parts) {
      if (fs::path(part).extension() == ".o") command.push_back(part);
    }
    if (Execute(command, result_)) WriteFile(options_.output, ReadFile(scratch_ / "library.a"));
  }

  CompileOptions options_;
  const Limits limits_;
  const Clang clang_{options_};
  const TemporaryDirectory scratch_;
  std::map<std::string, std::string> stubs_;
  CompileResult result_;
};

// A missing header ends a build at once. To see what else is wrong, this checks the source with an
// empty file for each of the vendor's.
void ReadPastMissingHeaders(CompileOptions options, const Limits& limits, CompileResult& result) {
  const TemporaryDirectory stand_ins;
  options.goal = Goal::kSyntax;
  options.output.clear();
  std::erase_if(options.preprocessor_flags,
                [](const std::string& flag) { return flag == "-MD" || flag == "-MMD"; });
  Append(options.preprocessor_flags, {"-idirafter", stand_ins.path()});
  std::vector<Diagnostic> missing;
  while (!result.errors.empty()) {
    const std::string header = VendorsHeader(result.errors.back());
    if (header.empty() || IsFile(stand_ins / header)) break;
    missing.push_back(result.errors.back());
    CreateDirectories(fs::path(stand_ins / header).parent_path());
    WriteFile(stand_ins / header, "");
    result = Driver(options, limits).Build();
  }
  result.status = kExitFault;
  result.errors.insert(result.errors.begin(), missing.begin(), missing.end());
}

}  // namespace

void CompileResult::Add(const CompileResult& other) {
  if (status == kExitFine || other.status == kExitFault) status = other.status;
  diagnostics += other.diagnostics;
  errors.insert(errors.end(), other.errors.begin(), other.errors.end());
  warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
  not_modelled.insert(not_modelled.end(), other.not_modelled.begin(), other.not_modelled.end());
}

std::vector<Finding> CompileResult::Findings() const {
  std::vector<Finding> findings;
  const auto add = [&](const Diagnostic& each) {
    findings.push_back({each.id,
                        each.is_warning ? Severity::kWarning : Severity::kError,
                        each.file,
                        each.line,
                        each.message,
                        {},
                        each.fix});
  };
  if (status == kExitNotModelled) {
    findings = not_modelled;
  } else {
    std::ranges::for_each(errors, add);
  }
  std::ranges::for_each(warnings, add);
  return findings;
}

CompileResult Compile(const std::vector<std::string>& arguments, const Limits& limits) {
  CompileOptions options = ParseCompileOptions(arguments);
  CompileResult result = Driver(options, limits).Build();
  if (result.status == kExitFine) return result;
  if (options.goal != Goal::kText) ReadPastMissingHeaders(options, limits, result);
  ExplainUnknownNames(result, FindInstallation().include_directory, options.target());
  return result;
}

}  // namespace ascsim::toolchain
