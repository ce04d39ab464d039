#include "toolchain/installation.h"

#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "system/errors.h"
#include "system/files.h"
#include "system/process.h"

namespace ascsim::toolchain {
namespace {

std::string Prefix() {
  const char* home = std::getenv("ASCSIM_HOME");
  if (home != nullptr && *home != '\0') return AbsolutePath(home);
  char program[PATH_MAX];
  const ssize_t length = readlink("/proc/self/exe", program, sizeof program);
  if (length <= 0) throw Unavailable("cannot tell where ascsim is installed; set ASCSIM_HOME");
  return fs::path(program, program + length).parent_path().parent_path();
}

bool IsOurClang(const std::string& name) {
  const std::string path = name.find('/') == std::string::npos ? FindOnPath(name) : name;
  return access(path.c_str(), X_OK) == 0 &&
         Run({{path, "--version"}, {}, Command::Capture::kEverything})
                 .output.find("clang version " ASCSIM_CLANG_VERSION ".") != std::string::npos;
}

}  // namespace

Installation FindInstallation() {
  const std::string prefix = Prefix();
  for (const char* folder : {ASCSIM_INSTALL_LIBDIR, "lib"}) {
    const std::string libraries = prefix + "/" + folder;
    const std::string headers = libraries + "/ascsim/include";
    if (!IsDirectory(headers)) continue;
    return {libraries, headers, libraries + "/ascsim/frontend.so", libraries + "/ascsim/worker"};
  }
  throw Unavailable("ascsim's headers are not in " + prefix + "/" ASCSIM_INSTALL_LIBDIR +
                    "/ascsim/include; set ASCSIM_HOME to the folder that holds bin and lib");
}

std::string FindClang() {
  const std::string advice =
      "ascsim builds and checks with Clang " ASCSIM_CLANG_VERSION
      ". On Debian or Ubuntu:\n  apt-get install clang-" ASCSIM_CLANG_VERSION;
  if (const char* chosen = std::getenv("ASCSIM_CXX"); chosen != nullptr && *chosen != '\0') {
    if (IsOurClang(chosen)) return chosen;
    throw Unavailable(std::string("ASCSIM_CXX is '") + chosen + "', but " + advice);
  }
  if (access(ASCSIM_CLANG, X_OK) == 0) return ASCSIM_CLANG;
  for (const char* name : {"clang++-" ASCSIM_CLANG_VERSION, "clang++"}) {
    if (IsOurClang(name)) return name;
  }
  throw Unavailable("Clang was not found. " + advice + "\nElsewhere, name it in ASCSIM_CXX.");
}

}  // namespace ascsim::toolchain
