#include "toolchain/check.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "system/errors.h"
#include "system/files.h"
#include "toolchain/clang.h"
#include "toolchain/op_builder.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// The judge's main program includes an entry, so it does not build alone.
bool IsContestEntry(const std::string& path) {
  const std::string text = ReadFile(path);
  const std::vector<Token> tokens = Tokenize(text);
  const auto has = [&](std::string_view word) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return token.Is(word); });
  };
  return has("run_kernel") && !has("main");
}

CheckResult CheckSource(const std::string& path, Architecture architecture, Words flags) {
  Append(flags, {"--npu-arch=" + ArchitectureName(architecture), "-fsyntax-only", "-x", "asc"});
  if (IsContestEntry(path)) {
    Append(flags,
           {"-include", FindInstallation().library_directory + "/ascsim/direct/before_kernel.h"});
  }
  flags.push_back(path.starts_with('-') ? "./" + path : path);
  return {Compile(flags), {architecture}};
}

std::vector<Architecture> DeclaredArchitectures(const op::Declaration& declaration,
                                                vendor::Release release) {
  std::vector<Architecture> declared;
  for (const Architecture each : {Architecture::kDav2201, Architecture::kDav3510}) {
    if (Declares(declaration, each)) declared.push_back(each);
  }
  if (declared.empty()) {
    throw Unavailable(declaration.name + " is declared for no chip that is modelled; name one " +
                      "with --chip");
  }
  // If the release has none of them, the compiler says so.
  if (declared.size() > 1) {
    std::erase_if(declared, [&](Architecture each) {
      return !vendor::Exists({static_cast<int>(each), release});
    });
  }
  return declared;
}

CheckResult CheckProject(const std::string& path, std::optional<Architecture> architecture,
                         vendor::Release release, const Words& flags) {
  OpBuilder builder(path, flags);
  CheckResult result{builder.BuildHost(architecture), {}};
  if (result.status != kExitFine) return result;
  result.architectures = architecture ? std::vector{*architecture}
                                      : DeclaredArchitectures(builder.declaration(), release);
  for (const Architecture each : result.architectures) {
    if (each != result.architectures[0]) {
      const CompileResult host = builder.BuildHost(each);
      if (host.status != kExitFine) return {host, result.architectures};
    }
    for (const std::string& note : builder.Notes(each)) {
      result.diagnostics += "ascsim: note: " + note + "\n";
    }
    for (size_t variant = 0; variant < op::VariantsOf(builder.declaration()); ++variant) {
      CompileResult more = builder.CheckKernel(variant, each);
      // Most lines are the same for every type.
      const auto is_known = [&](const Diagnostic& found) {
        return std::ranges::count(found.is_warning ? result.warnings : result.errors, found) != 0;
      };
      std::erase_if(more.errors, is_known);
      std::erase_if(more.warnings, is_known);
      if (!more.errors.empty() || !more.warnings.empty()) result.Add(more);
    }
  }
  return result;
}

}  // namespace

CheckResult Check(const std::string& path, std::optional<Architecture> architecture,
                  vendor::Release release, Words flags) {
  flags.insert(flags.begin(), {"--cann=" + release.Name(), "-ferror-limit=0"});
  if (!fs::exists(path)) throw std::invalid_argument(path + ": no such file or folder");
  if (IsOpProject(path)) return CheckProject(path, architecture, release, flags);
  // A project's files need the macros and structs that are generated from the whole.
  const fs::path folder = fs::canonical(path).parent_path();
  if (!fs::is_directory(path) && IsOpProject(folder.parent_path()) &&
      (folder.filename() == "op_kernel" || folder.filename() == "op_host")) {
    return CheckProject(folder.parent_path(), architecture, release, flags);
  }
  const fs::path source = fs::is_directory(path) ? fs::path(path) / "kernel.asc" : fs::path(path);
  if (!fs::exists(source)) {
    throw std::invalid_argument(
        path + " holds neither a kernel.asc nor the folders op_host and op_kernel");
  }
  return CheckSource(source, architecture.value_or(Architecture::kDav2201), flags);
}

}  // namespace ascsim::toolchain
