#include "toolchain/launch_stubs.h"

#include <fmt/format.h>

#include <algorithm>

#include "system/files.h"

namespace ascsim::toolchain {
namespace {

bool IsScalarWord(const Token& token) {
  constexpr std::string_view kWords[] = {"bool",     "char",     "short",   "int",     "long",
                                         "signed",   "unsigned", "float",   "double",  "size_t",
                                         "int8_t",   "int16_t",  "int32_t", "int64_t", "uint8_t",
                                         "uint16_t", "uint32_t", "uint64_t"};
  return std::find(std::begin(kWords), std::end(kWords), token.text) != std::end(kWords);
}

// Scalars go by value; addresses and structs go as void*.
std::string StubType(const std::vector<Token>& parameter) {
  std::string type;
  for (const Token& token : parameter) {
    if (token.Is("*") || token.Is("<")) return "void*";
    if (IsScalarWord(token)) type.append(type.empty() ? "" : " ").append(token.text);
  }
  return type.empty() ? "void*" : type;
}

std::string StubDeclaration(const KernelDeclaration& kernel) {
  std::string text = fmt::format(
      "extern \"C\" uint32_t aclrtlaunch_{}(uint32_t blocks, void* stream", kernel.name);
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    text += fmt::format(", {} argument{}", StubType(kernel.parameters[i]), i);
  }
  return text + ")";
}

}  // namespace

bool CanHaveLaunchStub(const KernelDeclaration& kernel) {
  return kernel.is_definition && !kernel.is_template && !kernel.name.empty();
}

std::string LaunchStubDefinition(const KernelDeclaration& kernel) {
  std::string text = fmt::format(
      " {0} {{ return ::ascsim::launch::FromStub(::ascsim::kThisBuild, \"{1}\", ::ascsim::Here(), "
      "{1}, blocks, stream",
      StubDeclaration(kernel), kernel.name);
  for (size_t i = 0; i < kernel.parameters.size(); ++i) text += fmt::format(", argument{}", i);
  return text + "); }";
}

void WriteLaunchHeaders(const std::string& source_path, const std::string& directory) {
  CreateDirectories(directory);
  const std::string source = ReadFile(source_path);
  for (const KernelDeclaration& kernel : FindKernels(WithoutDirectives(Tokenize(source)))) {
    if (!CanHaveLaunchStub(kernel)) continue;
    const std::string path = fmt::format("{}/aclrtlaunch_{}.h", directory, kernel.name);
    const std::string header = fmt::format(
        "#pragma once\n\n#include \"acl/acl_base.h\"\n\n#ifndef ACLRT_LAUNCH_KERNEL\n"
        "#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel\n#endif\n\n{};\n",
        StubDeclaration(kernel));
    // An unchanged header keeps its date, so that nothing is rebuilt.
    if (!IsFile(path) || ReadFile(path) != header) WriteFile(path, header);
  }
}

}  // namespace ascsim::toolchain
