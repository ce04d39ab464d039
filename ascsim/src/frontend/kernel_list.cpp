#include "frontend/kernel_list.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/JSON.h>

namespace ascsim::frontend {
namespace {

using namespace clang;

// ACLRT_LAUNCH_KERNEL takes numbers by value, and addresses as void*. It takes a struct by its
// address too, but a template's by reference.
std::string StubType(const ParmVarDecl& parameter, bool is_template) {
  const PrintingPolicy& policy = parameter.getASTContext().getPrintingPolicy();
  const QualType written = parameter.getType().getUnqualifiedType();
  const QualType type = written.getCanonicalType().getUnqualifiedType();
  if (parameter.isInvalidDecl() || type->isPointerType()) return "void*";
  if (type->isBuiltinType()) return type.getAsString(policy);
  if (!is_template) return "void*";
  return "const " + (type->isDependentType() ? written : type).getAsString(policy) + "&";
}

llvm::json::Object Describe(const FunctionDecl& kernel) {
  const ASTContext& ast = kernel.getASTContext();
  const FunctionTemplateDecl* pattern = kernel.getDescribedFunctionTemplate();
  llvm::json::Array stub_types, parameters, arguments, instances, structs;
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    stub_types.push_back(StubType(*parameter, pattern != nullptr));
    const CXXRecordDecl* record = parameter->getType()->getAsCXXRecordDecl();
    if (pattern != nullptr && record != nullptr && record->getParent()->isTranslationUnit() &&
        record->getIdentifier() != nullptr && !isa<ClassTemplateSpecializationDecl>(record)) {
      structs.push_back(record->getNameAsString());
    }
  }
  if (pattern != nullptr) {
    for (const NamedDecl* parameter : *pattern->getTemplateParameters()) {
      const auto* value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
      const std::string name = parameter->getNameAsString();
      std::string kind =
          value != nullptr ? value->getType().getAsString(ast.getPrintingPolicy()) : "typename";
      parameters.push_back(kind.append(" ").append(name));
      arguments.push_back(name);
    }
    for (const FunctionDecl* instance : pattern->specializations()) {
      std::string text;
      llvm::raw_string_ostream stream(text);
      printTemplateArgumentList(stream, instance->getTemplateSpecializationArgs()->asArray(),
                                ast.getPrintingPolicy());
      instances.push_back(text);
    }
  }
  return llvm::json::Object{
      {"name", kernel.getNameAsString()},
      {"qualified_name", kernel.getQualifiedNameAsString()},
      {"line", ast.getSourceManager().getPresumedLoc(kernel.getLocation()).getLine()},
      {"is_template", kernel.isDependentContext()},
      {"stub_types", std::move(stub_types)},
      {"template_parameters", std::move(parameters)},
      {"template_arguments", std::move(arguments)},
      {"instances", std::move(instances)},
      {"structs", std::move(structs)}};
}

}  // namespace

void PrintKernels(const std::vector<const clang::FunctionDecl*>& kernels,
                  const std::string& default_tiling) {
  llvm::json::Array list;
  for (const clang::FunctionDecl* kernel : kernels) list.push_back(Describe(*kernel));
  llvm::outs() << llvm::json::Value(llvm::json::Object{{"kernels", std::move(list)},
                                                       {"default_tiling", default_tiling}})
               << "\n";
}

}  // namespace ascsim::frontend
