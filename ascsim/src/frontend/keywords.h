// Ascend C's execution space qualifiers, which reach the syntax tree as annotations.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

#include <cstdint>
#include <string>

namespace ascsim::frontend {

enum class Keyword : uint8_t {
  kGlobal,
  kAicore,
  kHost,
  kCores,  // __vector__, __cube__ or __mix__. Its arguments count the cube and vector cores.
  kVectorFunction,
  kVectorCallee,
  kBlockLocal,
  kSystemWorkspace,  // Marks a kernel's parameter.
};

inline std::string AnnotationText(Keyword keyword) {
  return "ascsim." + std::to_string(static_cast<int>(keyword));
}

// The macros that turn the keywords into annotations.
std::string KeywordDefinitions();

const clang::AnnotateAttr* FindKeyword(const clang::Decl& declaration, Keyword keyword);

inline bool Has(const clang::Decl& declaration, Keyword keyword) {
  return FindKeyword(declaration, keyword) != nullptr;
}

bool RunsOnDevice(const clang::FunctionDecl& function);
bool RunsOnlyOnDevice(const clang::FunctionDecl& function);
bool HasNoCubeCore(const clang::FunctionDecl& kernel);  // By its own word.
bool IsVectorCode(const clang::FunctionDecl& function);

}  // namespace ascsim::frontend
