#include "frontend/marks.h"

#include "frontend/body.h"
#include "frontend/keywords.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

class Marker {
 public:
  Marker(Sema& sema, FunctionDecl& function)
      : sema_(sema), ast_(sema.getASTContext()), function_(function), scope_(sema, &function) {}

  void DeclareCores(const AnnotateAttr& cores) {
    std::vector<Expr*> counts;
    for (const Expr* count : cores.args()) {
      counts.push_back(Number(count->EvaluateKnownConstInt(ast_).getZExtValue()));
    }
    // __vector__ is what a kernel gets anyway.
    if (llvm::all_of(cores.args(), [&](Expr* n) { return n->EvaluateKnownConstInt(ast_) == 0; })) {
      return;
    }
    Prepend(Call({"ascsim", "DeclareCores"}, counts, Start()));
  }

  void SetSystemWorkspace(ParmVarDecl& parameter) {
    Expr* address = sema_.BuildDeclRefExpr(&parameter, parameter.getType(), VK_LValue, Start());
    Prepend(Call({"AscendC", "SetSysWorkspace"}, {address}, Start()));
  }

  void OpenVectorFunction() {
    const std::string name = function_.getNameAsString();
    Expr* text =
        StringLiteral::Create(ast_, name, {}, /*Pascal=*/false,
                              ast_.getStringLiteralArrayType(ast_.CharTy, name.size()), Start());
    Expr* opened = Call({"ascsim", "reg", "OpenFunction"}, {text}, Start());
    if (opened == nullptr) return;
    VarDecl* scope = VarDecl::Create(ast_, &function_, Start(), Start(),
                                     &ast_.Idents.get("ascsim_function"), opened->getType(),
                                     ast_.getTrivialTypeSourceInfo(opened->getType()), SC_None);
    scope->setImplicit();
    sema_.AddInitializerToDecl(scope, opened, /*DirectInit=*/false);
    Prepend(new (ast_) DeclStmt(DeclGroupRef(scope), Start(), Start()));
  }

  void CloseIterations(ForStmt& loop, uint64_t unroll) {
    Expr* close = Call({"ascsim", "reg", "CloseTrip"}, {Number(unroll)}, loop.getRParenLoc());
    if (close == nullptr) return;
    Expr* step = loop.getInc();
    loop.setInc(step == nullptr
                    ? close
                    : BinaryOperator::Create(ast_, close, step, BO_Comma, step->getType(),
                                             step->getValueKind(), step->getObjectKind(),
                                             loop.getRParenLoc(), {}));
  }

 private:
  SourceLocation Start() const { return function_.getBody()->getBeginLoc(); }

  Expr* Number(uint64_t value) const {
    return IntegerLiteral::Create(ast_, llvm::APInt(32, value), ast_.UnsignedIntTy, Start());
  }

  // Null if the source has not included the function's header, and so has no use for the mark.
  Expr* Call(std::initializer_list<StringRef> path, std::vector<Expr*> arguments,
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

  void Prepend(Stmt* first) {
    if (first == nullptr) return;
    Stmt* body = function_.getBody();
    function_.setBody(
        CompoundStmt::Create(ast_, {first, body}, {}, body->getBeginLoc(), body->getEndLoc()));
  }

  Sema& sema_;
  ASTContext& ast_;
  FunctionDecl& function_;
  const Sema::SynthesizedFunctionScope scope_;
};

// Absent for a loop that is unrolled whole, which leaves no loop to time.
std::optional<uint64_t> UnrollFactor(const Node& loop, const ASTContext& ast) {
  const auto* hinted = dyn_cast_or_null<AttributedStmt>(loop.parent);
  if (hinted == nullptr) return 1;
  for (const Attr* attribute : hinted->getAttrs()) {
    const auto* hint = dyn_cast<LoopHintAttr>(attribute);
    if (hint == nullptr) continue;
    if (hint->getOption() == LoopHintAttr::UnrollCount) {
      return hint->getValue()->EvaluateKnownConstInt(ast).getLimitedValue(1U << 16);
    }
    if (hint->getOption() == LoopHintAttr::Unroll && hint->getState() != LoopHintAttr::Disable) {
      return std::nullopt;
    }
  }
  return 1;
}

}  // namespace

void AddMarks(Sema& sema, FunctionDecl& function) {
  const Body body(function);
  Marker marker(sema, function);
  for (ParmVarDecl* parameter : function.parameters()) {
    if (Has(*parameter, Keyword::kSystemWorkspace)) marker.SetSystemWorkspace(*parameter);
  }
  for (const Node& node : body.nodes) {
    auto* loop = dyn_cast<ForStmt>(node.statement);
    if (loop == nullptr || !(IsVectorCode(function) || node.in_vector_scope)) continue;
    if (const std::optional<uint64_t> unroll = UnrollFactor(node, sema.getASTContext())) {
      marker.CloseIterations(*loop, *unroll);
    }
  }
  if (Has(function, Keyword::kVectorFunction)) marker.OpenVectorFunction();
  if (const AnnotateAttr* cores = FindKeyword(function, Keyword::kCores))
    marker.DeclareCores(*cores);
}

}  // namespace ascsim::frontend
