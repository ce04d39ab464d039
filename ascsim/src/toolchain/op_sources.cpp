#include "toolchain/op_sources.h"

#include <algorithm>

#include "host/ophost/description.h"
#include "system/files.h"
#include "toolchain/project_layout.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

bool HasWord(const std::vector<Token>& tokens, std::string_view word) {
  return std::any_of(tokens.begin(), tokens.end(),
                     [&](const Token& token) { return token.Is(word); });
}

bool HasDirective(const std::vector<Token>& tokens, std::string_view kind, std::string_view text) {
  return std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) {
    return token.kind == Token::Kind::kDirective && token.text.find(kind) != std::string::npos &&
           token.text.find(text) != std::string::npos;
  });
}

// A word, or a string without its quotation marks.
std::string Unquoted(const Token& token) {
  std::string text(token.text);
  std::erase(text, '"');
  return text;
}

// Whether a parameter list opens at `at`, and a body or a list of initialisers follows it.
bool OpensDefinition(const std::vector<Token>& tokens, size_t at) {
  if (at >= tokens.size() || !tokens[at].Is("(")) return false;
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += tokens[at].Is("(") - tokens[at].Is(")");
    if (depth == 0) break;
  }
  ++at;
  while (at < tokens.size() && (tokens[at].Is("const") || tokens[at].Is("noexcept"))) ++at;
  return at < tokens.size() && (tokens[at].Is("{") || tokens[at].Is(":"));
}

}  // namespace

Architecture GuessArchitecture(const std::vector<std::string>& sources) {
  bool names_950 = false;
  for (const std::string& path : sources) {
    const std::string text = ReadFile(path);
    const std::vector<Token> tokens = Tokenize(text);
    for (size_t at = 0; at + 2 < tokens.size(); ++at) {
      if (!tokens[at].Is("AddConfig")) continue;
      if (op::IsChipOf(Unquoted(tokens[at + 2]), 2201)) return Architecture::kDav2201;
      names_950 |= op::IsChipOf(Unquoted(tokens[at + 2]), 3510);
    }
  }
  return names_950 ? Architecture::kDav3510 : Architecture::kDav2201;
}

bool RegistersFor(const std::string& path, const std::string& op_name) {
  const std::string text = ReadFile(path);
  const std::vector<Token> tokens = Tokenize(text);
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    const bool registers =
        tokens[at].text.starts_with("IMPL_OP") || tokens[at].text.starts_with("REGISTER_");
    if (registers && BareName(Unquoted(tokens[at + 2])) == BareName(op_name)) return true;
  }
  return false;
}

bool Defines(const std::string& path, const std::string& symbol) {
  // From "optiling::Plan::Split[abi:cxx11](long)" or "vtable for optiling::Plan".
  const std::string qualified = symbol.substr(0, symbol.find_first_of("([<"));
  const std::string name = qualified.substr(qualified.find_last_of(":~ ") + 1);
  const bool is_class = symbol.find(" for ") < symbol.find('(');
  const std::string text = ReadFile(path);
  const std::vector<Token> tokens = Tokenize(text);
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].Is(name)) continue;
    if (is_class && tokens[at + 1].Is(":") && OpensDefinition(tokens, at + 4)) return true;
    const bool is_member = at >= 3 && tokens[at - 1].Is(":") && tokens[at - 2].Is(":");
    const bool has_scope = !is_member || qualified.find(tokens[at - 3].text) != std::string::npos;
    if (!is_class && has_scope && OpensDefinition(tokens, at + 1)) return true;
  }
  return false;
}

std::string FindKeyHeaderUnknownToHost(const std::string& directory) {
  for (const std::string& header : ListCode(directory + "/op_kernel")) {
    if (IsSourceFile(header) || !HasWord(Tokenize(ReadFile(header)), "ASCENDC_TPL_ARGS_DECL"))
      continue;
    for (const std::string& path : ListCode(directory + "/op_host")) {
      if (HasDirective(Tokenize(ReadFile(path)), "include", fs::path(header).filename().string()))
        return "";
    }
    return header;
  }
  return "";
}

std::optional<KernelSource> ChooseKernel(const SourceScan& scan, const std::string& path,
                                         const std::string& op_name) {
  for (const KernelDefinition& kernel : scan.kernels) {
    if (scan.kernels.size() > 1 && BareName(kernel.name) != BareName(op_name)) continue;
    return KernelSource{path,
                        kernel.qualified_name,
                        kernel.line,
                        kernel.is_template,
                        kernel.stub_types.size(),
                        scan.default_tiling};
  }
  return std::nullopt;
}

}  // namespace ascsim::toolchain
