// The arithmetic and conversions that the scalar unit lacks.
#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

constexpr const char* kOnChip = "unsupported-on-chip";

bool IsDouble(QualType type) {
  return type->isRealFloatingType() && !type->isSpecificBuiltinType(BuiltinType::Float) &&
         !type->isFloat16Type() && !type->isHalfType();
}

bool IsSixteenBitFloat(QualType type) { return ClassName(type) == "Float16"; }
bool IsFloating(QualType type) { return type->isRealFloatingType() || IsSixteenBitFloat(type); }
bool IsUnsigned(QualType type) { return type->isBuiltinType() && type->isUnsignedIntegerType(); }

// Without the conversions that the compiler added. half is a class here, so some are calls.
const Expr& AsWritten(const Expr& expression) {
  for (const Expr* value = &expression;;) {
    const Expr* inner = value->IgnoreImplicit()->IgnoreParens();
    const auto* made = dyn_cast<CXXConstructExpr>(inner);
    const auto* call = dyn_cast<CXXMemberCallExpr>(inner);
    if (made != nullptr && made->getNumArgs() == 1 && made->getParenOrBraceRange().isInvalid()) {
      inner = made->getArg(0);
    } else if (call != nullptr && isa_and_nonnull<CXXConversionDecl>(call->getMethodDecl()) &&
               IsSixteenBitFloat(call->getObjectType())) {
      inner = call->getImplicitObjectArgument();
    }
    if (inner == value) return *value;
    value = inner;
  }
}

bool IsLiteral(const Expr& expression) {
  const Expr* value = &AsWritten(expression);
  if (const auto* sign = dyn_cast<UnaryOperator>(value)) return IsLiteral(*sign->getSubExpr());
  return isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr>(value);
}

// C++ does not count `0.0 / 0.0` as a constant, but every compiler folds it.
bool IsFolded(const Expr& expression, const ASTContext& ast) {
  const auto* binary = dyn_cast<BinaryOperator>(expression.IgnoreParenImpCasts());
  return IsConstant(expression, ast) || (binary != nullptr && IsFolded(*binary->getLHS(), ast) &&
                                         IsFolded(*binary->getRHS(), ast));
}

struct Conversion {
  const Expr* operand;
  QualType to;
  bool is_explicit;
};

std::optional<Conversion> ConversionOf(const Node& node) {
  if (const auto* made = dyn_cast<CXXConstructExpr>(node.statement)) {
    if (!IsSixteenBitFloat(made->getType()) || made->getNumArgs() != 1) return std::nullopt;
    return Conversion{&AsWritten(*made->getArg(0)), made->getType(), false};
  }
  const auto* cast = dyn_cast<CastExpr>(node.statement);
  if (cast == nullptr || isa<BuiltinBitCastExpr>(cast)) return std::nullopt;
  const auto* implicit = dyn_cast<ImplicitCastExpr>(cast);
  if (implicit != nullptr && implicit->isPartOfExplicitCast()) return std::nullopt;
  return Conversion{&AsWritten(*cast->getSubExprAsWritten()), cast->getType(), implicit == nullptr};
}

bool IsVariadicArgument(const Node& node) {
  const FunctionDecl* callee = node.parent != nullptr ? CalleeOf(*node.parent) : nullptr;
  return callee != nullptr && callee->isVariadic();
}

void CheckConversion(Context& context, const Body& body, const Node& node, Conversion conversion) {
  const QualType from = conversion.operand->getType();
  const QualType to = conversion.to;
  if (!(IsFloating(from) || from->isIntegerType()) || !(IsFloating(to) || to->isIntegerType()) ||
      context.ast.hasSameUnqualifiedType(from, to) || IsLiteral(*conversion.operand)) {
    return;
  }
  const std::string names[] = {context.reporter.Spelled(from), context.reporter.Spelled(to)};
  const std::string pair = names[0] + " to " + names[1];
  const bool changes_sign_kind =
      (IsUnsigned(from) && IsFloating(to)) || (IsFloating(from) && IsUnsigned(to));
  // Build logs show this implicit one refused too. Within arithmetic the vendor's own code has it.
  const bool initialises_float = IsUnsigned(from) && isa_and_nonnull<DeclStmt>(node.parent) &&
                                 !IsFolded(*conversion.operand, context.ast);
  if (context.is_910b() && (conversion.is_explicit || initialises_float) && changes_sign_kind) {
    return context.Refuse(
        node, {"dav-2201 has no cast between floating and unsigned types, here " + pair,
               "go through a signed type, as in static_cast<float>(static_cast<int32_t>(n)), or "
               "convert on the host",
               CertainIf(!node.is_constant && !to->isBooleanType()), kOnChip});
  }
  if (node.is_constant || IsFolded(*conversion.operand, context.ast)) return;
  // CheckOperation has the operands that an operator widens.
  const bool is_widened = !conversion.is_explicit && isa_and_nonnull<BinaryOperator>(node.parent) &&
                          !cast<BinaryOperator>(node.parent)->isAssignmentOp();
  const bool is_reported = isa<BinaryOperator>(conversion.operand) && IsDouble(from);
  if (IsDouble(from) != IsDouble(to) && !is_widened && !is_reported && !IsVariadicArgument(node)) {
    return context.Refuse(node, {"device code has no conversion of " + pair,
                                 "compute in float, and convert doubles on the host",
                                 CertainIf(conversion.is_explicit), kOnChip});
  }
  // The back end refuses this one, so only where code is generated.
  if (llvm::is_contained(names, "bfloat16_t") && body.is_reached && node.is_executed() &&
      !is_widened) {
    context.Refuse(node, {context.options.target.ChipName() + " has no scalar cast of " + pair,
                          "use AscendC::ToFloat and AscendC::ToBfloat16",
                          CertainIf(context.is_910b() && !MayBeRemoved(body, node)), kOnChip});
  }
}

struct Operation {
  std::vector<const Expr*> operands;
  bool is_comparison;
};

std::optional<Operation> OperationOf(const Stmt& statement) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&statement)) {
    if (binary->isAdditiveOp() || binary->isMultiplicativeOp() ||
        binary->isCompoundAssignmentOp() || binary->isComparisonOp()) {
      return Operation{{binary->getLHS(), binary->getRHS()}, binary->isComparisonOp()};
    }
  }
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&statement);
  if (call == nullptr || call->getNumArgs() != 2 || call->getOperator() == OO_Equal ||
      !IsSixteenBitFloat(call->getType()) || !IsSixteenBitFloat(call->getArg(0)->getType())) {
    return std::nullopt;
  }
  return Operation{{call->getArg(0), call->getArg(1)}, false};
}

void CheckOperation(Context& context, const Body& body, const Node& node,
                    const Operation& operation) {
  if (node.is_constant || IsFolded(*cast<Expr>(node.statement), context.ast)) return;
  const std::string what = operation.is_comparison ? "comparison" : "arithmetic";
  const std::string lacks = context.options.target.ChipName() + " has no scalar " + what + " on ";
  for (const Expr* operand : operation.operands) {
    const Expr& written = AsWritten(*operand);
    const std::string type = context.reporter.Spelled(written.getType());
    if (IsDouble(written.getType())) {
      const bool is_literal = IsLiteral(written);
      return context.Refuse(
          node, {"device code has no " + what + " in double" +
                     (is_literal ? ", which a literal without `f` asks for" : ""),
                 is_literal ? "write the literal as a float, as in 0.5f" : "compute in float",
                 CertainIf(!(operation.is_comparison && is_literal)), kOnChip});
    }
    if (type == "half" || (type == "bfloat16_t" && body.is_reached && node.is_executed())) {
      return context.Refuse(
          node, {lacks + type,
                 type == "half" ? "cast to float, compute, and cast back"
                                : "compute in float, by AscendC::ToFloat and AscendC::ToBfloat16",
                 CertainIf(context.is_910b() &&
                           (type == "half" ? !operation.is_comparison : !MayBeRemoved(body, node))),
                 kOnChip});
    }
  }
}

}  // namespace

void CheckScalars(Context& context, const Body& body) {
  for (const Node& node : body.nodes) {
    if (const std::optional<Conversion> conversion = ConversionOf(node)) {
      CheckConversion(context, body, node, *conversion);
    } else if (const std::optional<Operation> operation = OperationOf(*node.statement)) {
      CheckOperation(context, body, node, *operation);
    }
  }
}

}  // namespace ascsim::frontend
