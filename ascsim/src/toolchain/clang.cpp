#include "toolchain/clang.h"

#include <fmt/format.h>

#include "system/files.h"

namespace ascsim::toolchain {
namespace {

using Language = CompileOptions::Language;

// A sanitized libascsim needs sanitized programs, and the run-time of the compiler that built it.
const Clang::Arguments kSanitizers = {ASCSIM_SANITIZER_FLAGS};

}  // namespace

Clang::Clang(const CompileOptions& options) : options_(options) {}

// Ours come first, so that the user's override them.
Clang::Arguments Clang::Common(const Input& source) const {
  Arguments command = {program_, "-fPIC", "-pthread", "-Wno-unknown-warning-option",
                       "-Wno-unused-command-line-argument", "-Wno-ignored-optimization-argument",
                       // Text that was preprocessed no longer shows what came from a macro.
                       "-Wno-parentheses-equality", "-Wno-gnu-line-marker"};
  if (source.language != Language::kC) {
    Append(command, {"-std=gnu++17", "-fno-strict-aliasing"});  // Kernels pun types freely.
  }
  if (source.language == Language::kCpp) {
    // The vendor builds an operator's host side with GCC, which allows these.
    Append(command,
           {"-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal", "-Wno-register"});
  }
  // With no flags, kernels run fast and a crash has a line. With -g, gdb sees the variables.
  Append(command, HasFlag(options_.common_flags, "-g") ? Arguments{"-O0", "-fstandalone-debug"}
                                                       : Arguments{"-O2", "-gline-tables-only"});
  Append(command, kSanitizers);
  if (!kSanitizers.empty()) command.emplace_back("-fno-sanitize=function");  // GCC's lacks it.
  Append(command, options_.common_flags);
  Append(command, {"-fno-fast-math", "-ffp-contract=off", "-fno-lto", "-Wno-unknown-pragmas",
                   "-Wno-ignored-attributes", "-Wno-pass-failed"});
  return command;
}

Clang::Arguments Clang::Macros(Pass pass, Cores cores) const {
  const vendor::Target target = options_.target();
  const bool is_2201 = target.architecture == 2201;
  Arguments flags = {fmt::format("-DASCSIM_ARCH={}", target.architecture),
                     fmt::format("-DASC_DEVKIT_MAJOR={}", target.release.major),
                     fmt::format("-DASC_DEVKIT_MINOR={}", target.release.minor), "-include",
                     "ascsim/host/prelude.h"};
  if (pass == Pass::kHost) {
    Append(flags, {"-D__NPU_HOST__", "-D__ASC_NPU_HOST__"});
    return flags;
  }
  const int core_version = is_2201 ? 220 : 310;
  const char* kind = cores == Cores::kCube ? "CUBE" : "VEC";
  Append(flags,
         {fmt::format("-D__NPU_ARCH__={}", target.architecture),
          fmt::format("-D__CCE_AICORE__={}", core_version),
          fmt::format("-D__DAV_C{}_{}__", core_version, kind), fmt::format("-D__DAV_{}__", kind)});
  if (!is_2201) flags.emplace_back("-D__DAV_C310__");
  if (pass == Pass::kDevice) flags.emplace_back("-D__NPU_DEVICE__");
  return flags;
}

Clang::Arguments Clang::Plugin(const Input& source, Pass pass, Cores cores) const {
  std::string unit = AbsolutePath(source.text);
  for (const std::string& flag : options_.preprocessor_flags) {
    if (flag.find('/') == std::string::npos) unit += flag;  // A temporary path would defeat ccache.
  }
  Arguments settings = {fmt::format("pass={}", static_cast<int>(pass)),
                        fmt::format("cores={}", static_cast<int>(cores)),
                        fmt::format("architecture={}", options_.target().architecture),
                        "release=" + options_.release.Name(),
                        "include_directory=" + installation_.include_directory,
                        fmt::format("unit={:x}", std::hash<std::string>()(unit))};
  if (options_.runs_on_cpu || options_.is_for_310b) settings.emplace_back("only_warns");
  if (options_.is_device_only) settings.emplace_back("is_operator");
  Arguments flags = {"-Xclang", "-load", "-Xclang", installation_.frontend,
                     "-fpass-plugin=" + installation_.frontend};
  for (const std::string& setting : settings) {
    Append(flags, {"-Xclang", "-plugin-arg-ascsim", "-Xclang", setting});
  }
  return flags;
}

Clang::Arguments Clang::Preprocess(const Input& source, Pass pass, Cores cores) const {
  Arguments command = Common(source);
  if (source.language == Language::kAscendC) {
    Append(command, Macros(pass, cores));
    // Only with these does Clang's output have the macros of `#pragma unroll N` expanded.
    Append(command, {"-fms-extensions", "-Werror=microsoft"});
  }
  Append(command, options_.preprocessor_flags);
  Append(command,
         {"-isystem", installation_.include_directory, "-isystem", installation_.alias_directory(),
          "-E", "-x", source.language == Language::kC ? "c" : "c++"});
  return command;
}

Clang::Arguments Clang::Translate(const Input& source, Pass pass, Cores cores) const {
  Arguments command = Common(source);
  if (source.language == Language::kAscendC) Append(command, Plugin(source, pass, cores));
  Append(command, {"-x", source.language == Language::kC ? "cpp-output" : "c++-cpp-output"});
  return command;
}

Clang::Arguments Clang::Scan(const Input& source) const {
  Arguments command = Common(source);
  Append(command, Macros(Pass::kScan, Cores::kAny));
  Append(command, options_.preprocessor_flags);
  Append(command, Plugin(source, Pass::kScan, Cores::kAny));
  Append(command, {"-isystem", installation_.include_directory, "-isystem",
                   installation_.alias_directory(), "-fsyntax-only", "-x", "c++"});
  return command;
}

Clang::Arguments Clang::Link(const Arguments& parts, const std::string& output) const {
  const std::string& libraries = installation_.library_directory;
  Arguments command = {kSanitizers.empty() ? program_ : ASCSIM_BUILD_COMPILER, "-pthread", "-w"};
  Append(command, kSanitizers);
  Append(command, options_.common_flags);
  Append(command, parts);
  // lib64 answers to the names of the vendor's libraries.
  Append(command, {"-fno-fast-math", "-fno-lto", "-L", libraries + "/ascsim/lib64",
                   libraries + "/libascsim.so", "-Xlinker", "-rpath", "-Xlinker", libraries, "-ldl",
                   "-o", output});
  return command;
}

Clang::Arguments Clang::Join(const Arguments& objects, const std::string& output) const {
  Arguments command = {program_, "-r", "-nostdlib", "-o", output};
  Append(command, objects);
  return command;
}

}  // namespace ascsim::toolchain
