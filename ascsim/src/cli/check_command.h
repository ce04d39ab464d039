#pragma once

#include <string>
#include <vector>

namespace ascsim::cli {

struct CheckFlags {
  std::string path;
  std::string chip;
  std::string release;
  std::vector<std::string> macros;
  std::vector<std::string> include_directories;
  std::vector<std::string> compiler_flags;
  bool json = false;
};

int CheckCommand(const CheckFlags& flags);

}  // namespace ascsim::cli
