// A pointer keeps its address space, and only what a pointer points to has one.
#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

std::string PointerName(StringRef space) {
  return space.empty() ? "a plain pointer" : "a " + space.str() + " pointer";
}

class PointerChecker {
 public:
  explicit PointerChecker(Context& context) : context_(context), spaces_(context.spaces) {}

  void Check(const Node& node) {
    const FunctionDecl& user = *node.function;
    if (const auto* cast = dyn_cast<ExplicitCastExpr>(node.statement)) {
      RequireSpace(*cast->getSubExpr(), spaces_.PointeeOf(*cast, user), "cast to", user);
    } else if (const auto* binary = dyn_cast<BinaryOperator>(node.statement)) {
      if (binary->isCommaOp() || binary->isLogicalOp()) return;
      RequireSpace(*binary->getRHS(), spaces_.PointeeOf(*binary->getLHS(), user),
                   binary->isAssignmentOp() ? "assigned to" : "compared with", user);
    } else if (const auto* exit = dyn_cast<ReturnStmt>(node.statement)) {
      if (exit->getRetValue() != nullptr)
        RequireFor(user, *exit->getRetValue(), "returned as", user);
    } else if (const auto* made = dyn_cast<CXXConstructExpr>(node.statement)) {
      CheckArguments(*made->getConstructor(), {made->getArgs(), made->getNumArgs()}, user);
    } else if (const auto* call = dyn_cast<CallExpr>(node.statement)) {
      const FunctionDecl* callee = call->getDirectCallee();
      if (callee == nullptr) return;
      // An operator's first argument is its object.
      const bool has_object = isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee);
      const ArrayRef<const Expr*> arguments(call->getArgs(), call->getNumArgs());
      CheckArguments(*callee, arguments.drop_front(has_object ? 1 : 0), user);
    }
  }

  void RequireFor(const DeclaratorDecl& target, const Expr& value, const char* verb,
                  const FunctionDecl& user) {
    const auto* function = dyn_cast<FunctionDecl>(&target);
    if (!(function != nullptr ? function->getReturnType() : target.getType())->isPointerType())
      return;
    RequireSpace(value, spaces_.PointeeOf(target), verb, user);
  }

  void RefuseQualifiedValue(const DeclaratorDecl& declaration, QualType type,
                            const FunctionDecl& user) {
    const Space space = spaces_.WrittenOn(declaration);
    if (!space || type->isPointerType() || type->isReferenceType()) return;
    context_.reporter.Report(
        declaration.getLocation(), &user,
        {space->str() + " stands on a parameter or result that is passed by value",
         "remove it, or pass a pointer"});
  }

 private:
  void CheckArguments(const FunctionDecl& callee, ArrayRef<const Expr*> arguments,
                      const FunctionDecl& user) {
    for (const auto& [parameter, argument] : llvm::zip(callee.parameters(), arguments)) {
      RequireFor(*parameter, *argument, "passed as", user);
    }
  }

  void RequireSpace(const Expr& value, Space wanted, const char* verb, const FunctionDecl& user) {
    const Space given = spaces_.PointeeOf(value, user);
    if (!given || !wanted || *given == *wanted) return;
    context_.reporter.Report(
        value.getExprLoc(), &user,
        {PointerName(*given) + " is " + verb + " " + PointerName(*wanted),
         given->empty()
             ? "qualify the pointer with " + wanted->str() +
                   " from where it is made; a local variable's address cannot be"
             : "keep " + given->str() + " in the type, as in (" + given->str() + " float*)p"});
  }

  Context& context_;
  const AddressSpaces& spaces_;
};

}  // namespace

void CheckPointers(Context& context, const Body& body) {
  PointerChecker checker(context);
  const FunctionDecl& function = *body.function;
  checker.RefuseQualifiedValue(function, function.getReturnType(), function);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer* each : constructor->inits()) {
      if (each->getMember() == nullptr) continue;
      checker.RequireFor(*each->getMember(), *each->getInit(), "assigned to", function);
    }
  }
  for (const Variable& variable : body.variables) {
    const VarDecl& declaration = *variable.declaration;
    if (isa<ParmVarDecl>(declaration)) {
      checker.RefuseQualifiedValue(declaration, declaration.getType(), *variable.function);
    } else if (declaration.getInit() != nullptr) {
      checker.RequireFor(declaration, *declaration.getInit(), "assigned to", *variable.function);
    }
  }
  for (const Node& node : body.nodes) checker.Check(node);
}

}  // namespace ascsim::frontend
