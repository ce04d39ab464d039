#include "frontend/plain_pointers.h"

#include "frontend/body.h"
#include "frontend/inserter.h"
#include "frontend/keywords.h"

namespace ascsim::frontend {

using namespace clang;

void WatchPlainPointers(Sema& sema, const AddressSpaces& spaces, FunctionDecl& function) {
  if (IsVectorCode(function) || function.isConstexpr()) return;
  const ASTContext& ast = sema.getASTContext();
  const Body body(function);
  Inserter inserter(sema, function);
  for (const Node& node : body.nodes) {
    auto* made = dyn_cast<ExplicitCastExpr>(node.statement);
    if (made == nullptr || made->getCastKind() != CK_IntegralToPointer || !node.is_executed() ||
        node.in_vector_scope || made->getType()->isVoidPointerType() ||
        !ast.hasSameUnqualifiedType(made->getSubExpr()->getType(), ast.UnsignedLongTy) ||
        spaces.PointeeOf(*made, *node.function) != Space("")) {
      continue;
    }
    if (Expr* watched = inserter.Call({"ascsim", "hooks", "MakePlainPointer"}, {made->getSubExpr()},
                                      made->getBeginLoc())) {
      made->setSubExpr(watched);
    }
  }
}

}  // namespace ascsim::frontend
