#include "toolchain/op_sources.h"

#include <algorithm>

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

// GeluV2 and gelu_v2 both give geluv2.
std::string BareName(const std::string& name) {
  std::string bare = LowerCase(name);
  std::erase(bare, '_');
  return bare;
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
