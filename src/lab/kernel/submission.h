// A user's kernel as text: which files it consists of, and what can be learnt without compiling.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ogive/ogive.hpp"

namespace ogive::lab {

class Submission {
 public:
  static constexpr std::size_t kMostBytes = 4 << 20;

  // Takes a source that defines run_kernel, a folder with a kernel.asc, or an op_host/op_kernel
  // project. Throws an Error for anything else.
  explicit Submission(const std::string& path);

  const std::string& path() const { return path_; }  // The source, or the project's folder.
  bool is_project() const { return is_project_; }

  // Depends on the files' contents alone, so it survives a move or a copy.
  std::string Hash() const;

  // A warning for each word that the contest's text scan is reported to reject.
  std::vector<Finding> RejectedWords() const;

  // The whole numbers that the code mentions. A tiling's thresholds are usually among them.
  std::vector<int64_t> Numbers() const;

  // Throws unless `-D name=...` would reach the code.
  void RequireParameter(std::string_view name) const;

 private:
  struct File {
    std::string path;
    std::string text;
  };

  void AddWithIncludes(const std::string& path);

  std::string path_;
  bool is_project_ = false;
  std::vector<File> files_;
  std::size_t bytes_ = 0;
};

}  // namespace ogive::lab
