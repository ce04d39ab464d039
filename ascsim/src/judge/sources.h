// A user's kernel as text: which files it consists of, and what can be learnt without compiling.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/judge.h"
#include "system/files.h"
#include "toolchain/tokens.h"

namespace ascsim::judge {

class Sources {
 public:
  static constexpr size_t kMostBytes = 4 << 20;

  struct File {
    std::string path;
    std::string text;
    std::string bytes = {};  // As stored, if its line ends differ from the text's.

    const std::string& stored() const { return bytes.empty() ? text : bytes; }
  };

  explicit Sources(const std::string& path);

  const std::string& path() const { return path_; }  // The source, or the project's folder.
  const std::string& build_path() const { return build_path_; }  // The same, for the compiler.
  bool is_project() const { return is_project_; }
  const std::vector<File>& files() const { return files_; }

  std::string Hash() const;

  // Whether the files still hold what was read from them.
  bool IsCurrent() const;
  // With a project's CMake files, by their paths from the folder that holds them all.
  NamedValues Files() const;

  void RequireMacro(std::string_view name) const;

  // The same sources, to be built from a copy of them as they were read.
  std::shared_ptr<const Sources> Snapshot() const;
  const std::string& snapshot_root() const { return snapshot_root_; }  // Or empty.
  const std::vector<std::string>& snapshot_flags() const { return snapshot_flags_; }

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
  std::vector<File> cmake_files_;
  std::string snapshot_root_;
  std::vector<std::string> snapshot_flags_;
  std::shared_ptr<const TemporaryDirectory> snapshot_;
};

// Directives are split up too, after a token of their own that holds just the "#".
std::vector<toolchain::Token> TokensOf(std::string_view text);
int LineOf(std::string_view text, const char* place);

}  // namespace ascsim::judge
