#pragma once

#include <string>
#include <vector>

namespace ascsim::cli {

struct PackageFlags {
  std::string project;
  std::string output;
  std::string release;
  std::string chip;
  std::vector<std::string> operators;
  std::vector<std::string> types;
  std::vector<std::string> compiler_flags;
  int jobs = 0;  // Zero: one for each CPU.
};

// `ascsim package`. Returns the exit status.
int PackageCommand(const PackageFlags& flags);

}  // namespace ascsim::cli
