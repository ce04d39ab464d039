// Text taken from the headers in src/ascend/kernel.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ogive::exporter {

// What a header declares, without its includes and namespace.
std::string Declarations(std::string_view header);

// The same, under a rule and the header's opening comment.
std::string Section(std::string_view header);

// The comment lines above a formula's struct, each with its line break.
std::string CommentOnFormula(std::string_view name);

// The comment that ends a line of a header, from its slashes on. `file` is as __FILE__ gives it.
std::string_view CommentOnLine(std::string_view file, int line);

std::vector<std::string> SplitLines(std::string_view text);

}  // namespace ogive::exporter
