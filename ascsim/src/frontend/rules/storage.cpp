// Where device code may keep its variables.
#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

constexpr int64_t kStackFrameBytes = 32768;

// The model's own classes are larger than the vendor's, so they count for nothing.
int64_t BytesOnCard(const Context& context, QualType type) {
  if (const ConstantArrayType* array = context.ast.getAsConstantArrayType(type)) {
    return array->getSize().getSExtValue() * BytesOnCard(context, array->getElementType());
  }
  if (type->isIncompleteType() || type->isReferenceType() || type->isVariableArrayType()) return 0;
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || ClassName(type) == "Float16") {
    return context.ast.getTypeSizeInChars(type).getQuantity();
  }
  if (context.IsDeviceApi(*record)) return 0;
  int64_t bytes = 0;
  for (const FieldDecl* field : record->fields()) {
    const int64_t more = BytesOnCard(context, field->getType());
    bytes = record->isUnion() ? std::max(bytes, more) : bytes + more;
  }
  return bytes;
}

// Blocks that do not nest may share their space, so each is added up alone.
void CheckStackFrame(Context& context, const Body& body) {
  std::map<const Stmt*, int64_t> bytes_by_block;
  for (const Variable& variable : body.variables) {
    const VarDecl& declaration = *variable.declaration;
    if (!variable.is_executed() || !declaration.hasLocalStorage() || !declaration.isUsed() ||
        context.spaces.WrittenOn(declaration)) {
      continue;
    }
    int64_t& bytes = bytes_by_block[variable.block];
    bytes += BytesOnCard(context, declaration.getType());
    if (bytes <= kStackFrameBytes) continue;
    return context.Refuse(variable,
                          {"local variables take " + std::to_string(bytes) +
                               " bytes, and a stack frame has " + std::to_string(kStackFrameBytes),
                           "put large arrays in the Unified Buffer"});
  }
}

bool StartsConstant(const Context& context, const VarDecl& variable) {
  const Expr* value = variable.getAnyInitializer();
  return value == nullptr || value->isValueDependent() ||
         value->isConstantInitializer(context.ast, variable.getType()->isReferenceType());
}

bool IsThreadLocal(const VarDecl& variable) {
  return variable.getTLSKind() != VarDecl::TLS_None && !Has(variable, Keyword::kBlockLocal);
}

std::optional<Refusal> RefusalOfGlobal(const Context& context, const VarDecl& variable) {
  if (context.IsDeviceApi(variable) || variable.isConstexpr() ||
      Has(variable, Keyword::kBlockLocal) || context.spaces.WrittenOn(variable)) {
    return std::nullopt;
  }
  const char* kind = nullptr;
  if (IsThreadLocal(variable)) {
    kind = "thread_local";
  } else if (!variable.getType().getNonReferenceType().isConstant(context.ast)) {
    kind = "a writable variable of the host";
  } else if (variable.getAnyInitializer() == nullptr) {
    kind = "an extern constant, whose value the device cannot see";
  } else if (!StartsConstant(context, variable)) {
    kind = "set by the host at run time";
  } else {
    return std::nullopt;
  }
  return Refusal{"device code uses " + context.reporter.Quoted(variable) + ", which is " + kind,
                 "make it constexpr, pass it as an argument, or declare it __gm__"};
}

void CheckLocal(Context& context, const Variable& variable) {
  const VarDecl& declaration = *variable.declaration;
  if (IsThreadLocal(declaration)) {
    context.Refuse(variable, {"device code has no thread_local", "use a local variable"});
  } else if (declaration.isStaticLocal() && !StartsConstant(context, declaration)) {
    context.Refuse(variable, {"a static local variable is set at run time",
                              "remove `static`, or start it with a constant"});
  }
  // The vendor's own code for the 950 has a variable named block_idx.
  const StringRef name = PlainName(declaration);
  if (context.is_910b() && (name == "block_idx" || name == "block_num")) {
    context.Refuse(variable, {name.str() + " is a built-in variable of the vendor's compiler",
                              "choose another name", CertainIf(name == "block_idx")});
  }
}

}  // namespace

void CheckStorage(Context& context, const Body& body) {
  for (const Variable& variable : body.variables) CheckLocal(context, variable);
  for (const Node& node : body.nodes) {
    const auto* variable = dyn_cast_or_null<VarDecl>(NamedBy(*node.statement));
    if (variable == nullptr || !variable->hasGlobalStorage() || variable->isStaticLocal()) continue;
    if (const std::optional<Refusal> refusal = RefusalOfGlobal(context, *variable)) {
      context.Refuse(node, *refusal);
    }
  }
  if (body.is_reached) CheckStackFrame(context, body);
}

void CheckGlobalVariable(Context& context, const VarDecl& variable) {
  const Expr* value = variable.getInit();
  if (value != nullptr && isa<StringLiteral>(value->IgnoreParenImpCasts()) &&
      context.spaces.PointeeOf(variable) == Space(kGlobalMemory)) {
    context.reporter.Report(variable.getLocation(), nullptr,
                            {"a device string stands outside any function",
                             "declare it inside the function that uses it"});
  }
}

}  // namespace ascsim::frontend
