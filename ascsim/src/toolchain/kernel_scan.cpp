#include "toolchain/kernel_scan.h"

#include <algorithm>

namespace ascsim::toolchain {
namespace {

bool IsOneOf(const Token& token, std::string_view characters) {
  return token.kind == Token::Kind::kPunctuation &&
         characters.find(token.text.front()) != std::string_view::npos;
}

// Splits a parameter list, from its opening bracket to the one that closes it, at its own commas.
std::vector<std::vector<Token>> SplitList(const std::vector<Token>& tokens, size_t open) {
  std::vector<std::vector<Token>> items(1);
  int depth = 0;
  for (size_t at = open + 1; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (IsOneOf(token, "([{<")) ++depth;
    if (IsOneOf(token, ")]}>") && --depth < 0) break;
    if (depth == 0 && token.Is(",")) {
      items.emplace_back();
    } else {
      items.back().push_back(token);
    }
  }
  if (items[0].empty() || (items[0].size() == 1 && items[0][0].Is("void"))) items.clear();
  return items;
}

// Such as __attribute__((...)) and __mix__(1, 2).
bool IsSpecifierWithArguments(const Token& token) {
  return token.text.starts_with("__") || token.Is("alignas");
}

}  // namespace

size_t FindCloser(const std::vector<Token>& tokens, size_t open) {
  int depth = 0;
  for (size_t at = open; at < tokens.size(); ++at) {
    if (IsOneOf(tokens[at], "([{")) ++depth;
    if (IsOneOf(tokens[at], ")]}") && --depth == 0) return at;
  }
  return tokens.size();
}

std::vector<Token> WithoutDirectives(std::vector<Token> tokens) {
  std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::kDirective; });
  return tokens;
}

std::vector<KernelDeclaration> FindKernels(const std::vector<Token>& tokens) {
  std::vector<KernelDeclaration> kernels;
  for (size_t marker = 0; marker < tokens.size(); ++marker) {
    if (!tokens[marker].Is("__global__") && !tokens[marker].Is("__ascsim_global__")) continue;
    KernelDeclaration& kernel = kernels.emplace_back();
    kernel.first = kernel.marker = marker;
    while (kernel.first > 0 && !IsOneOf(tokens[kernel.first - 1], ";{}")) --kernel.first;
    for (size_t at = kernel.first; at + 1 < marker && !kernel.is_template; ++at) {
      kernel.is_template = tokens[at].Is("template");
      if (kernel.is_template && tokens[at + 1].Is("<")) {
        kernel.template_parameters = SplitList(tokens, at + 1);
      }
    }
    for (size_t at = marker + 1; at < tokens.size() && !IsOneOf(tokens[at], ";{"); ++at) {
      if (!tokens[at].Is("(")) continue;
      const size_t closer = FindCloser(tokens, at);
      if (IsSpecifierWithArguments(tokens[at - 1])) {
        at = closer;
        continue;
      }
      if (tokens[at - 1].kind == Token::Kind::kWord) kernel.name = tokens[at - 1].text;
      kernel.parameters = SplitList(tokens, at);
      kernel.is_definition = closer + 1 < tokens.size() && tokens[closer + 1].Is("{");
      break;
    }
  }
  return kernels;
}

}  // namespace ascsim::toolchain
