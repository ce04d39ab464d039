// Cuts source text that serves every operator down to what one of them uses.
//
// This is no C++ parser. It relies on how clang-format lays out the kernel headers and the
// templates: one statement to a line or more, and each `if` condition on one line.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ogive::exporter {

// An `if` with one of these conditions, spelt just so, gives way to the branch that it takes.
using Conditions = std::map<std::string, bool>;

std::string Fold(std::string_view text, const Conditions& conditions);

struct Specialisation {
  Conditions conditions;
  // Variables, parameters and arguments with these names are left out. None may end its list.
  std::set<std::string> absent;
  // Any other declaration is left out, with its comment, once no code in any file names it.
  std::string entry;
};

void Specialise(const std::vector<std::string*>& files, const Specialisation& how);

}  // namespace ogive::exporter
