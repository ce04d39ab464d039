#include "toolchain/missing_api.h"

#include <algorithm>
#include <fstream>
#include <optional>
#include <set>

#include "system/files.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// The last part of the quoted name that starts at `quote`: Gelu from 'AscendC::Gelu'.
std::string QuotedName(std::string_view message, size_t quote) {
  const std::string_view name =
      message.substr(quote + 1, message.find('\'', quote + 1) - quote - 1);
  const size_t scope = name.rfind("::");
  return std::string(scope == kNowhere ? name : name.substr(scope + 2));
}

// The name that a message of GCC or Clang says is unknown.
std::optional<std::string> UnknownName(std::string_view message) {
  for (const std::string_view lead : {"member named '", "undeclared identifier '", "type name '",
                                      "type named '", "template named '", "no arguments to '"}) {
    if (const size_t at = message.find(lead); at != kNowhere) {
      return QuotedName(message, at + lead.size() - 1);
    }
  }
  for (const char* tail : {"' is not a member of", "' was not declared", "' has not been declared",
                           "' does not name a", "' in namespace '"}) {
    if (message.starts_with('\'') && message.find(tail) != kNowhere) return QuotedName(message, 0);
  }
  return std::nullopt;
}

std::optional<std::string> MissingHeader(std::string_view message) {
  if (message.ends_with("' file not found")) return QuotedName(message, 0);
  const size_t end = message.find(": No such file or directory");
  if (end == kNowhere) return std::nullopt;
  return std::string(message.substr(0, end));
}

// The vendor's names that ascsim's own headers never mention. A name that they do mention was
// misused: without its namespace, say, or on the wrong chip.
class Gaps {
 public:
  explicit Gaps(const std::string& include_directory) {
    const std::string list = ReadFile(ParentPath(include_directory) + "/vendor_names.txt");
    for (size_t start = 0, end = 0; start < list.size(); start = end + 1) {
      end = std::min(list.find_first_of(list[start] == '#' ? "\n" : " \n", start), list.size());
      const std::string entry = list.substr(start, end - start);
      if (entry.ends_with('*')) {
        prefixes_.push_back(entry.substr(0, entry.size() - 1));
      } else {
        names_.insert(entry);
      }
    }
    for (const std::string& path : ListFiles(include_directory)) {
      const std::string header = ReadFile(path);
      for (const Token& token : Tokenize(header)) {
        if (token.kind == Token::Kind::kWord) mentioned_.emplace(token.text);
      }
    }
  }

  bool Contains(const std::string& name) const {
    const auto begins_name = [&](const std::string& prefix) { return name.starts_with(prefix); };
    return !mentioned_.contains(name) &&
           (names_.contains(name) || std::any_of(prefixes_.begin(), prefixes_.end(), begins_name));
  }

 private:
  std::set<std::string> names_;
  std::vector<std::string> prefixes_;
  std::set<std::string> mentioned_;
};

// An unknown macro is read as a declaration, so the compiler's message need not name it.
std::optional<std::string> MacroOnLineOf(const CompileError& error) {
  std::ifstream file(error.file);
  std::string line;
  for (int number = 0; number < error.line && std::getline(file, line);) ++number;
  const std::vector<Token> tokens = Tokenize(line);
  if (tokens.size() < 2 || !tokens[1].Is("(") || tokens[0].text.find('_') == kNowhere) {
    return std::nullopt;
  }
  return std::string(tokens[0].text);
}

Finding NotModelled(const CompileError& error, const std::string& what) {
  return {FindingId::kNotModelled,
          Severity::kError,
          error.file,
          error.line,
          what + " belongs to the vendor's toolkit, and ascsim does not model it",
          {"this is a gap in the model, and says nothing about your code"},
          "build this part with the vendor's toolkit, or use a call that ascsim models"};
}

}  // namespace

std::vector<Finding> FindMissingApi(const std::vector<CompileError>& errors,
                                    const std::string& include_directory) {
  const Gaps gaps(include_directory);
  std::vector<Finding> findings;
  std::set<std::string> reported;
  for (const CompileError& error : errors) {
    const std::optional<std::string> header = MissingHeader(error.message);
    std::optional<std::string> name = header ? header : UnknownName(error.message);
    if (!name) name = MacroOnLineOf(error);
    if (name && gaps.Contains(*name) && reported.insert(*name).second) {
      findings.push_back(NotModelled(error, *name));
    }
  }
  return findings;
}

}  // namespace ascsim::toolchain
