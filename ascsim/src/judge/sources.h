// A user's kernel as text: which files it consists of, and what can be learnt without compiling.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/judge.h"
#include "system/files.h"

namespace ascsim::judge {

class Sources {
 public:
  static constexpr size_t kMostBytes = 4 << 20;

  struct File {
    std::string path;
    std::string text;
  };

  explicit Sources(const std::string& path);

  const std::string& path() const { return path_; }  // The source, or the project's folder.
  const std::string& build_path() const { return build_path_; }  // The same, for the compiler.
  bool is_project() const { return is_project_; }
  const std::vector<File>& files() const { return files_; }

  std::string Hash() const;

  // A warning for each word that the contest's text scan is reported to reject.
  std::vector<Finding> RejectedWords() const;

  // The whole numbers that the code mentions. A tiling's thresholds are usually among them.
  std::vector<int64_t> Numbers() const;

  void RequireMacro(std::string_view name) const;

  // The same sources, to be built from a copy of them as they were read.
  std::shared_ptr<const Sources> Snapshot() const;
  // With the user's paths in place of a snapshot's.
  Finding Relocated(Finding finding) const;

 private:
  void AddProject();
  void AddWithIncludes(const std::string& path);
  void AddIfFound(const std::string& name, const std::string& includer);
  void AddWhatMacrosMayInclude();

  std::string path_;
  std::string build_path_;
  bool is_project_ = false;
  std::vector<File> files_;
  size_t bytes_ = 0;
  std::vector<std::string> include_folders_;
  std::vector<std::string> macro_includers_;  // The files that have an `#include MACRO`.
  std::string cmake_facts_;
  std::shared_ptr<const TemporaryDirectory> snapshot_;
};

}  // namespace ascsim::judge
