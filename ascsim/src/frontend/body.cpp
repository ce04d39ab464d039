#include "frontend/body.h"

#include <clang/AST/DeclTemplate.h>

namespace ascsim::frontend {
namespace {

using namespace clang;

// True of a condition that only tells apart the values of parameters or members, as for a key.
bool TestsKeys(const Stmt* condition, const ASTContext& ast) {
  const auto* value = dyn_cast_or_null<Expr>(condition);
  if (value == nullptr) return false;
  if (IsConstant(*value, ast)) return true;
  if (const ValueDecl* named = NamedBy(*value)) {
    return isa<ParmVarDecl, FieldDecl>(named) && named->getType()->isIntegralOrEnumerationType();
  }
  const auto* binary = dyn_cast<BinaryOperator>(value);
  const bool is_test = binary != nullptr ? binary->isEqualityOp() || binary->isLogicalOp()
                                         : isa<UnaryOperator, CastExpr, ParenExpr>(value);
  return is_test &&
         llvm::all_of(value->children(), [&](const Stmt* child) { return TestsKeys(child, ast); });
}

class Flattener {
 public:
  explicit Flattener(Body& body) : body_(body), ast_(body.function->getASTContext()) {}

  void AddFunction(FunctionDecl& function, Surroundings around) {
    if (function.isInvalidDecl() || !function.doesThisDeclarationHaveABody()) return;
    around.function = &function;
    around.loop = nullptr;
    for (const ParmVarDecl* parameter : function.parameters()) {
      body_.variables.push_back({around, parameter, nullptr});
    }
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
      for (const CXXCtorInitializer* each : constructor->inits()) {
        Add(each->getInit(), nullptr, around);
      }
    }
    Add(function.getBody(), nullptr, around);
  }

 private:
  void Add(Stmt* statement, const Stmt* parent, Surroundings around) {
    if (statement == nullptr) return;
    // Clang has reported these, and what is inside may be incomplete.
    if (const auto* value = dyn_cast<Expr>(statement)) {
      if (value->containsErrors() || value->isTypeDependent()) return;
    }
    body_.nodes.push_back({around, statement, parent});
    if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement)) return;
    if (auto* lambda = dyn_cast<LambdaExpr>(statement)) return AddLambda(*lambda, around);
    if (auto* branch = dyn_cast<IfStmt>(statement)) return AddBranch(*branch, around);
    if (auto* group = dyn_cast<DeclStmt>(statement)) return AddVariables(*group, parent, around);
    if (auto* member = dyn_cast<CXXDefaultInitExpr>(statement)) {
      return Add(member->getExpr(), statement, around);
    }
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement)) {
      around.loop = statement;
      around.in_switch = false;
    }
    around.in_switch |= isa<SwitchStmt>(statement);
    around.is_constant |= isa<ConstantExpr, SubstNonTypeTemplateParmExpr>(statement);
    // A label can revive what follows a return, so the cases of a switch are left alone.
    const bool is_plain_block =
        isa<CompoundStmt>(statement) && !isa_and_nonnull<SwitchStmt>(parent);
    for (Stmt* child : statement->children()) {
      Add(child, statement, around);
      around.is_dead |= is_plain_block && AlwaysReturns(child);
    }
  }

  std::optional<bool> KnownCondition(const IfStmt& branch) const {
    const Expr* condition = branch.getCond();
    bool value = false;
    const bool is_known = condition != nullptr && IsConstant(*condition, ast_) &&
                          condition->EvaluateAsBooleanCondition(value, ast_);
    return is_known ? std::optional(value) : std::nullopt;
  }

  bool AlwaysReturns(const Stmt* statement) const {
    if (const auto* block = dyn_cast_or_null<CompoundStmt>(statement)) {
      return AlwaysReturns(block->body_back());
    }
    if (const auto* branch = dyn_cast_or_null<IfStmt>(statement)) {
      const std::optional<bool> value = KnownCondition(*branch);
      return value && AlwaysReturns(*value ? branch->getThen() : branch->getElse());
    }
    return isa_and_nonnull<ReturnStmt>(statement);
  }

  void AddLambda(LambdaExpr& lambda, const Surroundings& around) {
    for (Expr* capture : lambda.capture_inits()) Add(capture, &lambda, around);
    if (!lambda.isGenericLambda()) return AddFunction(*lambda.getCallOperator(), around);
    for (FunctionDecl* instance : lambda.getDependentCallOperator()->specializations()) {
      AddFunction(*instance, around);
    }
  }

  void AddBranch(IfStmt& branch, Surroundings around) {
    Add(branch.getInit(), &branch, around);
    Add(branch.getConditionVariableDeclStmt(), &branch, around);
    if (const auto* group = dyn_cast_or_null<DeclStmt>(branch.getInit())) {
      const auto* first = dyn_cast<VarDecl>(*group->decl_begin());
      around.in_vector_scope |= first != nullptr && ClassName(first->getType()) == "FunctionScope";
    }
    Surroundings of_condition = around;
    of_condition.is_constant |= branch.isConstexpr();
    Add(branch.getCond(), &branch, of_condition);
    const std::optional<bool> value = KnownCondition(branch);
    for (const bool side : {true, false}) {
      const bool is_dead = value == !side;
      if (is_dead && branch.isConstexpr()) continue;
      Surroundings of_side = around;
      of_side.is_dead |= is_dead;
      of_side.may_be_folded |= !value && TestsKeys(branch.getCond(), ast_);
      Add(side ? branch.getThen() : branch.getElse(), &branch, of_side);
    }
  }

  void AddVariables(DeclStmt& group, const Stmt* block, const Surroundings& around) {
    for (Decl* each : group.decls()) {
      auto* variable = dyn_cast<VarDecl>(each);
      if (variable == nullptr || variable->isInvalidDecl()) continue;
      Surroundings of_value = around;
      of_value.is_constant |= variable->isConstexpr();
      body_.variables.push_back({of_value, variable, block});
      Add(variable->getInit(), &group, of_value);
    }
  }

  Body& body_;
  const ASTContext& ast_;
};

}  // namespace

Body::Body(FunctionDecl& definition) : function(&definition) {
  Flattener(*this).AddFunction(definition, {});
}

const FunctionDecl* CalleeOf(const Stmt& statement) {
  if (const auto* call = dyn_cast<CallExpr>(&statement)) return call->getDirectCallee();
  const auto* construction = dyn_cast<CXXConstructExpr>(&statement);
  return construction != nullptr ? construction->getConstructor() : nullptr;
}

const ValueDecl* NamedBy(const Stmt& statement) {
  if (const auto* reference = dyn_cast<DeclRefExpr>(&statement)) return reference->getDecl();
  const auto* member = dyn_cast<MemberExpr>(&statement);
  return member != nullptr ? member->getMemberDecl() : nullptr;
}

bool IsConstant(const Expr& expression, const ASTContext& ast) {
  return !expression.isValueDependent() && expression.isEvaluatable(ast);
}

StringRef ClassName(QualType type) {
  const CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record != nullptr ? PlainName(*record) : StringRef();
}

StringRef PlainName(const NamedDecl& declaration) {
  return declaration.getIdentifier() != nullptr ? declaration.getName() : StringRef();
}

bool IsInNamespace(const Decl& declaration, StringRef name) {
  for (const DeclContext* scope = declaration.getDeclContext(); scope != nullptr;
       scope = scope->getParent()) {
    const auto* space = dyn_cast<NamespaceDecl>(scope);
    if (space != nullptr && PlainName(*space) == name) return true;
  }
  return false;
}

}  // namespace ascsim::frontend
