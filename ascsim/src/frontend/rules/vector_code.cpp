// The limits of the 950's vector functions, which run on the vector unit with no stack.
#include <map>

#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

constexpr int kUnalignedRegisters = 4;  // Of each kind.

void CheckEntry(Context& context, const FunctionDecl& entry) {
  const auto refuse = [&](const NamedDecl& where, const std::string& what,
                          Evidence evidence = Evidence::kCertain) {
    context.reporter.Report(
        where.getLocation(), &entry,
        {"a __simd_vf__ function " + what,
         "make it a free or static void function of scalars and __ubuf__ pointers", evidence});
  };
  if (const auto* method = dyn_cast<CXXMethodDecl>(&entry); method && !method->isStatic()) {
    refuse(entry, "is a non-static member");
  }
  if (!entry.getReturnType()->isVoidType()) refuse(entry, "returns a value");
  for (const ParmVarDecl* parameter : entry.parameters()) {
    const QualType type = parameter->getType();
    const Space space = context.spaces.PointeeOf(*parameter);
    if (type->isReferenceType()) {
      refuse(*parameter, "takes a reference");
    } else if (parameter->getOriginalType()->isArrayType()) {
      refuse(*parameter, "takes an array");
    } else if (type->isFunctionPointerType()) {
      refuse(*parameter, "takes a function");
    } else if (type->isRecordType() && ClassName(type) != "Float16") {
      // The vendor's guide forbids it, but its library passes its own parameter structs.
      refuse(*parameter, "takes a struct", CertainIf(!context.IsDeviceApi(*type->getAsTagDecl())));
    } else if (space && *space != kUnifiedBuffer) {
      refuse(*parameter, "takes a pointer that is not __ubuf__");
    }
  }
}

void CheckCallee(Context& context, const Node& node, const FunctionDecl& callee) {
  const bool is_inside = IsVectorCode(*node.function);
  if (is_inside && RunsOnDevice(callee) && !Has(callee, Keyword::kVectorCallee) &&
      !callee.isConstexpr() && !callee.isDefaulted()) {
    context.Refuse(node, {"a vector function calls " + context.reporter.Quoted(callee) +
                              ", which is not __simd_callee__",
                          "mark it __simd_callee__, or call it outside and pass the result"});
  }
  const TemplateArgumentList* arguments = callee.getTemplateSpecializationArgs();
  if (PlainName(callee) != "asc_vf_call" || arguments == nullptr ||
      arguments->get(0).getKind() != TemplateArgument::Declaration) {
    return;
  }
  const ValueDecl& entry = *arguments->get(0).getAsDecl();
  if (!Has(entry, Keyword::kVectorFunction)) {
    context.Refuse(node, {"asc_vf_call starts " + context.reporter.Quoted(entry) +
                              ", which is not __simd_vf__",
                          "mark it __simd_vf__"});
  }
}

bool ReachesGlobalMemory(const Context& context, const Node& node) {
  if (const auto* call = dyn_cast<CXXMemberCallExpr>(node.statement)) {
    return ClassName(call->getObjectType()) == "GlobalTensor";
  }
  const auto* value = dyn_cast<Expr>(node.statement);
  if (value == nullptr) return false;
  const Space global(kGlobalMemory);
  if (isa<ArraySubscriptExpr, UnaryOperator>(value)) {
    return context.spaces.ObjectOf(*value, *node.function) == global;
  }
  return isa_and_nonnull<CallExpr>(node.parent) &&
         context.spaces.PointeeOf(*value, *node.function) == global;
}

// Values that the compiler cannot compute before the function starts: what a loop changes, what is
// loaded from the Unified Buffer, and what is made from those.
class VaryingValues {
 public:
  VaryingValues(const Context& context, const Body& body) : context_(context), body_(body) {
    for (const Node& node : body.nodes) {
      const auto* unary = dyn_cast<UnaryOperator>(node.statement);
      const auto* binary = dyn_cast<BinaryOperator>(node.statement);
      const Expr* target = nullptr;
      if (unary != nullptr && unary->isIncrementDecrementOp()) target = unary->getSubExpr();
      if (binary != nullptr && binary->isCompoundAssignmentOp()) target = binary->getLHS();
      if (target != nullptr && node.loop != nullptr) variables_.insert(NamedBy(*target));
    }
    variables_.erase(nullptr);
    for (const Variable& variable : body.variables) {
      if (Varies(variable.declaration->getInit())) variables_.insert(variable.declaration);
    }
  }

  bool Varies(const Stmt* statement) const {
    if (statement == nullptr) return false;
    if (variables_.contains(NamedBy(*statement))) return true;
    if (isa<ArraySubscriptExpr, UnaryOperator>(statement) &&
        context_.spaces.ObjectOf(*cast<Expr>(statement), *body_.function) ==
            Space(kUnifiedBuffer)) {
      return true;
    }
    return llvm::any_of(statement->children(), [&](const Stmt* child) { return Varies(child); });
  }

 private:
  const Context& context_;
  const Body& body_;
  std::set<const ValueDecl*> variables_;
};

bool IsFloatArithmetic(const Stmt& statement) {
  const auto* binary = dyn_cast<BinaryOperator>(&statement);
  return binary != nullptr && binary->getType()->isRealFloatingType() &&
         (binary->isAdditiveOp() || binary->isMultiplicativeOp() ||
          binary->isCompoundAssignmentOp());
}

void CountUnalignedRegisters(Context& context, const Body& body) {
  std::map<std::pair<const Stmt*, std::string>, int> counts;
  for (const Variable& variable : body.variables) {
    // The two kinds are one class in the model, and differ by the name that the author wrote.
    const auto* alias = variable.declaration->getType()->getAs<TypedefType>();
    if (alias == nullptr || ClassName(alias->desugar()) != "UnalignReg" ||
        !variable.declaration->isUsed()) {
      continue;
    }
    const std::string kind = alias->getDecl()->getNameAsString();
    if (++counts[{variable.block, kind}] != kUnalignedRegisters + 1) continue;
    context.Refuse(variable, {"a vector function has more than four of " + kind,
                              "reuse one, or split the function"});
  }
}

}  // namespace

void CheckVectorCode(Context& context, const Body& body) {
  if (Has(*body.function, Keyword::kVectorFunction)) CheckEntry(context, *body.function);
  for (const Node& node : body.nodes) {
    if (const FunctionDecl* callee = CalleeOf(*node.statement)) CheckCallee(context, node, *callee);
  }
  if (!IsVectorCode(*body.function)) return;
  CountUnalignedRegisters(context, body);
  const VaryingValues varying(context, body);
  for (const Node& node : body.nodes) {
    if (!node.is_executed()) continue;
    if (isa<BreakStmt>(node.statement) && !node.in_switch) {
      context.Refuse(node, {"a vector function breaks out of a loop",
                            "compute the loop's count outside, or mask the lanes"});
    } else if (ReachesGlobalMemory(context, node)) {
      context.Refuse(node, {"a vector function reaches global memory",
                            "copy the data into the Unified Buffer first"});
    } else if (IsFloatArithmetic(*node.statement) && varying.Varies(node.statement)) {
      context.Refuse(node, {"a vector function has scalar float arithmetic that cannot be hoisted",
                            "compute it outside the function, or on a register"});
    }
  }
}

}  // namespace ascsim::frontend
