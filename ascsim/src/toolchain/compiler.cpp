#include "toolchain/compiler.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "system/errors.h"
#include "system/files.h"
#include "system/process.h"
#include "toolchain/compile_options.h"
#include "toolchain/installation.h"
#include "toolchain/launch_stubs.h"
#include "toolchain/missing_api.h"
#include "toolchain/rewriter.h"
#include "toolchain/safe_outputs.h"

namespace ascsim::toolchain {
namespace {

using Arguments = std::vector<std::string>;
using Goal = CompileOptions::Goal;
using Input = CompileOptions::Input;
using Language = CompileOptions::Language;

void Append(Arguments& to, const Arguments& more) { to.insert(to.end(), more.begin(), more.end()); }

bool HasFlag(const Arguments& flags, std::string_view prefix) {
  return std::any_of(flags.begin(), flags.end(),
                     [&](const std::string& flag) { return flag.starts_with(prefix); });
}

class Driver {
 public:
  Driver(CompileOptions options, const Limits& limits)
      : options_(std::move(options)), limits_(limits) {
    for (const Input& input : options_.inputs) {
      if (input.language != Language::kForLinker) sources_.push_back(input);
    }
    CheckUsage();
  }

  CompileResult Build() {
    PrepareLaunchHeaders();
    if (options_.goal == Goal::kHeaders) return result_;
    const bool combines = options_.goal == Goal::kProgram || options_.goal == Goal::kArchive;
    Arguments parts;
    for (const Input& input : options_.inputs) {
      if (input.language == Language::kForLinker) {
        parts.push_back(input.text);
        continue;
      }
      const std::string stem = scratch_ / std::to_string(parts.size());
      parts.push_back(combines ? stem + ".o" : OutputFor(input));
      Translate(input, stem + ".ii", parts.back());
    }
    if (result_.status == kExitFine && options_.goal == Goal::kProgram) Link(parts);
    if (result_.status == kExitFine && options_.goal == Goal::kArchive) Archive(parts);
    if (result_.status != kExitFine) {
      result_.not_modelled = FindMissingApi(result_.errors, installation_.include_directory);
      if (!result_.not_modelled.empty()) result_.status = kExitNotModelled;
    }
    return result_;
  }

 private:
  void CheckUsage() const {
    if (options_.inputs.empty()) throw std::invalid_argument("no input files");
    for (const Input& source : sources_) {
      if (!IsFile(source.text)) throw std::invalid_argument(source.text + ": no such file");
      if (source.language == Language::kAscendC && !options_.architecture &&
          options_.goal != Goal::kHeaders) {
        throw std::invalid_argument(source.text +
                                    " needs --npu-arch=dav-2201 (910B) or dav-3510 (950)");
      }
    }
    RequireSafeOutputs(options_);
    if (options_.goal >= Goal::kObject && !options_.output.empty() && sources_.size() > 1) {
      throw std::invalid_argument("-o names one file, but there are several sources to compile");
    }
    if (options_.goal == Goal::kHeaders && options_.launch_header_directory.empty()) {
      throw std::invalid_argument("--launch-headers-only needs --launch-headers=DIR");
    }
  }

  void PrepareLaunchHeaders() {
    std::string& directory = options_.launch_header_directory;
    for (const Input& source : sources_) {
      if (directory.empty() && ReadFile(source.text).find("aclrtlaunch_") != std::string::npos) {
        directory = scratch_ / "launch";
      }
    }
    if (directory.empty()) return;
    for (const Input& source : sources_) WriteLaunchHeaders(source.text, directory);
    Append(options_.preprocessor_flags, {"-I", directory});
  }

  std::string OutputFor(const Input& source) const {
    if (!options_.output.empty()) return options_.output;
    return ReplaceExtension(FileName(source.text), options_.goal == Goal::kAssembly ? ".s" : ".o");
  }

  bool Execute(const Arguments& arguments) {
    if (options_.verbose) {
      for (const std::string& argument : arguments) result_.diagnostics += " " + argument;
      result_.diagnostics += "\n";
    }
    // FindMissingApi reads the compiler's English messages.
    const Outcome outcome =
        Run({arguments, {{"LANGUAGE", "en"}}, Command::Capture::kErrors, limits_});
    result_.diagnostics += outcome.output;
    if (outcome.status == 0) return true;
    result_.status = kExitFault;
    std::vector<CompileError> errors = ParseErrors(outcome.output, installation_.include_directory);
    if (errors.empty()) {
      errors.push_back({"", 0, FileName(arguments.front()) + " " + HowItEnded(outcome, limits_)});
      result_.diagnostics += "ascsim: " + errors.back().message + "\n";
    }
    result_.errors.insert(result_.errors.end(), errors.begin(), errors.end());
    return false;
  }

  // The compiler with the flags of every step. Ours come first, so that the user's override them.
  Arguments CompilerCommand(Language language) const {
    Arguments command = {compiler_, "-fPIC", "-pthread"};
    if (language == Language::kAscendC || language == Language::kCpp) {
      // Kernels pun types freely, and bisheng lets a brace list narrow.
      Append(command,
             {"-std=gnu++17", "-fno-strict-aliasing", "-Wno-narrowing", "-Wno-attributes"});
    }
    // With no flags, kernels run fast and a crash has a line. With -g, gdb sees the variables.
    const bool debugs = HasFlag(options_.common_flags, "-g");
    Append(command, debugs ? Arguments{"-O0"} : Arguments{"-O2", "-g1"});
    Append(command, {ASCSIM_SANITIZER_FLAGS});  // A sanitized library needs sanitized programs.
    Append(command, options_.common_flags);
    Append(command, {"-fno-fast-math", "-ffp-contract=off", "-Wno-unknown-pragmas"});
    return command;
  }

  Arguments ArchitectureFlags() const {
    const bool is_2201 = options_.architecture == Architecture::kDav2201;
    return {is_2201 ? "-D__NPU_ARCH__=2201" : "-D__NPU_ARCH__=3510",
            is_2201 ? "-D__CCE_AICORE__=220" : "-D__CCE_AICORE__=310",
            is_2201 ? "-D__DAV_C220_VEC__" : "-D__DAV_C310_VEC__",
            "-D__DAV_VEC__",
            "-include",
            "ascsim/host/prelude.h"};
  }

  // The preprocessor writes to a scratch file, so it must be told the real target.
  Arguments DependencyFlags(const Input& source) const {
    const Arguments& given = options_.preprocessor_flags;
    Arguments flags;
    if (!HasFlag(given, "-MD") && !HasFlag(given, "-MMD")) return flags;
    const std::string target = OutputFor(source);
    if (!HasFlag(given, "-MF")) Append(flags, {"-MF", ReplaceExtension(target, ".d")});
    if (!HasFlag(given, "-MT") && !HasFlag(given, "-MQ")) Append(flags, {"-MQ", target});
    return flags;
  }

  bool Preprocess(const Input& source, const std::string& text_path) {
    Arguments command = CompilerCommand(source.language);
    if (source.language == Language::kAscendC) Append(command, ArchitectureFlags());
    Append(command, options_.preprocessor_flags);
    Append(command, DependencyFlags(source));
    Append(command, {"-isystem", installation_.include_directory, "-E", "-x",
                     source.language == Language::kC ? "c" : "c++", source.text, "-o", text_path});
    if (!Execute(command)) return false;
    if (source.language == Language::kAscendC) {
      const bool stubs = !options_.launch_header_directory.empty();
      WriteFile(text_path, RewriteAscendC(ReadFile(text_path), stubs));
    }
    return true;
  }

  void Translate(const Input& source, const std::string& text_path, const std::string& output) {
    if (!Preprocess(source, text_path)) return;
    if (options_.goal == Goal::kText) {
      const std::string text = ReadFile(text_path);
      if (!options_.output.empty()) return WriteFile(options_.output, text);
      std::fwrite(text.data(), 1, text.size(), stdout);
      return;
    }
    Arguments command = CompilerCommand(source.language);
    const char* launcher = std::getenv("ASCSIM_CXX_LAUNCHER");
    if (launcher != nullptr && *launcher != '\0') command.insert(command.begin(), launcher);
    if (source.language == Language::kC) Append(command, {"-x", "cpp-output"});
    command.push_back(text_path);
    if (options_.goal == Goal::kSyntax) {
      command.emplace_back("-fsyntax-only");
    } else {
      Append(command, {options_.goal == Goal::kAssembly ? "-S" : "-c", "-o", output});
    }
    Execute(command);
  }

  void Link(const Arguments& parts) {
    const std::string& libraries = installation_.library_directory;
    Arguments command = CompilerCommand(Language::kForLinker);
    Append(command, parts);
    // lib64 answers to the names of the vendor's libraries.
    Append(command, {"-L", libraries + "/ascsim/lib64", libraries + "/libascsim.so", "-Xlinker",
                     "-rpath", "-Xlinker", libraries, "-ldl", "-o",
                     options_.output.empty() ? "a.out" : options_.output});
    Execute(command);
  }

  void Archive(const Arguments& parts) {
    if (options_.output.empty()) throw std::invalid_argument("-lib needs -o LIBRARY.a");
    Arguments command = {"ar", "rcs", scratch_ / "library.a"};
    for (const std::string& part : parts) {
      if (Extension(part) == ".o") command.push_back(part);
    }
    if (Execute(command)) WriteFile(options_.output, ReadFile(scratch_ / "library.a"));
  }

  CompileOptions options_;
  const Limits limits_;
  std::vector<Input> sources_;
  const Installation installation_ = FindInstallation();
  const std::string compiler_ = FindHostCompiler();
  const TemporaryDirectory scratch_;
  CompileResult result_;
};

}  // namespace

CompileResult Compile(const std::vector<std::string>& arguments, const Limits& limits) {
  return Driver(ParseCompileOptions(arguments), limits).Build();
}

}  // namespace ascsim::toolchain
