#include "toolchain/op_sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "system/errors.h"
#include "system/files.h"
#include "toolchain/kernel_scan.h"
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

// GeluV2 and gelu_v2 both give geluv2.
std::string BareName(const std::string& name) {
  std::string bare = LowerCase(name);
  std::erase(bare, '_');
  return bare;
}

std::string DefaultStruct(const std::vector<Token>& tokens) {
  std::string name;
  for (size_t at = 0; at + 1 < tokens.size() && name.empty(); ++at) {
    if (!tokens[at].Is("REGISTER_TILING_DEFAULT")) continue;
    const size_t end = FindCloser(tokens, at + 1);
    for (size_t inside = at + 2; inside < end; ++inside) name += tokens[inside].text;
  }
  return name;
}

}  // namespace

std::string FindKeyHeaderUnknownToHost(const std::string& directory) {
  for (const std::string& header : ListCode(directory + "/op_kernel")) {
    if (IsSourceFile(header) || !HasWord(Tokenize(ReadFile(header)), "ASCENDC_TPL_ARGS_DECL"))
      continue;
    for (const std::string& path : ListCode(directory + "/op_host")) {
      if (HasDirective(Tokenize(ReadFile(path)), "include", FileName(header))) return "";
    }
    return header;
  }
  return "";
}

KernelSource FindKernelSource(const std::string& path, const std::string& op_name) {
  for (const std::string& file : ListCode(ParentPath(path))) {
    if (HasDirective(Tokenize(ReadFile(file)), "if", "TILING_KEY_VAR")) {
      throw Unavailable(file + ": #if on TILING_KEY_VAR is not modelled; TILING_KEY_IS is");
    }
  }
  const std::string text = ReadFile(path);
  const std::vector<Token> tokens = WithoutDirectives(Tokenize(text));
  std::vector<KernelSource> kernels;
  for (const KernelDeclaration& kernel : FindKernels(tokens)) {
    if (!kernel.is_definition) continue;
    const auto line = 1 + std::count(text.data(), tokens[kernel.marker].text.data(), '\n');
    kernels.push_back({path, kernel.name, static_cast<int>(line), kernel.is_template,
                       kernel.parameters.size(), DefaultStruct(tokens)});
    if (BareName(kernel.name) == BareName(op_name)) return kernels.back();
  }
  if (kernels.size() == 1) return kernels[0];
  throw std::invalid_argument(
      fmt::format("{} defines no __global__ function that is named after {}", path, op_name));
}

}  // namespace ascsim::toolchain
