#include "frontend/address_spaces.h"

#include <clang/Lex/Lexer.h>

#include "frontend/body.h"
#include "frontend/keywords.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

constexpr llvm::StringLiteral kQualifiers[] = {kGlobalMemory, kUnifiedBuffer, "__cbuf__", "__ca__",
                                               "__cb__",      "__cc__",       "__fbuf__"};
constexpr llvm::StringLiteral kSpecifiers[] = {"const",  "volatile",  "static",    "inline",
                                               "extern", "constexpr", "__aicore__"};
const Space kPlain = StringRef();

TypeLoc DeclaredType(const DeclaratorDecl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    const FunctionTypeLoc type = function->getFunctionTypeLoc();
    return type ? type.getReturnLoc() : TypeLoc();
  }
  const TypeSourceInfo* written = declaration.getTypeSourceInfo();
  return written != nullptr ? written->getTypeLoc() : TypeLoc();
}

}  // namespace

class AddressSpaces::Listener : public PPCallbacks {
 public:
  explicit Listener(AddressSpaces& spaces) : spaces_(spaces) {}

  void MacroExpands(const Token& name, const MacroDefinition& /*definition*/, SourceRange /*range*/,
                    const MacroArgs* /*arguments*/) override {
    const auto* found = llvm::find(kQualifiers, name.getIdentifierInfo()->getName());
    if (found != std::end(kQualifiers)) spaces_.Note(name.getLocation(), *found);
  }

 private:
  AddressSpaces& spaces_;
};

AddressSpaces::AddressSpaces(Preprocessor& preprocessor)
    : sources_(preprocessor.getSourceManager()), language_(preprocessor.getLangOpts()) {
  std::string macros = preprocessor.getPredefines();
  for (const StringRef qualifier : kQualifiers) macros += "#define " + qualifier.str() + "\n";
  preprocessor.setPredefines(macros);
  preprocessor.addPPCallbacks(std::make_unique<Listener>(*this));
}

void AddressSpaces::Note(SourceLocation place, StringRef qualifier) {
  bool is_placed = false;
  int depth = 0;
  for (auto token = Lexer::findNextToken(place, sources_, language_); token;
       token = Lexer::findNextToken(token->getLocation(), sources_, language_)) {
    const StringRef word = token->is(tok::raw_identifier) ? token->getRawIdentifier() : "";
    if (!is_placed && llvm::is_contained(kQualifiers, word) && word != qualifier) {
      doubled_.push_back(place);
    } else if (!is_placed && !llvm::is_contained(kSpecifiers, word)) {
      by_next_token_[token->getLocation()] = qualifier;
      is_placed = true;
    }
    if (token->is(tok::less)) ++depth;
    if (depth > 0 && token->is(tok::greater)) {
      --depth;
    } else if (token->isOneOf(tok::semi, tok::greater, tok::greatergreater, tok::eof) ||
               (depth == 0 && token->is(tok::comma))) {
      has_qualified_aliases_ = true;
      return;
    } else if (token->isOneOf(tok::star, tok::amp, tok::l_square, tok::l_paren, tok::r_paren,
                              tok::equal)) {
      return;
    }
  }
}

Space AddressSpaces::Before(SourceLocation place) const {
  const auto found = by_next_token_.find(place);
  return found != by_next_token_.end() ? Space(found->second) : std::nullopt;
}

Space AddressSpaces::WrittenOn(const DeclaratorDecl& declaration) const {
  if (const Space space = Before(declaration.getLocation())) return space;
  const TypeLoc type = DeclaredType(declaration);
  return type ? Before(type.getBeginLoc()) : std::nullopt;
}

// A parameter such as `T* p` takes the argument's address space into T.
bool AddressSpaces::DeducesPointee(const FunctionDecl& function) const {
  return llvm::any_of(function.parameters(), [&](const ParmVarDecl* parameter) {
    const QualType type = parameter->getType();
    const bool is_pointer = type.getNonReferenceType()->isPointerType();
    return is_pointer && !WrittenOn(*parameter) &&
           type->getPointeeType()->getAs<SubstTemplateTypeParmType>() != nullptr;
  });
}

bool AddressSpaces::MayHideQualifier(QualType type, const FunctionDecl* user) const {
  bool is_trait = false;  // Such as std::remove_pointer_t.
  for (const Type* sugar = type.getTypePtr();;) {
    if (isa<AutoType, DecltypeType>(sugar)) return true;
    if (isa<SubstTemplateTypeParmType>(sugar)) {
      return is_trait || has_qualified_aliases_ || (user != nullptr && DeducesPointee(*user));
    }
    if (const auto* alias = dyn_cast<TypedefType>(sugar)) {
      const bool is_library = sources_.isInSystemHeader(alias->getDecl()->getLocation());
      if (!is_library && has_qualified_aliases_) return true;
      is_trait |= is_library;
    }
    const Type* next = sugar->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr();
    if (next == sugar) return false;
    sugar = next;
  }
}

Space AddressSpaces::PointeeOf(TypeLoc pointer, const FunctionDecl* user) const {
  if (!pointer) return std::nullopt;
  pointer = pointer.getUnqualifiedLoc();
  if (const auto alias = pointer.getAsAdjusted<TypedefTypeLoc>()) {
    const TypeSourceInfo* written = alias.getTypePtr()->getDecl()->getTypeSourceInfo();
    return written != nullptr ? PointeeOf(written->getTypeLoc(), user) : std::nullopt;
  }
  TypeLoc sigil = pointer.getAsAdjusted<PointerTypeLoc>();
  if (!sigil) sigil = pointer.getAsAdjusted<ReferenceTypeLoc>();
  if (!sigil) return std::nullopt;
  const SourceLocation place = sigil.getLocalSourceRange().getBegin();
  if (const Space space = Before(place)) return space;
  const TypeLoc pointee = sigil.getNextTypeLoc();
  // Before a pointer to a pointer, the qualifier belongs to the inner one.
  if (pointee.getType()->isPointerType() || pointee.getType()->isFunctionType())
    return std::nullopt;
  if (const Space space = Before(pointee.getBeginLoc())) return space;
  // ascsim's headers qualify only the pointers for which the vendor has no other overload.
  if (sources_.isInSystemHeader(place) || MayHideQualifier(pointee.getType(), user)) {
    return std::nullopt;
  }
  return kPlain;
}

Space AddressSpaces::PointeeOf(const DeclaratorDecl& declaration) const {
  const auto* user = dyn_cast<FunctionDecl>(&declaration);
  if (user == nullptr) user = dyn_cast<FunctionDecl>(declaration.getDeclContext());
  const Space space = PointeeOf(DeclaredType(declaration), user);
  // A kernel's plain pointer points to global memory, and its body may use it as either.
  if (space == kPlain && isa<ParmVarDecl>(declaration) && user != nullptr &&
      Has(*user, Keyword::kGlobal)) {
    return std::nullopt;
  }
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  if (space || user == nullptr || variable == nullptr || isa<ParmVarDecl>(variable) ||
      variable->getInit() == nullptr || variable->getType()->getContainedAutoType() == nullptr) {
    return space;
  }
  return variable->getType()->isReferenceType() ? ObjectOf(*variable->getInit(), *user)
                                                : PointeeOf(*variable->getInit(), *user);
}

Space AddressSpaces::PointeeOf(const Expr& pointer, const FunctionDecl& user) const {
  const Expr* value = pointer.IgnoreParens();
  if (!value->getType()->isPointerType()) return std::nullopt;
  if (const auto* full = dyn_cast<FullExpr>(value)) return PointeeOf(*full->getSubExpr(), user);
  if (const auto* cast = dyn_cast<ExplicitCastExpr>(value)) {
    return PointeeOf(cast->getTypeInfoAsWritten()->getTypeLoc(), &user);
  }
  if (const auto* cast = dyn_cast<ImplicitCastExpr>(value)) {
    return cast->getCastKind() == CK_ArrayToPointerDecay ? ObjectOf(*cast->getSubExpr(), user)
                                                         : PointeeOf(*cast->getSubExpr(), user);
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(value)) {
    if (unary->getOpcode() == UO_AddrOf) return ObjectOf(*unary->getSubExpr(), user);
    return unary->isIncrementDecrementOp() ? PointeeOf(*unary->getSubExpr(), user) : std::nullopt;
  }
  if (const auto* binary = dyn_cast<BinaryOperator>(value)) {
    const bool is_left = binary->getLHS()->getType()->isPointerType() && !binary->isCommaOp();
    return PointeeOf(is_left ? *binary->getLHS() : *binary->getRHS(), user);
  }
  if (const auto* choice = dyn_cast<ConditionalOperator>(value)) {
    const Space space = PointeeOf(*choice->getTrueExpr(), user);
    return space == PointeeOf(*choice->getFalseExpr(), user) ? space : std::nullopt;
  }
  const auto* source =
      dyn_cast_or_null<DeclaratorDecl>(isa<CallExpr>(value) ? CalleeOf(*value) : NamedBy(*value));
  // Of a reference to a pointer, the declaration tells where the pointer itself lies.
  if (source == nullptr || !DeclaredType(*source) ||
      DeclaredType(*source).getType()->isReferenceType()) {
    return std::nullopt;
  }
  return PointeeOf(*source);
}

Space AddressSpaces::ObjectOf(const Expr& lvalue, const FunctionDecl& user) const {
  const Expr* object = lvalue.IgnoreParenImpCasts();
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(object)) {
    return PointeeOf(*element->getBase(), user);
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(object)) {
    return unary->getOpcode() == UO_Deref ? PointeeOf(*unary->getSubExpr(), user) : std::nullopt;
  }
  const auto* named = dyn_cast_or_null<DeclaratorDecl>(NamedBy(*object));
  if (named == nullptr) return std::nullopt;
  if (named->getType()->isReferenceType()) {
    // `const T&` binds to any address space.
    const Space space = PointeeOf(*named);
    return space == kPlain ? std::nullopt : space;
  }
  if (const auto* member = dyn_cast<MemberExpr>(object); member && isa<FieldDecl>(named)) {
    return member->isArrow() ? PointeeOf(*member->getBase(), user)
                             : ObjectOf(*member->getBase(), user);
  }
  const auto* variable = dyn_cast<VarDecl>(named);
  if (variable == nullptr) return std::nullopt;
  const bool holds_pointers = variable->getType()->getBaseElementTypeUnsafe()->isPointerType();
  if (const Space space = WrittenOn(*variable); space && !holds_pointers) return space;
  return variable->hasLocalStorage() ? kPlain : std::nullopt;
}

}  // namespace ascsim::frontend
