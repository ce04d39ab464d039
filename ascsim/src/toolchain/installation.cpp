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
  return ParentPath(ParentPath(std::string(program, length)));
}

}  // namespace

Installation FindInstallation() {
  const std::string prefix = Prefix();
  for (const char* folder : {ASCSIM_INSTALL_LIBDIR, "lib"}) {
    const std::string libraries = prefix + "/" + folder;
    const std::string headers = libraries + "/ascsim/include";
    if (IsDirectory(headers)) return {libraries, headers, libraries + "/ascsim/worker"};
  }
  throw Unavailable("ascsim's headers are not in " + prefix + "/" ASCSIM_INSTALL_LIBDIR +
                    "/ascsim/include; set ASCSIM_HOME to the folder that holds bin and lib");
}

std::string FindHostCompiler() {
  const char* chosen = std::getenv("ASCSIM_CXX");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  if (access(ASCSIM_BUILD_COMPILER, X_OK) == 0) return ASCSIM_BUILD_COMPILER;
  for (const char* name : {"g++", "c++", "clang++"}) {
    if (std::string path = FindOnPath(name); !path.empty()) return path;
  }
  throw Unavailable("no C++ compiler was found; install g++ or name one in ASCSIM_CXX");
}

}  // namespace ascsim::toolchain
