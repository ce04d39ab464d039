#include "frontend/on_chip_arrays.h"

#include <map>

#include "frontend/body.h"
#include "frontend/inserter.h"

namespace ascsim::frontend {

void PlaceOnChipArrays(clang::Sema& sema, clang::FunctionDecl& function,
                       const AddressSpaces& spaces) {
  using namespace clang;
  ASTContext& ast = sema.getASTContext();
  std::map<std::tuple<unsigned, StringRef, int64_t>, int64_t> alike_on_line;
  const Body body(function);
  for (const Variable& variable : body.variables) {
    auto& array = const_cast<VarDecl&>(*variable.declaration);
    const QualType type = array.getType();
    if (!array.hasLocalStorage() || !type->isConstantArrayType() ||
        ast.getBaseElementType(type)->isPointerType()) {
      continue;
    }
    const Space space = spaces.WrittenOn(array);
    if (!space || *space == kGlobalMemory) continue;
    const SourceLocation place = array.getLocation();
    const int64_t bytes = ast.getTypeSizeInChars(type).getQuantity();
    const unsigned line = ast.getSourceManager().getPresumedLineNumber(place);
    const int64_t earlier = alike_on_line[{line, *space, (bytes + 31) / 32}]++;
    Inserter inserter(sema, function);
    Expr* start = inserter.Call({"ascsim", "PlaceArray"},
                                {inserter.Text(*space, place), inserter.Number(bytes, place),
                                 inserter.Number(earlier, place)},
                                place);
    if (start == nullptr) return;
    Expr* pointer = sema.ImpCastExprToType(start, ast.getPointerType(type), CK_BitCast).get();
    array.setType(ast.getLValueReferenceType(type));
    array.setInit(sema.CreateBuiltinUnaryOp(place, UO_Deref, pointer).get());
  }
}

}  // namespace ascsim::frontend
