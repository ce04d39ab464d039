#include "frontend/keywords.h"

namespace ascsim::frontend {
namespace {

std::string Annotation(Keyword keyword, const std::string& arguments = "") {
  return " __attribute__((annotate(\"" + AnnotationText(keyword) + "\"" + arguments + ")))";
}

}  // namespace

std::string KeywordDefinitions() {
  const std::pair<const char*, std::string> macros[] = {
      {"__global__", Annotation(Keyword::kGlobal)},
      {"__aicore__", Annotation(Keyword::kAicore)},
      {"__host__", Annotation(Keyword::kHost)},
      {"__vector__", Annotation(Keyword::kCores, ", 0, 0")},
      {"__cube__", Annotation(Keyword::kCores, ", 1, 0")},
      {"__mix__(cube, vector)", Annotation(Keyword::kCores, ", cube, vector")},
      {"__simd_vf__", Annotation(Keyword::kVectorFunction)},
      {"__simd_callee__", Annotation(Keyword::kVectorCallee)},
      {"__BLOCK_LOCAL__", Annotation(Keyword::kBlockLocal) + " thread_local"},
      {"__kfc_workspace__", Annotation(Keyword::kSystemWorkspace)},
  };
  std::string text = "#define ASCSIM_HAS_KEYWORDS\n";
  for (const auto& [name, value] : macros) text += "#define " + (name + value) + "\n";
  return text;
}

const clang::AnnotateAttr* FindKeyword(const clang::Decl& declaration, Keyword keyword) {
  for (const clang::Decl* each : declaration.redecls()) {
    for (const auto* annotation : each->specific_attrs<clang::AnnotateAttr>()) {
      if (annotation->getAnnotation() == AnnotationText(keyword)) return annotation;
    }
  }
  return nullptr;
}

bool IsVectorCode(const clang::FunctionDecl& function) {
  return Has(function, Keyword::kVectorFunction) || Has(function, Keyword::kVectorCallee);
}

bool HasNoCubeCore(const clang::FunctionDecl& kernel) {
  const clang::AnnotateAttr* cores = FindKeyword(kernel, Keyword::kCores);
  if (cores == nullptr) return false;
  const clang::Expr* count = *cores->args_begin();
  return !count->isValueDependent() && count->EvaluateKnownConstInt(kernel.getASTContext()) == 0;
}

bool RunsOnDevice(const clang::FunctionDecl& function) {
  return Has(function, Keyword::kAicore) || Has(function, Keyword::kGlobal) ||
         Has(function, Keyword::kCores) || IsVectorCode(function);
}

bool RunsOnlyOnDevice(const clang::FunctionDecl& function) {
  return RunsOnDevice(function) && !Has(function, Keyword::kHost);
}

}  // namespace ascsim::frontend
