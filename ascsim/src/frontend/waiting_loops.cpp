#include "frontend/waiting_loops.h"

#include <map>
#include <set>

#include "frontend/body.h"
#include "frontend/inserter.h"
#include "frontend/keywords.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

bool HasPart(const Stmt* statement, llvm::function_ref<bool(const Stmt&)> is_wanted) {
  if (statement == nullptr || isa<UnaryExprOrTypeTraitExpr>(statement)) return false;
  return is_wanted(*statement) || llvm::any_of(statement->children(), [&](const Stmt* child) {
           return HasPart(child, is_wanted);
         });
}

bool IsLoop(const Stmt& statement) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement);
}

const Expr* ConditionOfLoop(const Stmt& loop) {
  if (const auto* counted = dyn_cast<ForStmt>(&loop)) return counted->getCond();
  if (const auto* ranged = dyn_cast<CXXForRangeStmt>(&loop)) return ranged->getCond();
  const auto* tested_first = dyn_cast<WhileStmt>(&loop);
  return tested_first != nullptr ? tested_first->getCond() : cast<DoStmt>(loop).getCond();
}

// Its body may not have been instantiated yet, so it is taken to do anything.
bool CallsOwnFunction(const Stmt& statement) {
  if (!isa<CallExpr>(statement)) return false;
  const FunctionDecl* callee = CalleeOf(statement);
  return callee == nullptr ||
         (callee->getBuiltinID() == 0 && !callee->isConstexpr() &&
          !callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation()));
}

bool ReadsMemory(const Stmt& statement) {
  const Expr* pointer = nullptr;
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(&statement)) pointer = element->getBase();
  if (const auto* member = dyn_cast<MemberExpr>(&statement)) pointer = member->getBase();
  if (const auto* unary = dyn_cast<UnaryOperator>(&statement)) {
    if (unary->getOpcode() == UO_Deref) pointer = unary->getSubExpr();
  }
  if (pointer != nullptr) {
    pointer = pointer->IgnoreParenImpCasts();
    return pointer->getType()->isPointerType() && !isa<CXXThisExpr>(pointer);
  }
  if (CallsOwnFunction(statement)) return true;
  const FunctionDecl* callee = CalleeOf(statement);
  if (callee == nullptr) return false;
  const std::string_view name = PlainName(*callee);
  return callee->getOverloadedOperator() == OO_Call || name == "GetValue" ||
         name.starts_with("ReadGm") || name.starts_with("Atomic");
}

bool MayClean(const Stmt& statement) {
  const FunctionDecl* callee = CalleeOf(statement);
  return CallsOwnFunction(statement) ||
         (callee != nullptr &&
          (PlainName(*callee) == "DataCacheCleanAndInvalid" || PlainName(*callee) == "dcci"));
}

// A loop waits if it can be left by a test of what it reads, with no counter in that test.
class LoopAnalysis {
 public:
  explicit LoopAnalysis(Stmt& loop) {
    const auto* counted = dyn_cast<ForStmt>(&loop);
    const auto each_part = [&](auto visit) {
      for (Stmt* part : loop.children()) {
        if (counted == nullptr || part != counted->getInit()) visit(part);
      }
    };
    for (size_t known = ~size_t{0}; known != read_.size();) {
      known = read_.size();
      each_part([&](const Stmt* part) { Follow(part, /*depends_on_read=*/false); });
    }
    AddTest(ConditionOfLoop(loop));
    each_part([&](Stmt* part) { FindExits(part, /*in_inner=*/false); });
    waits_ = tests_read_ || (tests_unseen_ && !tests_counter_ && HasPart(&loop, ReadsMemory));
  }

  bool waits() const { return waits_; }
  bool is_bounded() const { return tests_counter_; }
  // The places of the branches that leave it.
  const std::vector<Stmt**>& exits() const { return exits_; }

 private:
  struct Changes {
    bool is_set = false;      // Declared or assigned, and not from its own value.
    bool is_stepped = false;  // As by ++ or +=, whatever was read.
  };

  static const ValueDecl* VariableOf(const Expr& lvalue) {
    const Expr* whole = lvalue.IgnoreParenImpCasts();
    while (const auto* element = dyn_cast<ArraySubscriptExpr>(whole)) {
      whole = element->getBase()->IgnoreParenImpCasts();
    }
    return NamedBy(*whole);
  }

  bool DependsOnRead(const Stmt* value) const {
    return HasPart(value, [&](const Stmt& part) {
      return ReadsMemory(part) || read_.contains(NamedBy(part));
    });
  }

  bool IsCounter(const ValueDecl* variable) const {
    const auto found = changes_.find(variable);
    return found != changes_.end() && found->second.is_stepped && !found->second.is_set;
  }

  void Change(const ValueDecl* variable, const Expr* value, bool steps, bool depends_on_read) {
    if (variable == nullptr) return;
    steps |= HasPart(value, [&](const Stmt& part) { return NamedBy(part) == variable; });
    Changes& changes = changes_[variable];
    changes.is_set |= !steps;
    changes.is_stepped |= steps && !depends_on_read;
    if (depends_on_read || DependsOnRead(value)) read_.insert(variable);
  }

  void Follow(const Stmt* statement, bool depends_on_read) {
    if (statement == nullptr) return;
    if (const auto* branch = dyn_cast<IfStmt>(statement)) {
      depends_on_read |= DependsOnRead(branch->getCond());
    } else if (IsLoop(*statement)) {  // How far an inner loop gets may tell what it has read.
      depends_on_read |= HasPart(statement, [&](const Stmt& part) {
        return isa<IfStmt>(part) && DependsOnRead(cast<IfStmt>(part).getCond());
      });
      const auto* both = dyn_cast_or_null<BinaryOperator>(ConditionOfLoop(*statement));
      depends_on_read |= both != nullptr && both->isLogicalOp() && DependsOnRead(both);
    } else if (const auto* group = dyn_cast<DeclStmt>(statement)) {
      for (const Decl* each : group->decls()) {
        const auto* variable = dyn_cast<VarDecl>(each);
        if (variable != nullptr) Change(variable, variable->getInit(), false, false);
      }
    } else if (const auto* binary = dyn_cast<BinaryOperator>(statement)) {
      if (binary->isAssignmentOp()) {
        Change(VariableOf(*binary->getLHS()), binary->getRHS(), binary->isCompoundAssignmentOp(),
               depends_on_read);
      }
    } else if (const auto* unary = dyn_cast<UnaryOperator>(statement)) {
      if (unary->isIncrementDecrementOp()) {
        Change(VariableOf(*unary->getSubExpr()), nullptr, true, depends_on_read);
      }
    } else if (CallsOwnFunction(*statement)) {
      for (const Expr* argument : cast<CallExpr>(statement)->arguments()) {
        const QualType type = argument->getType();
        if (argument->isLValue() && type->isArithmeticType() && !type.isConstQualified()) {
          Change(VariableOf(*argument), nullptr, false, true);
        }
      }
    }
    for (const Stmt* child : statement->children()) Follow(child, depends_on_read);
  }

  void AddTest(const Expr* test) {
    if (test == nullptr) return;
    test = test->IgnoreParenImpCasts();
    if (const auto* binary = dyn_cast<BinaryOperator>(test); binary && binary->isLogicalOp()) {
      AddTest(binary->getLHS());
      AddTest(binary->getRHS());
    } else if (HasPart(test, [&](const Stmt& part) { return IsCounter(NamedBy(part)); })) {
      tests_counter_ = true;
    } else if (DependsOnRead(test) && !IsSteady(*test)) {
      tests_read_ = true;
    } else {
      tests_unseen_ |= HasPart(test, [&](const Stmt& part) {
        return isa<MemberExpr>(part) && !changes_.contains(NamedBy(part));
      });
    }
  }

  // A field that is reached through a pointer, and is not volatile, is taken for tiling data.
  bool IsSteady(const Expr& test) const {
    return !HasPart(&test, [&](const Stmt& part) {
      if (read_.contains(NamedBy(part))) return true;
      const auto* member = dyn_cast<MemberExpr>(&part);
      return ReadsMemory(part) && (member == nullptr || member->getType().isVolatileQualified());
    });
  }

  // True if the statement may leave the loop.
  bool FindExits(Stmt* statement, bool in_inner) {
    if (statement == nullptr || isa<Expr>(statement)) return false;
    if (isa<ReturnStmt, GotoStmt>(statement)) return true;
    if (isa<BreakStmt>(statement)) return !in_inner;
    in_inner |= IsLoop(*statement) || isa<SwitchStmt>(statement);
    auto* branch = dyn_cast<IfStmt>(statement);
    bool leaves = false;
    for (Stmt*& child : statement->children()) {
      if (!FindExits(child, in_inner)) continue;
      leaves = true;
      const auto* block = dyn_cast<CompoundStmt>(child);
      if (branch != nullptr && block != nullptr && block->size() > 1 &&
          isa<BreakStmt, ReturnStmt>(block->body_back())) {
        exits_.push_back(&child);
      }
    }
    if (branch != nullptr) {
      const auto* block = dyn_cast<CompoundStmt>(branch->getThen());
      const bool tries_again =
          !in_inner &&
          isa_and_nonnull<ContinueStmt>(block != nullptr ? block->body_back() : branch->getThen());
      if (leaves) AddTest(branch->getCond());
      if (tries_again) retries_.push_back(branch->getCond());
    } else if (const auto* block = dyn_cast<CompoundStmt>(statement);
               block != nullptr && leaves && isa<BreakStmt, ReturnStmt>(block->body_back())) {
      for (const Expr* test : std::exchange(retries_, {})) AddTest(test);
    }
    return leaves;
  }

  std::set<const ValueDecl*> read_;  // Variables whose values depend on what the loop reads.
  std::map<const ValueDecl*, Changes> changes_;
  std::vector<const Expr*> retries_;  // The tests of `continue`, which count before a plain exit.
  std::vector<Stmt**> exits_;
  bool tests_read_ = false;
  bool tests_counter_ = false;
  bool tests_unseen_ = false;  // Of a member that only a called function can change.
  bool waits_ = false;
};

}  // namespace

void MarkWaitingLoops(Sema& sema, FunctionDecl& function) {
  const Body body(function);
  Inserter inserter(sema, function);
  // Inner loops first: they are replaced within the outer ones.
  std::vector<std::pair<const Node*, LoopAnalysis>> waiting;
  for (const Node& node : llvm::reverse(body.nodes)) {
    if (!isa<ForStmt, WhileStmt, DoStmt>(node.statement) || node.in_vector_scope ||
        !node.is_executed()) {
      continue;
    }
    if (LoopAnalysis analysis(*node.statement); analysis.waits()) {
      waiting.emplace_back(&node, std::move(analysis));
    }
  }
  for (const auto& [node, analysis] : waiting) {
    const SourceLocation place = node->statement->getBeginLoc();
    const bool cleans = HasPart(node->statement, MayClean);
    const auto wrap = [&, &owner = *node->function, is_bounded = analysis.is_bounded()](
                          Stmt*& statement, bool waits) {
      Expr* scope = inserter.Call({"ascsim", "hooks", "OpenLoop"},
                                  {inserter.Number(waits, place), inserter.Number(cleans, place),
                                   inserter.Number(is_bounded, place)},
                                  place);
      statement = inserter.Scoped(scope, statement, owner);
    };
    for (Stmt** exit : analysis.exits()) wrap(*exit, false);
    for (Stmt*& child : const_cast<Stmt*>(node->parent)->children()) {
      if (child == node->statement) wrap(child, true);
    }
  }
}

}  // namespace ascsim::frontend
