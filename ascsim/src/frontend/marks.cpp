#include "frontend/marks.h"

#include "frontend/body.h"
#include "frontend/inserter.h"
#include "frontend/keywords.h"
#include "frontend/narrow_values.h"
#include "frontend/waiting_loops.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

class Marker {
 public:
  Marker(Sema& sema, FunctionDecl& function)
      : sema_(sema), ast_(sema.getASTContext()), function_(function), inserter_(sema, function) {}

  void DeclareCores(const AnnotateAttr& cores) {
    std::vector<Expr*> counts;
    for (const Expr* count : cores.args()) {
      counts.push_back(Number(count->EvaluateKnownConstInt(ast_).getZExtValue()));
    }
    // __vector__ is what a kernel gets anyway.
    if (llvm::all_of(cores.args(), [&](Expr* n) { return n->EvaluateKnownConstInt(ast_) == 0; })) {
      return;
    }
    Prepend(inserter_.Call({"ascsim", "DeclareCores"}, counts, Start()));
  }

  void SetSystemWorkspace(ParmVarDecl& parameter) {
    Expr* address = sema_.BuildDeclRefExpr(&parameter, parameter.getType(), VK_LValue, Start());
    Prepend(inserter_.Call({"AscendC", "SetSysWorkspace"}, {address}, Start()));
  }

  void OpenVectorFunction() {
    Expr* opened = inserter_.Call({"ascsim", "reg", "OpenFunction"},
                                  {inserter_.Text(function_.getNameAsString(), Start())}, Start());
    function_.setBody(inserter_.Scoped(opened, function_.getBody(), function_));
  }

  void CloseIterations(ForStmt& loop, uint64_t unroll) {
    Expr* close =
        inserter_.Call({"ascsim", "reg", "CloseTrip"}, {Number(unroll)}, loop.getRParenLoc());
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
    return inserter_.Number(static_cast<int64_t>(value), Start());
  }

  void Prepend(Stmt* first) { function_.setBody(inserter_.Sequence(first, function_.getBody())); }

  Sema& sema_;
  ASTContext& ast_;
  FunctionDecl& function_;
  Inserter inserter_;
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
  if (!IsVectorCode(function) && !function.isConstexpr()) {
    MarkWaitingLoops(sema, function);
    WatchNarrowValues(sema, function);
  }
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
