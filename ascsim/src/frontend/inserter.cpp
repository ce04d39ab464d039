#include "frontend/inserter.h"

namespace ascsim::frontend {

using namespace clang;

Expr* Inserter::Number(int64_t value, SourceLocation place) const {
  return IntegerLiteral::Create(ast_, llvm::APInt(32, value, /*isSigned=*/true), ast_.IntTy, place);
}

Expr* Inserter::Text(StringRef text, SourceLocation place) const {
  return StringLiteral::Create(ast_, text, {}, /*Pascal=*/false,
                               ast_.getStringLiteralArrayType(ast_.CharTy, text.size()), place);
}

Expr* Inserter::Call(std::initializer_list<StringRef> path, std::vector<Expr*> arguments,
                     SourceLocation place) {
  Decl* found = ast_.getTranslationUnitDecl();
  for (const StringRef name : path) {
    const auto result = cast<DeclContext>(found)->lookup(&ast_.Idents.get(name));
    if (result.empty()) return nullptr;
    found = result.front();
  }
  auto* callee = cast<FunctionDecl>(found);
  Expr* reference = sema_.BuildDeclRefExpr(callee, callee->getType(), VK_LValue, place);
  return sema_.BuildCallExpr(nullptr, reference, place, arguments, place).get();
}

Stmt* Inserter::Scoped(Expr* object, Stmt* statement, FunctionDecl& function) {
  if (object == nullptr) return statement;
  const SourceLocation place = statement->getBeginLoc();
  VarDecl* variable =
      VarDecl::Create(ast_, &function, place, place, &ast_.Idents.get("ascsim_scope"),
                      object->getType(), ast_.getTrivialTypeSourceInfo(object->getType()), SC_None);
  variable->setImplicit();
  sema_.AddInitializerToDecl(variable, object, /*DirectInit=*/false);
  return Sequence(new (ast_) DeclStmt(DeclGroupRef(variable), place, place), statement);
}

Stmt* Inserter::Sequence(Stmt* first, Stmt* statement) const {
  if (first == nullptr) return statement;
  return CompoundStmt::Create(ast_, {first, statement}, {}, statement->getBeginLoc(),
                              statement->getEndLoc());
}

}  // namespace ascsim::frontend
