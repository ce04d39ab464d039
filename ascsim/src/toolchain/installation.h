#pragma once

#include <string>

namespace ascsim::toolchain {

// Where ascsim's files are. A build tree, an installation and a Python wheel share one layout:
//   bin/ascsim   lib/libascsim.so   lib/ascsim/include/   lib/cmake/ASC/
struct Installation {
  std::string library_directory;
  std::string include_directory;
  std::string frontend;  // The plug-in for Clang.
  std::string worker;

  // The toolkit's other names for our headers.
  std::string alias_directory() const { return library_directory + "/ascsim/aliases"; }
};

// Looks beside the running program, or under $ASCSIM_HOME if that is set. Throws Unavailable.
Installation FindInstallation();

// The plug-in works with one major version of Clang: $ASCSIM_CXX, else the one that it was built
// for, else one on PATH. Throws Unavailable, with the command that installs it.
std::string FindClang();

}  // namespace ascsim::toolchain
