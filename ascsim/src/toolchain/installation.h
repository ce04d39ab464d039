#pragma once

#include <string>

namespace ascsim::toolchain {

// Where ascsim's files are. A build tree, an installation and a Python wheel share one layout:
//   bin/ascsim   lib/libascsim.so   lib/ascsim/include/   lib/cmake/ASC/
struct Installation {
  std::string library_directory;
  std::string include_directory;
  std::string worker;
};

// Looks beside the running program, or under $ASCSIM_HOME if that is set. Throws Unavailable.
Installation FindInstallation();

// $ASCSIM_CXX, else the compiler that built ascsim, else one on PATH. Throws Unavailable.
std::string FindHostCompiler();

}  // namespace ascsim::toolchain
