#include "cli/package_command.h"

#include <fmt/format.h>
#include <sched.h>

#include <filesystem>
#include <stdexcept>

#include "chips/chip.h"
#include "cli/compile_command.h"
#include "cli/op_request.h"
#include "package/generated_api.h"
#include "package/package.h"
#include "system/errors.h"
#include "system/files.h"
#include "vendor/release.h"

namespace ascsim::cli {
namespace {

int UsableCpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

package::Request PackageRequest(const PackageFlags& flags) {
  package::Request request{flags.project,
                           flags.operators,
                           {},
                           {},
                           flags.compiler_flags,
                           flags.jobs > 0 ? flags.jobs : UsableCpus()};
  if (!flags.chip.empty()) request.architecture = FindChip(flags.chip).architecture;
  for (const std::string& type : flags.types) request.types.push_back(ParseType(type));
  if (!flags.release.empty()) {
    request.compiler_flags.push_back("--cann=" + vendor::ParseRelease(flags.release).Name());
  }
  return request;
}

bool IsPackageHeader(const std::string& path) {
  return ReadFile(path).starts_with(package::kHeaderMark);
}

// The folder may hold other things, so only an earlier package's own headers go.
void WritePackage(const package::Package& made, const std::string& api) {
  const std::string include = api + "/include/";
  for (const auto& [name, text] : made.headers) {
    if (IsFile(include + name) && !IsPackageHeader(include + name)) {
      throw std::invalid_argument(fmt::format(
          "{}{} is not from `ascsim package`, so it is not replaced; choose another folder",
          include, name));
    }
    CreateDirectories(fs::path(include + name).parent_path());
    RequireWritable(include + name);
  }
  CreateDirectories(api + "/lib");
  WriteFile(api + "/lib/libcust_opapi.so", made.library);
  for (const auto& [name, text] : made.headers) WriteFile(include + name, text);
  for (const std::string& path : ListFiles(include)) {
    const std::string name = std::filesystem::path(path).lexically_relative(include);
    if (!made.headers.contains(name) && IsPackageHeader(path)) std::filesystem::remove(path);
  }
}

}  // namespace

int PackageCommand(const PackageFlags& flags) {
  const package::Request request = PackageRequest(flags);
  if (std::filesystem::exists(flags.output) && !IsDirectory(flags.output)) {
    throw std::invalid_argument(flags.output + " is a file, and a package is a folder");
  }
  const package::Package made = package::Build(request);
  const int status = ShowResult(made.result);
  for (const std::string& note : made.notes) fmt::print(stderr, "ascsim: note: {}\n", note);
  if (status != kExitFine) return status;
  const std::string api = std::filesystem::path(flags.output) / "op_api";
  WritePackage(made, api);
  for (const std::string& line : made.contents) fmt::print("{}\n", line);
  fmt::print(
      "build a caller with: ascsim cc main.cpp -I {0}/include {0}/lib/libcust_opapi.so "
      "-Wl,-rpath,{1}/lib\n",
      api, AbsolutePath(api));
  return kExitFine;
}

}  // namespace ascsim::cli
