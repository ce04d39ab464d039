// Compiles a user's kernel, unchanged, into libraries that the kernel host loads.
#pragma once

#include <string>
#include <vector>

#include "lab/kernel/submission.h"
#include "system/files.h"

namespace ogive::lab {

struct KernelSettings {
  std::string chip = "910b";
  std::string cann;                  // A release, such as "9.0". Empty: the compiler's default.
  std::vector<std::string> defines;  // NAME=VALUE
  std::vector<DType> dtypes;         // None: float32 and float16, or what a project declares.
  bool worst_case = false;
  double time_limit_s = 0;  // CPU seconds for a short launch; longer ones get more.
};

class BuiltKernel {
 public:
  // A source that does not compile throws nothing: see errors().
  BuiltKernel(const Submission& submission, KernelSettings settings);

  // With the chip's full name and the types settled.
  const KernelSettings& settings() const { return settings_; }
  int chip_cores() const { return chip_cores_; }
  const std::string& path() const { return path_; }
  const std::string& folder() const { return folder_.path(); }

  // The compiler's first errors, or the calls that the model lacks. Empty if it can run.
  const std::vector<Finding>& errors() const { return errors_; }

  // Where a project's build departs from its CMake files.
  const std::vector<Finding>& warnings() const { return warnings_; }

  const std::vector<std::string>& host_command() const { return host_command_; }

 private:
  void BuildDirect(std::vector<std::string> flags, const std::string& support_folder);
  void BuildProject(const std::vector<std::string>& flags);

  KernelSettings settings_;
  int chip_cores_ = 0;
  std::string path_;
  ascsim::TemporaryDirectory folder_;
  std::vector<Finding> errors_;
  std::vector<Finding> warnings_;
  std::vector<std::string> host_command_;
};

}  // namespace ogive::lab
