#include "frontend/narrow_values.h"

#include <clang/AST/RecordLayout.h>

#include <set>

#include "frontend/body.h"
#include "frontend/inserter.h"
#include "frontend/keywords.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

// As it is written: an element or a scalar of a template's type is data, and may wrap.
bool IsNarrow(QualType type) {
  const auto* alias = type->getAs<TypedefType>();
  if (alias == nullptr) return false;
  const StringRef name = alias->getDecl()->getName();
  return name == "uint8_t" || name == "uint16_t" || name == "int8_t" || name == "int16_t";
}

bool IsTensorApi(const NamedDecl& declaration) {
  return IsInNamespace(declaration, "AscendC") && !IsInNamespace(declaration, "Std") &&
         !IsInNamespace(declaration, "Reg") &&
         declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

// A narrow variable, parameter or member of the kernel's own.
bool IsOwnPlace(const ValueDecl* place) {
  const auto* variable = dyn_cast_or_null<VarDecl>(place);
  return (variable != nullptr ? variable->hasLocalStorage() : isa_and_nonnull<FieldDecl>(place)) &&
         IsNarrow(place->getType()) &&
         !place->getASTContext().getSourceManager().isInSystemHeader(place->getLocation());
}

const FieldDecl* FieldSetFrom(const CXXConstructorDecl& constructor, const ParmVarDecl& parameter) {
  const FunctionDecl* definition = constructor.getDefinition();
  if (definition == nullptr) return nullptr;
  for (const CXXCtorInitializer* each : cast<CXXConstructorDecl>(definition)->inits()) {
    const auto* source =
        dyn_cast_or_null<ParmVarDecl>(NamedBy(*each->getInit()->IgnoreParenImpCasts()));
    if (source != nullptr && source->getFunctionScopeIndex() == parameter.getFunctionScopeIndex()) {
      return each->getAnyMember();
    }
  }
  return nullptr;
}

class NarrowWatcher {
 public:
  NarrowWatcher(Sema& sema, FunctionDecl& function)
      : ast_(sema.getASTContext()), inserter_(sema, function) {}

  void WatchFields(Stmt& statement) {
    if (auto* made = dyn_cast<CXXConstructExpr>(&statement)) {
      const CXXConstructorDecl& constructor = *made->getConstructor();
      if (!IsTensorApi(*constructor.getParent()) || constructor.isCopyOrMoveConstructor()) return;
      bool is_watched = false;
      for (unsigned i = 0; i < std::min(made->getNumArgs(), constructor.getNumParams()); ++i) {
        is_watched |=
            WatchField(made->getArgs()[i], FieldSetFrom(constructor, *constructor.getParamDecl(i)));
      }
      if (!is_watched) fitting_.insert(made);
    } else if (auto* list = dyn_cast<InitListExpr>(&statement)) {
      const RecordDecl* record = list->getType()->getAsRecordDecl();
      if (record == nullptr || !IsTensorApi(*record) ||
          llvm::size(list->inits()) != std::distance(record->field_begin(), record->field_end())) {
        return;
      }
      for (const FieldDecl* field : record->fields()) {
        WatchField(list->getInits()[field->getFieldIndex()], field);
      }
    } else if (auto* assignment = dyn_cast<BinaryOperator>(&statement)) {
      if (assignment->getOpcode() != BO_Assign) return;
      Expr* value = assignment->getRHS();
      WatchField(value,
                 dyn_cast_or_null<FieldDecl>(NamedBy(*assignment->getLHS()->IgnoreParens())));
      assignment->setRHS(value);
    }
  }

  // The kernel's own members and parameters may go anywhere, so all that are narrow are watched.
  void WatchOwnPlaces(Stmt& statement) {
    if (auto* assignment = dyn_cast<BinaryOperator>(&statement)) {
      const ValueDecl* member = NamedBy(*assignment->getLHS());
      if (assignment->getOpcode() != BO_Assign || !IsOwnPlace(member) || isa<VarDecl>(member))
        return;
      Expr* value = assignment->getRHS();
      WatchVariable(value, *member);
      assignment->setRHS(value);
    } else if (auto* call = dyn_cast<CallExpr>(&statement);
               call && !isa<CXXOperatorCallExpr>(call)) {
      const FunctionDecl* callee = call->getDirectCallee();
      if (callee == nullptr || callee->isConstexpr() || IsVectorCode(*callee)) return;
      for (unsigned i = 0; i < std::min(call->getNumArgs(), callee->getNumParams()); ++i) {
        const ParmVarDecl* parameter = callee->getParamDecl(i);
        if (IsOwnPlace(parameter) && !call->getArg(i)->isDefaultArgument()) {
          WatchVariable(call->getArgs()[i], *parameter);
        }
      }
    }
  }

  void WatchArguments(Stmt& statement) {
    auto* call = dyn_cast<CallExpr>(&statement);
    const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee == nullptr || PlainName(*callee).empty() || !IsTensorApi(*callee)) return;
    const SourceLocation place = call->getBeginLoc();
    for (unsigned i = 0; i < std::min(call->getNumArgs(), callee->getNumParams()); ++i) {
      const ParmVarDecl& parameter = *callee->getParamDecl(i);
      Expr*& argument = call->getArgs()[i];
      if (argument->isDefaultArgument()) continue;
      if (IsNarrow(parameter.getType())) {
        Watch(
            argument, parameter.getType(), "PassNarrow",
            {inserter_.Text(callee->getName(), place), inserter_.Text(PlainName(parameter), place)},
            place);
      } else if (parameter.getType()->isLValueReferenceType()) {
        WatchStruct(argument, *callee, place);
      }
    }
  }

  // After the others, which find the variables that matter.
  void WatchVariables(Stmt& statement) {
    if (auto* group = dyn_cast<DeclStmt>(&statement)) {
      for (Decl* each : group->decls()) {
        auto* variable = dyn_cast<VarDecl>(each);
        if (!variables_.contains(variable) || !variable->hasInit() ||
            IsConstant(*variable->getInit(), ast_)) {
          continue;
        }
        Expr* value = variable->getInit();
        if (WatchVariable(value, *variable)) variable->setInit(value);
      }
    } else if (auto* assignment = dyn_cast<BinaryOperator>(&statement)) {
      const auto* variable = dyn_cast_or_null<VarDecl>(NamedBy(*assignment->getLHS()));
      if (assignment->getOpcode() != BO_Assign || !variables_.contains(variable)) return;
      Expr* value = assignment->getRHS();
      WatchVariable(value, *variable);
      assignment->setRHS(value);
    }
  }

 private:
  // The same for a parameter in each declaration of its function.
  static std::string KeyOf(const ValueDecl& variable) {
    const auto* parameter = dyn_cast<ParmVarDecl>(&variable);
    const auto* function = dyn_cast<FunctionDecl>(variable.getDeclContext());
    if (parameter != nullptr && function != nullptr) {
      return function->getQualifiedNameAsString() + "#" +
             std::to_string(parameter->getFunctionScopeIndex());
    }
    return variable.getNameAsString() + "@" +
           std::to_string(variable.getLocation().getRawEncoding());
  }

  bool WatchVariable(Expr*& value, const ValueDecl& variable) {
    const SourceLocation place = value->getBeginLoc();
    return Watch(value, variable.getType(), "StoreNarrow",
                 {inserter_.Text(KeyOf(variable), place),
                  inserter_.Text(PlainName(variable), place), inserter_.Number(-1, place)},
                 place, /*always=*/true);
  }

  bool WatchField(Expr*& value, const FieldDecl* field) {
    if (field == nullptr || !IsNarrow(field->getType()) || !IsTensorApi(*field)) return false;
    uint64_t offset = ast_.getFieldOffset(field);
    const RecordDecl* owner = field->getParent();
    if (owner->isAnonymousStructOrUnion()) {
      const auto* outer = cast<RecordDecl>(owner->getParent());
      for (const FieldDecl* each : outer->fields()) {
        if (each->getType()->getAsRecordDecl() == owner) offset += ast_.getFieldOffset(each);
      }
      owner = outer;
    }
    const SourceLocation place = value->getBeginLoc();
    return place.isValid() &&
           Watch(value, field->getType(), "StoreNarrow",
                 {inserter_.Text(PlainName(*owner), place), inserter_.Text(field->getName(), place),
                  inserter_.Number(static_cast<int64_t>(offset / 8), place)},
                 place);
  }

  // Passes the value, as it is before its conversions to `type`, through the hook. Unless `always`,
  // that is left out where it surely fits.
  bool Watch(Expr*& converted, QualType type, StringRef hook, std::vector<Expr*> names,
             SourceLocation place, bool always = false) {
    Stmt* whole = converted;
    Stmt** slot = &whole;
    const auto is_conversion = [](const Stmt* each) {
      if (const auto* list = dyn_cast<InitListExpr>(each)) return list->getNumInits() == 1;
      const auto* cast = dyn_cast<CastExpr>(each);
      return isa<ParenExpr, ExprWithCleanups>(each) ||
             (cast != nullptr &&
              (cast->getCastKind() == CK_IntegralCast || cast->getCastKind() == CK_NoOp));
    };
    while (is_conversion(*slot)) slot = &*(*slot)->child_begin();
    auto* value = cast<Expr>(*slot);
    if (!value->isPRValue() || !value->getType()->isBuiltinType() ||
        !value->getType()->isIntegerType() || value->getType()->isBooleanType()) {
      return false;
    }
    const auto bits = static_cast<int64_t>(ast_.getTypeSize(type));
    const ValueDecl* variable = NamedBy(*value->IgnoreParenImpCasts());
    const bool may_hold_wrap = IsOwnPlace(variable);
    if (Expr::EvalResult known; value->EvaluateAsInt(known, ast_)) {
      // A negative constant is a way to write a pattern of bits.
      if (!always && known.Val.getInt().getSignificantBits() <=
                         bits + (known.Val.getInt().isNegative() ? 0 : 1))
        return false;
    } else if (!always && !may_hold_wrap &&
               ast_.getTypeSize(value->getType()) <= ast_.getTypeSize(type)) {
      return false;
    }
    if (may_hold_wrap) variables_.insert(variable);
    names.insert(names.begin(), {Converted(value, ast_.LongTy),
                                 inserter_.Text(may_hold_wrap ? KeyOf(*variable) : "", place)});
    names.push_back(inserter_.Number(bits, place));
    names.push_back(inserter_.Number(type->isSignedIntegerType(), place));
    Expr* watched = inserter_.Call({"ascsim", "hooks", hook}, std::move(names), place);
    if (watched == nullptr) return false;
    *slot = Converted(watched, value->getType());
    converted = cast<Expr>(whole);
    return true;
  }

  void WatchStruct(Expr*& argument, const FunctionDecl& callee, SourceLocation place) {
    const RecordDecl* record = argument->getType()->getAsRecordDecl();
    if (record == nullptr || !IsTensorApi(*record) || !argument->isLValue() ||
        llvm::none_of(record->fields(),
                      [](const FieldDecl* each) { return IsNarrow(each->getType()); }) ||
        fitting_.contains(argument->IgnoreImplicit()->IgnoreParenCasts())) {
      return;
    }
    const QualType type = argument->getType();
    const QualType pointer = ast_.getPointerType(type);
    Expr* address = UnaryOperator::Create(ast_, argument, UO_AddrOf, pointer, VK_PRValue,
                                          OK_Ordinary, place, /*CanOverflow=*/false, {});
    Expr* watched = inserter_.Call({"ascsim", "hooks", "PassStruct"},
                                   {address, inserter_.Text(PlainName(*record), place),
                                    inserter_.Text(callee.getName(), place)},
                                   place);
    if (watched == nullptr) return;
    watched = ImplicitCastExpr::Create(ast_, pointer, CK_BitCast, watched, nullptr, VK_PRValue, {});
    argument = UnaryOperator::Create(ast_, watched, UO_Deref, type, VK_LValue, OK_Ordinary, place,
                                     /*CanOverflow=*/false, {});
  }

  Expr* Converted(Expr* value, QualType type) const {
    return ImplicitCastExpr::Create(ast_, type, CK_IntegralCast, value, nullptr, VK_PRValue, {});
  }

  ASTContext& ast_;
  Inserter inserter_;
  std::set<const ValueDecl*> variables_;
  std::set<const Expr*> fitting_;  // Structs that are made with nothing to watch.
};

}  // namespace

void WatchNarrowValues(Sema& sema, FunctionDecl& function) {
  const Body body(function);
  NarrowWatcher watcher(sema, function);
  for (const auto step : {&NarrowWatcher::WatchFields, &NarrowWatcher::WatchArguments,
                          &NarrowWatcher::WatchOwnPlaces, &NarrowWatcher::WatchVariables}) {
    for (const Node& node : body.nodes) {
      if (node.is_executed() && !node.in_vector_scope) (watcher.*step)(*node.statement);
    }
  }
}

}  // namespace ascsim::frontend
