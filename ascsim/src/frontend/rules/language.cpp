// The parts of C++ that need a run-time, which an AI Core lacks.
#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

std::optional<Refusal> RefusalOf(const Stmt& statement) {
  const auto* allocation = dyn_cast<CXXNewExpr>(&statement);
  if ((allocation != nullptr && allocation->getNumPlacementArgs() == 0) ||
      isa<CXXDeleteExpr>(statement)) {
    return Refusal{"device code has no heap for new and delete",
                   "use a local array, or a buffer from TPipe"};
  }
  if (isa<CXXThrowExpr, CXXTryStmt>(statement)) {
    return Refusal{"device code has no exceptions", "return a status, or use ascendc_assert"};
  }
  if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(statement)) {
    return Refusal{"device code has no typeid or dynamic_cast",
                   "choose by type with a template and `if constexpr`"};
  }
  if (isa<CXXStdInitializerListExpr>(statement)) {
    return Refusal{"device code has no std::initializer_list", "use a plain array"};
  }
  return std::nullopt;
}

const CXXRecordDecl* ClassOf(QualType type) {
  const CXXRecordDecl* record =
      type.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record != nullptr ? record->getDefinition() : nullptr;
}

// The type itself or one of its members. Traits such as std::true_type are empty, and allowed.
const CXXRecordDecl* StandardClassIn(const Context& context, QualType type) {
  const CXXRecordDecl* record = ClassOf(type);
  if (record == nullptr || context.IsDeviceApi(*record) || record->isLambda()) return nullptr;
  if (IsInNamespace(*record, "std")) return record->isEmpty() ? nullptr : record;
  for (const FieldDecl* field : record->fields()) {
    if (field->getType()->isReferenceType()) continue;
    if (const CXXRecordDecl* found = StandardClassIn(context, field->getType())) return found;
  }
  return nullptr;
}

constexpr const char* kInsteadOfVirtual =
    "use a template, or a switch, in place of virtual dispatch";

}  // namespace

void CheckLanguage(Context& context, const Body& body) {
  if (const auto* method = dyn_cast<CXXMethodDecl>(body.function); method && method->isVirtual()) {
    context.reporter.Report(method->getLocation(), method,
                            {"device code has no virtual functions", kInsteadOfVirtual});
  }
  for (const Node& node : body.nodes) {
    if (const std::optional<Refusal> refusal = RefusalOf(*node.statement)) {
      context.Refuse(node, *refusal);
    }
  }
  for (const Variable& variable : body.variables) {
    const QualType type = variable.declaration->getType();
    if (variable.declaration->isImplicit()) continue;
    if (const CXXRecordDecl* standard = StandardClassIn(context, type)) {
      context.Refuse(variable, {"device code has no std::" + PlainName(*standard).str(),
                                "use a plain array or struct, or AscendC::Std::tuple",
                                CertainIf(!variable.is_constant)});
    } else if (const CXXRecordDecl* record = ClassOf(type);
               record != nullptr && record->isDynamicClass()) {
      context.Refuse(variable, {context.reporter.Quoted(*record) +
                                    " has a virtual function or base, which device code lacks",
                                kInsteadOfVirtual});
    }
  }
}

}  // namespace ascsim::frontend
