// One name that ascsim lacks makes the compiler refuse much that is right: what was declared with
// it, what uses that, and so on. This tells those errors from the author's own mistakes.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/diagnostics.h"

namespace ascsim::toolchain {

// The text between two of ; { and }, or a directive.
struct Statement {
  int first_line = 0;
  int last_line = 0;
  int parent = -1;  // The one that opened the braces around it.
  std::vector<std::string> tokens = {};
  bool has_gap = false;
  bool is_affected = false;
};

// The statements of the files that have errors.
class Fallout {
 public:
  explicit Fallout(const std::vector<Diagnostic>& errors);

  // Those on the error's line.
  std::vector<const Statement*> StatementsAt(const Diagnostic& error) const;
  const std::vector<Statement>& StatementsOf(const std::string& file) const {
    return files_.at(file);
  }

  // The error is at a gap. `name` is what is missing there.
  void AddGap(const Diagnostic& error, const std::string& name);

  // Whether the gaps may have kept this name from being declared.
  bool Hides(const std::string& name) const;

  // Whether the error is in a statement that a gap may have spoilt.
  bool Reaches(const Diagnostic& error) const;

 private:
  void Spread();

  std::map<std::string, std::vector<Statement>> files_;
  std::set<std::string> spoilt_names_;
  std::set<std::string> beside_gaps_;
};

}  // namespace ascsim::toolchain
