#include "frontend/kernel_list.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/JSON.h>

namespace ascsim::frontend {

using namespace clang;

void PrintKernels(const std::vector<const FunctionDecl*>& kernels,
                  const std::string& default_tiling) {
  llvm::json::Array list;
  for (const FunctionDecl* kernel : kernels) {
    const ASTContext& ast = kernel->getASTContext();
    // ACLRT_LAUNCH_KERNEL takes numbers by value, and addresses and structs as void*.
    llvm::json::Array stub_types;
    for (const ParmVarDecl* parameter : kernel->parameters()) {
      const QualType type = parameter->getType().getCanonicalType().getUnqualifiedType();
      const bool is_number = !parameter->isInvalidDecl() && type->isBuiltinType();
      stub_types.push_back(is_number ? type.getAsString(ast.getPrintingPolicy()) : "void*");
    }
    const PresumedLoc place = ast.getSourceManager().getPresumedLoc(kernel->getLocation());
    list.push_back(llvm::json::Object{{"name", kernel->getNameAsString()},
                                      {"qualified_name", kernel->getQualifiedNameAsString()},
                                      {"line", place.getLine()},
                                      {"is_template", kernel->isDependentContext()},
                                      {"stub_types", std::move(stub_types)}});
  }
  llvm::outs() << llvm::json::Value(llvm::json::Object{{"kernels", std::move(list)},
                                                       {"default_tiling", default_tiling}})
               << "\n";
}

}  // namespace ascsim::frontend
