#include "toolchain/fallout.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "system/files.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

std::vector<Statement> SplitStatements(const std::string& text) {
  std::vector<Statement> statements;
  std::vector<int> open = {-1};
  bool is_ended = true;
  int line = 1;
  const char* counted = text.data();
  for (const Token& token : Tokenize(text)) {
    line += static_cast<int>(std::count(counted, token.text.data(), '\n'));
    counted = token.text.data();
    if (token.kind == Token::Kind::kDirective) {
      // A macro is spoilt with its body. It may stand in the middle of a statement.
      Statement macro{line, line + static_cast<int>(std::ranges::count(token.text, '\n')),
                      open.back()};
      for (const Token& part : Tokenize(token.text.substr(token.text.find('#') + 1))) {
        macro.tokens.emplace_back(part.text);
      }
      statements.insert(statements.end() - (is_ended ? 0 : 1), std::move(macro));
      continue;
    }
    if (std::exchange(is_ended, false)) statements.push_back({line, line, open.back()});
    statements.back().last_line = line;
    statements.back().tokens.emplace_back(token.text);
    is_ended = token.Is(";") || token.Is("{") || token.Is("}");
    if (token.Is("{")) open.push_back(static_cast<int>(statements.size()) - 1);
    if (token.Is("}") && open.size() > 1) open.pop_back();
  }
  return statements;
}

bool IsName(const std::string& token) {
  return std::isalpha(token[0] & 0xff) != 0 || token[0] == '_';
}

bool IsAmong(const std::string& token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

// A name after a type, and before what may end a declarator. It errs towards too many.
std::vector<std::string> DeclaredNames(const std::vector<std::string>& tokens) {
  std::vector<std::string> names;
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    const std::string& before = tokens[at - 1];
    const bool is_arrow = at > 1 && tokens[at - 2] == "-" && before == ">";
    const bool follows_type = IsName(before)
                                  ? !IsAmong(before, {"return", "else", "namespace", "if"})
                                  : !is_arrow && IsAmong(before, {">", "*", "&"});
    const bool is_scope = tokens[at + 1] == ":" && at + 2 < tokens.size() && tokens[at + 2] == ":";
    const bool ends =
        before == "define" ||
        (!is_scope && IsAmong(tokens[at + 1], {";", "=", "(", "{", "[", ",", ")", ":"}));
    if (follows_type && ends && IsName(tokens[at])) names.push_back(tokens[at]);
  }
  return names;
}

bool Covers(const Statement& statement, int line) {
  return statement.first_line <= line && line <= statement.last_line;
}

}  // namespace

Fallout::Fallout(const std::vector<Diagnostic>& errors) {
  for (const Diagnostic& error : errors) {
    if (files_.contains(error.file)) continue;
    files_[error.file] = SplitStatements(IsFile(error.file) ? ReadFile(error.file) : "");
  }
}

std::vector<const Statement*> Fallout::StatementsAt(const Diagnostic& error) const {
  std::vector<const Statement*> found;
  for (const Statement& statement : files_.at(error.file)) {
    if (Covers(statement, error.line)) found.push_back(&statement);
  }
  return found;
}

void Fallout::AddGap(const Diagnostic& error, const std::string& name) {
  spoilt_names_.insert(name);
  std::vector<Statement*> on_line;
  for (Statement& statement : files_.at(error.file)) {
    if (Covers(statement, error.line)) on_line.push_back(&statement);
  }
  const auto lacks_name = [&](const Statement* each) {
    return std::ranges::count(each->tokens, name) == 0;
  };
  // If none has the name, it comes from a macro.
  if (!std::ranges::all_of(on_line, lacks_name)) std::erase_if(on_line, lacks_name);
  for (Statement* statement : on_line) statement->has_gap = true;
  Spread();
}

void Fallout::Spread() {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (auto& [file, statements] : files_) {
      for (Statement& statement : statements) {
        const auto is_spoilt = [&](const std::string& token) {
          return spoilt_names_.contains(token);
        };
        if (statement.has_gap)
          beside_gaps_.insert(statement.tokens.begin(), statement.tokens.end());
        if (statement.is_affected ||
            (!statement.has_gap && std::ranges::none_of(statement.tokens, is_spoilt))) {
          continue;
        }
        statement.is_affected = has_grown = true;
        for (std::string& name : DeclaredNames(statement.tokens))
          spoilt_names_.insert(std::move(name));
      }
    }
  }
}

bool Fallout::Hides(const std::string& name) const {
  return spoilt_names_.contains(name) || beside_gaps_.contains(name);
}

bool Fallout::Reaches(const Diagnostic& error) const {
  const std::vector<Statement>& statements = files_.at(error.file);
  for (const Statement* statement : StatementsAt(error)) {
    if (statement->is_affected) return true;
    for (int outer = statement->parent; outer >= 0; outer = statements[outer].parent) {
      if (statements[outer].has_gap) return true;
    }
  }
  return false;
}

}  // namespace ascsim::toolchain
