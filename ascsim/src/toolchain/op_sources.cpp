#include "toolchain/op_sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "system/errors.h"
#include "system/files.h"
#include "toolchain/kernel_scan.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

bool IsSourceFile(const std::string& path) {
  const std::string extension = Extension(path);
  return extension == ".cpp" || extension == ".cc" || extension == ".asc";
}

// Editors and notebooks leave copies in hidden folders.
std::vector<std::string> ListCode(const std::string& folder) {
  std::vector<std::string> files = ListFiles(folder);
  std::erase_if(files, [&](const std::string& path) {
    const bool is_header = Extension(path) == ".h" || Extension(path) == ".hpp";
    return path.find("/.", folder.size()) != std::string::npos ||
           !(is_header || IsSourceFile(path));
  });
  return files;
}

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

// Each command of a CMake file as its name and its words.
std::vector<std::vector<std::string>> CmakeCommands(const std::string& text) {
  std::string plain;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) plain += line.substr(0, line.find('#')) + ' ';
  std::replace_if(
      plain.begin(), plain.end(), [](char c) { return c == '(' || c == '"'; }, ' ');
  std::vector<std::vector<std::string>> commands;
  std::istringstream pieces(plain);
  for (std::string piece; std::getline(pieces, piece, ')');) {
    std::istringstream words(piece);
    std::vector<std::string> command;
    for (std::string word; words >> word;) command.push_back(word);
    if (!command.empty()) commands.push_back(command);
  }
  return commands;
}

}  // namespace

std::vector<std::string> FindHostSources(const std::string& directory, const std::string& op_name) {
  std::vector<std::string> sources;
  for (const std::string& path : ListCode(directory + "/op_host")) {
    if (!IsSourceFile(path)) continue;
    const std::string text = ReadFile(path);
    const std::vector<Token> tokens = Tokenize(text);
    // The aclnn layer calls the operator from outside, as `ascsim op` does.
    if (HasDirective(tokens, "include", "opdev/") || FileName(path).starts_with("aclnn_")) continue;
    if (op_name.empty() || HasWord(tokens, op_name)) sources.push_back(path);
  }
  if (sources.empty()) {
    throw std::invalid_argument(fmt::format("{}/op_host has no C++ source{}", directory,
                                            op_name.empty() ? "" : " that names " + op_name));
  }
  return sources;
}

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

KernelSource FindKernelSource(const std::string& directory, const std::string& op_name) {
  std::vector<KernelSource> kernels;
  for (const std::string& path : ListCode(directory + "/op_kernel")) {
    const std::string text = ReadFile(path);
    if (HasDirective(Tokenize(text), "if", "TILING_KEY_VAR")) {
      throw Unavailable(path + ": #if on TILING_KEY_VAR is not modelled; TILING_KEY_IS is");
    }
    if (!IsSourceFile(path)) continue;
    const std::vector<Token> tokens = WithoutDirectives(Tokenize(text));
    for (const KernelDeclaration& kernel : FindKernels(tokens)) {
      if (!kernel.is_definition) continue;
      const auto line = 1 + std::count(text.data(), tokens[kernel.marker].text.data(), '\n');
      kernels.push_back({path, kernel.name, static_cast<int>(line), kernel.is_template,
                         kernel.parameters.size(), DefaultStruct(tokens)});
    }
  }
  // The toolkit takes the file that is named after the operator, so a spare copy does no harm.
  const auto likeness = [&](const KernelSource& kernel) {
    return (BareName(kernel.name) == BareName(op_name) ? 2 : 0) +
           (BareName(ReplaceExtension(FileName(kernel.path), "")) == BareName(op_name) ? 1 : 0);
  };
  const auto best =
      std::max_element(kernels.begin(), kernels.end(),
                       [&](const auto& a, const auto& b) { return likeness(a) < likeness(b); });
  if (best != kernels.end() && (kernels.size() == 1 || likeness(*best) > 0)) return *best;
  throw std::invalid_argument(
      fmt::format("no source in {}/op_kernel defines a __global__ function that is named after {}",
                  directory, op_name));
}

std::vector<std::string> FindKernelFlags(const std::string& directory, const std::string& op_name) {
  std::vector<std::string> flags;
  for (const char* file : {"/CMakeLists.txt", "/op_kernel/CMakeLists.txt"}) {
    if (!IsFile(directory + file)) continue;
    int conditions = 0;
    for (const std::vector<std::string>& words : CmakeCommands(ReadFile(directory + file))) {
      const std::string command = LowerCase(words[0]);
      if (command == "if") ++conditions;
      if (command == "endif") --conditions;
      const auto has = [&](const std::string& word) {
        return std::count(words.begin(), words.end(), word) > 0;
      };
      const bool sets_flags =
          command == "add_ops_compile_options" || command == "npu_op_kernel_options";
      if (conditions > 0 || !sets_flags || !(has("ALL") || has(op_name))) continue;
      std::copy_if(words.begin(), words.end(), std::back_inserter(flags),
                   [](const std::string& word) {
                     return (word.starts_with("-D") || word.starts_with("--cce-")) &&
                            word.find('$') == std::string::npos;
                   });
    }
  }
  return flags;
}

}  // namespace ascsim::toolchain
