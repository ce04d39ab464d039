#include "toolchain/missing_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <set>

#include "system/errors.h"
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

// The name that a message of Clang's says is unknown.
std::optional<std::string> UnknownName(std::string_view message) {
  for (const std::string_view lead : {"member named '", "undeclared identifier '", "type name '",
                                      "type named '", "template named '"}) {
    if (const size_t at = message.find(lead); at != kNowhere) {
      return QuotedName(message, at + lead.size() - 1);
    }
  }
  return std::nullopt;
}

std::optional<std::string> MissingHeader(std::string_view message) {
  if (message.ends_with("' file not found")) return QuotedName(message, 0);
  return std::nullopt;
}

// A name that ascsim's headers do mention was misused: without its namespace, say.
std::set<std::string> WordsOfHeaders(const std::string& include_directory) {
  std::set<std::string> words;
  for (const std::string& path : ListFiles(include_directory)) {
    const std::string header = ReadFile(path);
    for (const Token& token : Tokenize(header)) {
      if (token.kind == Token::Kind::kWord) words.emplace(token.text);
    }
  }
  return words;
}

std::string SourceLineOf(const Diagnostic& error) {
  std::ifstream file(error.file);
  std::string line;
  for (int number = 0; number < error.line && std::getline(file, line);) ++number;
  return line;
}

// The vendor builds a kernel once for each tiling key, so there the preprocessor knows the key.
bool TestsKeyInPreprocessor(const Diagnostic& error) {
  const std::string line = SourceLineOf(error);
  return error.message.find("preprocessor") != kNowhere && line.find("TILING_KEY_") != kNowhere;
}

// An unknown macro is read as a declaration, so the compiler's message need not name it.
std::optional<std::string> MacroOnLineOf(const Diagnostic& error) {
  const std::string line = SourceLineOf(error);
  const std::vector<Token> tokens = Tokenize(line);
  if (tokens.size() < 2 || !tokens[1].Is("(") || tokens[0].text.find('_') == kNowhere) {
    return std::nullopt;
  }
  return std::string(tokens[0].text);
}

Finding NotModelled(const Diagnostic& error, const std::string& what) {
  return {FindingId::kNotModelled,
          Severity::kError,
          error.file,
          error.line,
          what + " belongs to the vendor's toolkit, and ascsim does not model it",
          {"this is a gap in the model, and says nothing about your code"},
          "build this part with the vendor's toolkit, or use a call that ascsim models"};
}

}  // namespace

void ExplainUnknownNames(CompileResult& result, const std::string& include_directory,
                         vendor::Target target) {
  std::set<std::string> passed_over = WordsOfHeaders(include_directory);
  for (Diagnostic& error : result.errors) {
    if (error.id != FindingId::kCompileError) continue;
    if (TestsKeyInPreprocessor(error)) {
      result.not_modelled.push_back(NotModelled(error, "#if on the tiling key"));
      continue;
    }
    std::optional<std::string> name = MissingHeader(error.message);
    if (!name) name = UnknownName(error.message);
    if (!name) name = MacroOnLineOf(error);
    if (!name || !passed_over.insert(*name).second) continue;
    const vendor::ApiEntry* entry = vendor::FindApi(*name);
    const vendor::ApiEntry* of_registers = vendor::FindApi("Reg::" + *name);
    if (of_registers != nullptr && (entry == nullptr || error.message.ends_with("Reg'"))) {
      entry = of_registers;
    }
    if (entry == nullptr) continue;
    if (entry->availability.Has(target)) {
      result.not_modelled.push_back(NotModelled(error, *name));
      continue;
    }
    error.message = *name + " " + entry->availability.WhyNot(target);
    error.id = entry->availability.HasChipOf(target) ? FindingId::kNotInRelease
                                                     : FindingId::kUnsupportedOnChip;
    error.fix = "use another call";
    result.diagnostics += fmt::format("{}:{}: error: {} [{}]\n", error.file, error.line,
                                      error.message, Name(error.id));
  }
  // Clang's own errors may all follow from a gap, but a refusal stands by itself.
  const bool is_refused = std::ranges::any_of(
      result.errors, [](const Diagnostic& error) { return error.id != FindingId::kCompileError; });
  if (is_refused) result.not_modelled.clear();
  if (!result.not_modelled.empty()) result.status = kExitNotModelled;
}

}  // namespace ascsim::toolchain
