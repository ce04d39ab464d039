#include "export/specialise.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <regex>
#include <string_view>

#include "export/sources.h"

namespace ogive::exporter {
namespace {

using Lines = std::vector<std::string>;
using Line = Lines::iterator;

constexpr std::size_t kColumns = 100;

std::size_t IndentOf(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

// Without its indentation or comment.
std::string_view CodeOf(std::string_view line) {
  line = line.substr(0, line.find("//"));
  line.remove_prefix(IndentOf(line));
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

bool IsComment(const std::string& line) { return !line.empty() && CodeOf(line).empty(); }

// The line after the statement that starts at `line`, and after its `else` if it has one.
Line EndOfStatement(Line line) {
  const bool is_macro = line->starts_with("#define ");
  for (std::ptrdiff_t depth = 0;; ++line) {
    const std::string_view code = CodeOf(*line);
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    const bool closes = depth == 0 && (code.ends_with(';') || code.ends_with('}'));
    if (is_macro ? !code.ends_with('\\') : closes) return line + 1;
  }
}

Line EraseWithComment(Lines& lines, Line first, Line end) {
  while (first != lines.begin() && IsComment(first[-1])) --first;
  return lines.erase(first, end);
}

// The lines of the branch that is taken, indented as the `if` is. `rest` follows its condition.
Lines BranchOf(Line first, Line end, const std::string& rest, bool holds) {
  const std::string indent(IndentOf(*first), ' ');
  if (rest != "{") return holds ? Lines{indent + rest} : Lines{};
  const Line last = end - 1;
  const auto otherwise = std::find(first, last, indent + "} else {");
  Lines branch = holds ? Lines(first + 1, otherwise) : Lines(std::min(otherwise + 1, last), last);
  for (std::string& line : branch) line.erase(0, 2);
  return branch;
}

void FoldConditions(Lines& lines, const Conditions& conditions) {
  for (const auto& [condition, holds] : conditions) {
    const auto tests_it = [opening = "if (" + condition + ") ",
                           constant = "if constexpr (" + condition + ") "](std::string_view line) {
      return CodeOf(line).starts_with(opening) || CodeOf(line).starts_with(constant);
    };
    for (auto line = lines.begin();
         (line = std::find_if(line, lines.end(), tests_it)) != lines.end();) {
      const auto end = EndOfStatement(line);
      const std::string rest = line->substr(line->find(condition) + condition.size() + 2);
      const Lines branch = BranchOf(line, end, rest, holds);
      line = branch.empty() ? EraseWithComment(lines, line, end) : lines.erase(line, end);
      line = lines.insert(line, branch.begin(), branch.end());
    }
  }
}

// Breaks a list of arguments after commas, and lines its parts up behind its bracket.
Lines Wrap(std::string line) {
  const std::string indent(line.find_first_of("({") + 1, ' ');
  Lines wrapped;
  while (line.size() > kColumns && line.rfind(", ", kColumns - 1) != line.npos) {
    const std::size_t end = line.rfind(", ", kColumns - 1) + 1;
    wrapped.push_back(line.substr(0, end));
    line.replace(0, end + 1, indent);
  }
  wrapped.push_back(line);
  return wrapped;
}

// Lays every list out again, since names and qualifiers have changed its length too.
void DropArguments(Lines& lines, const std::set<std::string>& absent) {
  const std::string named = fmt::format(R"((?:[\w<>*]+ )*(?:{}))", fmt::join(absent, "|"));
  const std::regex argument(fmt::format(R"((\(|, ){0}, |, {0}(\)))", named));
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (CodeOf(*line).find_first_of("({") == std::string_view::npos) continue;
    std::string whole = *line;
    auto end = line + 1;
    for (; whole.ends_with(','); ++end) whole.append(1, ' ').append(*end, IndentOf(*end));
    for (std::smatch found; std::regex_search(whole, found, argument);) {
      whole = found.format("$`$1$2$'");
    }
    const Lines wrapped = Wrap(whole);
    line = lines.insert(lines.erase(line, end), wrapped.begin(), wrapped.end());
    line += static_cast<std::ptrdiff_t>(wrapped.size()) - 1;
  }
}

// Empty unless a macro, a type, a function, a variable or a member is declared from `line` on.
std::string DeclaredName(Line line) {
  static const std::regex declaration(
      R"(^(?:#define |using (?:\w+::)?|(?:struct|class|enum class) )"
      R"(|(?!return |if |for |else |namespace )[\w:]+(?:<[\w:, ]+>)?[&*]? (?:[\w:<>&*]+ )*?))"
      R"((\w+)(?: =| \{| :|[(;]))");
  const std::string code(CodeOf(CodeOf(*line).starts_with("template <") ? line[1] : *line));
  std::smatch found;
  return std::regex_search(code, found, declaration) ? found.str(1) : "";
}

using Counts = std::map<std::string, int, std::less<>>;

void CountNames(Line first, Line end, int sign, Counts& counts) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (; first != end; ++first) {
    const std::string_view code = CodeOf(*first);
    for (auto at = code.begin(); (at = std::find_if(at, code.end(), is_letter)) != code.end();) {
      const auto word_end = std::find_if_not(at, code.end(), is_letter);
      counts[std::string(at, word_end)] += sign;
      at = word_end;
    }
  }
}

// Returns whether any was dropped, which may leave others unused.
bool DropUnused(Lines& lines, const std::set<std::string>& absent, Counts& counts) {
  const std::size_t before = lines.size();
  bool starts_statement = true;
  for (auto line = lines.begin(); line != lines.end();) {
    const std::string_view code = CodeOf(*line);
    const std::string name = !code.empty() && starts_statement ? DeclaredName(line) : "";
    if (!name.empty() && (counts[name] == 1 || absent.contains(name))) {
      const auto end = EndOfStatement(line);
      CountNames(line, end, -1, counts);
      line = EraseWithComment(lines, line, end);
      continue;
    }
    starts_statement = code.empty() || std::string_view(";{}:").find(code.back()) != code.npos;
    ++line;
  }
  return lines.size() != before;
}

// Leaves out the empty lines that what was dropped has left doubled, or at the end of a block.
std::string Join(const Lines& lines) {
  std::string text;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view next = i + 1 < lines.size() ? std::string_view(lines[i + 1]) : "";
    const bool ends_block = CodeOf(next).starts_with('}') && !next.starts_with("}  // namespace");
    if (!lines[i].empty() || !(next.empty() || ends_block)) text += lines[i] + "\n";
  }
  return text;
}

}  // namespace

std::string Fold(std::string_view text, const Conditions& conditions) {
  Lines lines = SplitLines(text);
  FoldConditions(lines, conditions);
  return Join(lines);
}

void Specialise(const std::vector<std::string*>& files, const Specialisation& how) {
  std::vector<Lines> texts;
  Counts counts = {{how.entry, 1}};
  for (const std::string* file : files) {
    Lines& lines = texts.emplace_back(SplitLines(*file));
    FoldConditions(lines, how.conditions);
    DropArguments(lines, how.absent);
    CountNames(lines.begin(), lines.end(), 1, counts);
  }
  while (std::ranges::any_of(texts,
                             [&](Lines& lines) { return DropUnused(lines, how.absent, counts); })) {
  }
  for (std::size_t i = 0; i < files.size(); ++i) *files[i] = Join(texts[i]);
}

}  // namespace ogive::exporter
