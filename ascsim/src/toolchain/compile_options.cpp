#include "toolchain/compile_options.h"

#include <algorithm>
#include <initializer_list>
#include <numeric>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "system/errors.h"
#include "system/files.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

using Goal = CompileOptions::Goal;
using Language = CompileOptions::Language;
using Spellings = std::initializer_list<std::string_view>;

bool IsAny(std::string_view flag, Spellings spellings) {
  return std::find(spellings.begin(), spellings.end(), flag) != spellings.end();
}

bool StartsWithAny(std::string_view flag, Spellings prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return flag.starts_with(prefix); });
}

Architecture ParseArchitecture(const std::string& name) {
  if (name == "dav-2201" || name.starts_with("dav-c220")) return Architecture::kDav2201;
  if (name == "dav-3510" || name.starts_with("dav-c310")) return Architecture::kDav3510;
  const std::string choices = "; ascsim models dav-2201 (910B) and dav-3510 (950)";
  if (IsAny(name, {"dav-1001", "dav-2002", "dav-3002", "dav-3003", "dav-3102", "dav-3113"})) {
    throw Unavailable("the architecture " + name + " is not modelled" + choices);
  }
  throw std::invalid_argument("unknown architecture '" + name + "'" + choices);
}

// The 310B's vector unit has the same calls as the 910B's, so its kernels run there for values.
Architecture SocArchitecture(const std::string& soc) {
  const std::string name = LowerCase(soc);
  if (name.starts_with("ascend310b")) return Architecture::kDav2201;
  if (name.starts_with("ascend310p") || name == "ascend910a") {
    throw Unavailable("the chip " + soc + " is not modelled; ascsim models the 910B and the 950");
  }
  return FindChip(soc).architecture;
}

bool ParseSwitch(const std::string& flag) {
  const size_t equals = flag.find('=');
  const std::string value = equals == std::string::npos ? "on" : flag.substr(equals + 1);
  if (IsAny(value, {"on", "true", "1"})) return true;
  if (IsAny(value, {"off", "false", "0"})) return false;
  throw std::invalid_argument(flag + ": the value is one of on, off, true and false");
}

std::optional<Language> ParseLanguage(const std::string& name) {
  if (IsAny(name, {"asc", "cce"})) return Language::kAscendC;
  if (name == "c++") return Language::kCpp;
  if (name == "c") return Language::kC;
  if (name == "none") return std::nullopt;
  throw std::invalid_argument("-x " + name + ": the languages are asc, c++ and c");
}

// To the compiler, a word that starts with @ names a file of flags.
std::string AsPath(const std::string& word) { return word.starts_with('@') ? "./" + word : word; }

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = std::exchange(diagonal, row[i]) + (letter == b[i - 1] ? 0 : 1);
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

// The other --cce- flags are ignored, so a slip in one of these would pass in silence.
void RefuseNearMiss(const std::string& name) {
  for (const char* known :
       {"--cce-auto-sync", "--cce-simd-vf-fusion", "--cce-disable-asc-reserved-ubuf",
        "--cce-disable-vf-stack-reserved-ubuf", "--cce-aicore-arch", "--cce-aicore-only"}) {
    if (EditDistance(LowerCase(name), known) <= 2) {
      throw std::invalid_argument("unknown flag " + name + "; did you mean " + known + "?");
    }
  }
}

// With no chip named, a C++ file with no sign of a kernel is a host program, as an aclnn caller is.
void FindHostPrograms(CompileOptions& options) {
  if (options.architecture || options.goal == Goal::kHeaders) return;
  for (CompileOptions::Input& input : options.inputs) {
    if (input.language != Language::kAscendC || !IsFile(input.text) ||
        !IsAny(fs::path(input.text).extension().string(), {".cpp", ".cc", ".cxx"})) {
      continue;
    }
    const std::string text = ReadFile(input.text);
    const auto has = [&](const char* sign) { return text.find(sign) != std::string::npos; };
    constexpr const char* kSigns[] = {"__global__", "__aicore__", "<<<", "kernel_operator.h",
                                      "aclrtlaunch_"};
    if (std::ranges::none_of(kSigns, has)) input.language = Language::kCpp;
  }
}

void RequireSense(const CompileOptions& options) {
  if (options.inputs.empty()) throw std::invalid_argument("no input files");
  const auto sources = std::ranges::count_if(options.inputs, &CompileOptions::Input::is_source);
  for (const CompileOptions::Input& input : options.inputs) {
    if (input.language == Language::kAscendC && !options.architecture &&
        options.goal != Goal::kHeaders) {
      throw std::invalid_argument(input.text +
                                  " needs --npu-arch=dav-2201 (910B) or dav-3510 (950)");
    }
  }
  if (!vendor::Exists(options.target())) {
    throw std::invalid_argument("CANN " + options.release.Name() + " does not have " +
                                options.target().ChipName() + "; the 950 came with 9.0");
  }
  if (options.goal >= Goal::kObject && sources == 0) throw std::invalid_argument("no source files");
  if (options.goal >= Goal::kObject && !options.output.empty() && sources > 1) {
    throw std::invalid_argument("-o names one file, but there are several sources to compile");
  }
  if (options.goal == Goal::kArchive && options.output.empty()) {
    throw std::invalid_argument("-lib needs -o LIBRARY.a");
  }
  if (options.goal == Goal::kHeaders && options.launch_header_directory.empty()) {
    throw std::invalid_argument("--launch-headers-only needs --launch-headers=DIR");
  }
}

class Parser {
 public:
  explicit Parser(const std::vector<std::string>& arguments) : arguments_(arguments) {}

  CompileOptions Parse() {
    for (; at_ < arguments_.size(); ++at_) {
      const std::string& argument = arguments_[at_];
      if (!argument.starts_with('-')) {
        AddFile(argument);
      } else if (!ParseGoal(argument) && !ParseAscendFlag(argument)) {
        ParseHostFlag(argument);
      }
    }
    if (!options_.architecture) options_.architecture = soc_architecture_;
    if (options_.goal >= Goal::kObject && !not_a_source_.empty()) {
      throw std::invalid_argument(not_a_source_ + " would not be compiled: sources end in .asc, " +
                                  ".cce, .cpp, .cc, .cxx or .c, or come after -x asc");
    }
    FindHostPrograms(options_);
    RequireSense(options_);
    if (options_.output == "-") {
      if (options_.goal != Goal::kText && options_.goal != Goal::kAssembly) {
        throw std::invalid_argument(
            "-o - prints the text of -E or -S; for a file of that name, write -o ./-");
      }
      options_.output.clear();
      options_.prints_output = true;
    }
    options_.prints_output |= options_.goal == Goal::kText && options_.output.empty();
    return options_;
  }

 private:
  void AddFile(const std::string& path) {
    if (!IsFile(path)) {
      const bool follows_switch = at_ > 0 && arguments_[at_ - 1].starts_with("--cce-");
      throw std::invalid_argument(
          "'" + path + "': no such file" +
          (follows_switch ? "; for a value, write " + arguments_[at_ - 1] + "=" + path : ""));
    }
    options_.inputs.push_back({AsPath(path), language_.value_or(LanguageOf(path))});
    if (!options_.inputs.back().is_source()) not_a_source_ = path;
  }

  // Older projects keep kernels in .cpp files, so those are Ascend C too.
  static Language LanguageOf(const std::string& path) {
    const std::string extension = fs::path(path).extension();
    if (IsAny(extension, {".asc", ".cce", ".cpp", ".cc", ".cxx"})) return Language::kAscendC;
    return extension == ".c" ? Language::kC : Language::kForLinker;
  }

  // Accepts `-oVALUE`, `--name=VALUE` and the value as the next argument.
  std::optional<std::string> Value(std::string_view name) {
    const std::string& flag = arguments_[at_];
    if (!flag.starts_with(name)) return std::nullopt;
    if (flag.size() == name.size()) {
      ++at_;
      if (at_ == arguments_.size() || arguments_[at_].empty()) {
        throw std::invalid_argument(flag + " needs a value");
      }
      return AsPath(arguments_[at_]);
    }
    if (!name.starts_with("--")) return AsPath(flag.substr(name.size()));
    if (flag[name.size()] != '=') return std::nullopt;
    return flag.substr(name.size() + 1);
  }

  bool ParseGoal(const std::string& flag) {
    if (IsAny(flag, {"-c", "-dc"})) {
      options_.goal = std::max(options_.goal, Goal::kObject);
    } else if (IsAny(flag, {"-lib", "--cce-build-static-lib"})) {
      options_.goal = Goal::kArchive;
    } else if (flag == "-S") {
      options_.goal = Goal::kAssembly;
    } else if (flag == "-fsyntax-only") {
      options_.goal = Goal::kSyntax;
    } else if (IsAny(flag, {"-E", "-M", "-MM"})) {
      options_.goal = Goal::kText;
      options_.preprocessor_flags.push_back(flag);
    } else if (flag == "--launch-headers-only") {
      options_.goal = Goal::kHeaders;
    } else {
      return false;
    }
    return true;
  }

  void Define(const std::string& name, bool value) {
    options_.preprocessor_flags.push_back("-U" + name);
    options_.preprocessor_flags.push_back("-D" + name + (value ? "=1" : "=0"));
  }

  bool ParseAscendFlag(const std::string& flag) {
    const std::string name = flag.substr(0, flag.find('='));
    if (IsAny(name, {"--npu-arch", "--cce-aicore-arch"})) {
      options_.architecture = ParseArchitecture(Value(name).value_or(""));
    } else if (const auto soc = Value("--npu-soc")) {
      soc_architecture_ = SocArchitecture(*soc);
      options_.is_for_310b = LowerCase(*soc).starts_with("ascend310b");
    } else if (const auto release = Value("--cann")) {
      options_.release = vendor::ParseRelease(*release);
    } else if (const auto mode = Value("--run-mode")) {
      if (!IsAny(*mode, {"npu", "cpu", "sim"})) {
        throw std::invalid_argument("--run-mode=" + *mode + ": the modes are npu, cpu and sim");
      }
      options_.runs_on_cpu = *mode == "cpu";
      if (options_.runs_on_cpu) {
        for (const char* macro : {"ASCENDC_CPU_DEBUG", "__CCE_KT_TEST__"}) Define(macro, true);
      }
    } else if (const auto directory = Value("--launch-headers")) {
      options_.launch_header_directory = *directory;
    } else if (name == "--cce-auto-sync") {
      Define("ASCSIM_AUTO_SYNC", ParseSwitch(flag));
    } else if (name == "--cce-simd-vf-fusion") {
      Define("ASCSIM_VF_FUSION", ParseSwitch(flag));
    } else if (name == "--cce-disable-asc-reserved-ubuf") {
      Define("ASCSIM_RESERVES_API_BYTES", !ParseSwitch(flag));
    } else if (name == "--cce-disable-vf-stack-reserved-ubuf") {
      Define("ASCSIM_RESERVES_VF_STACK", !ParseSwitch(flag));
    } else if (flag == "--cce-aicore-only") {
      options_.is_device_only = true;
    } else if (flag == "--enable-simt") {
      throw Unavailable("--enable-simt: SIMT kernels are not modelled");
    } else if (flag == "--asc-aicore-lang") {
      language_ = Language::kAscendC;
    } else if (IsAny(name, {"-mllvm", "-Xclang"})) {
      Value(name);  // These and the rest below steer code generation for the card.
    } else {
      RefuseNearMiss(name);
      return StartsWithAny(flag,
                           {"--cce-", "-Xaicore-", "-Xhost-", "--gcc-toolchain=", "--sanitizer"});
    }
    return true;
  }

  void ParseHostFlag(const std::string& flag) {
    if (const auto output = Value("-o")) {
      options_.output = *output;
    } else if (const auto language = Value("-x")) {
      language_ = ParseLanguage(*language);
    } else if (flag == "-v") {
      options_.verbose = true;
    } else if (IsAny(flag, {"-MD", "-MMD", "-MP", "-MG"}) || flag.starts_with("-Wp,")) {
      options_.preprocessor_flags.push_back(flag);
    } else if (IsAny(flag, {"-shared", "--shared", "-rdynamic", "-pie", "-no-pie", "-s", "-r"}) ||
               StartsWithAny(flag, {"-Wl,", "-static", "-fuse-ld="})) {
      options_.inputs.push_back({flag, Language::kForLinker});
    } else if (!ParseFlagWithValue()) {
      options_.common_flags.push_back(flag);
    }
  }

  bool ParseFlagWithValue() {
    for (const char* name : {"-D", "-U", "-I", "-include", "-imacros", "-isystem", "-iquote",
                             "-idirafter", "-ivfsoverlay", "-MF", "-MT", "-MQ"}) {
      if (const auto value = Value(name)) {
        options_.preprocessor_flags.insert(options_.preprocessor_flags.end(), {name, *value});
        return true;
      }
    }
    for (const char* name : {"-l", "-L", "-Xlinker"}) {
      if (const auto value = Value(name)) {
        options_.inputs.push_back({name, Language::kForLinker});
        options_.inputs.push_back({*value, Language::kForLinker});
        return true;
      }
    }
    return false;
  }

  const std::vector<std::string>& arguments_;
  size_t at_ = 0;
  CompileOptions options_;
  std::string not_a_source_;
  std::optional<Language> language_;
  std::optional<Architecture> soc_architecture_;
};

}  // namespace

CompileOptions ParseCompileOptions(const std::vector<std::string>& arguments) {
  return Parser(arguments).Parse();
}

bool HasFlag(const std::vector<std::string>& flags, std::string_view prefix) {
  return std::ranges::any_of(flags,
                             [&](const std::string& flag) { return flag.starts_with(prefix); });
}

std::string ArchitectureName(Architecture architecture) {
  return "dav-" + std::to_string(static_cast<int>(architecture));
}

}  // namespace ascsim::toolchain
