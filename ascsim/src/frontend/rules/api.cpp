// ascsim's headers offer every release's and chip's calls at once. This holds a kernel to those
// that its own release has for its own chip.
#include <map>

#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

struct Argument {
  enum class Kind : uint8_t { kLocal, kGlobal, kPointer, kNumber, kObject, kBraces };

  Kind kind;
  std::string type;  // Of a tensor, its elements'.
};

Argument Describe(const Context& context, const Expr& expression) {
  using enum Argument::Kind;
  const Expr* written = expression.IgnoreUnlessSpelledInSource();
  const auto* made = dyn_cast<CXXConstructExpr>(written);
  if (isa<InitListExpr>(written) ||
      (made != nullptr && made->isListInitialization() && !isa<CXXTemporaryObjectExpr>(made))) {
    return {kBraces, ""};
  }
  const QualType type = written->getType();
  const StringRef name = ClassName(type);
  if (name == "LocalTensor" || name == "GlobalTensor") {
    const auto* instance = cast<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
    return {name == "LocalTensor" ? kLocal : kGlobal,
            context.reporter.Spelled(instance->getTemplateArgs()[0].getAsType())};
  }
  if (type->isPointerType() || type->isArrayType() || type->isNullPtrType()) return {kPointer, ""};
  if (name.empty() || name == "Float16") return {kNumber, context.reporter.Spelled(type)};
  return {kObject, name.str()};
}

// Matches a call's arguments with the parameters of one overload.
class FormMatcher {
 public:
  FormMatcher(const vendor::ApiEntry& entry, bool deduces) : entry_(entry), deduces_(deduces) {}

  bool Matches(const vendor::Variant& form, const std::vector<Argument>& arguments) {
    bound_.clear();
    for (size_t i = 0; i < std::max(form.items.size(), arguments.size()); ++i) {
      if (i >= form.items.size()) return false;
      StringRef parameter = form.items[i];
      if (parameter == "...") return true;
      const bool is_optional = parameter.consume_back("?");
      if (i >= arguments.size()) return is_optional;
      if (!Fits(parameter, arguments[i])) return false;
    }
    return true;
  }

 private:
  bool Fits(StringRef parameter, const Argument& argument) {
    using enum Argument::Kind;
    if (parameter == "any" || argument.kind == kBraces) return true;
    const auto [tensor, element] = parameter.split(':');
    if (tensor == "local" || tensor == "global") {
      return argument.kind == (tensor == "local" ? kLocal : kGlobal) && Binds(element, argument);
    }
    if (argument.kind == kLocal || argument.kind == kGlobal) return false;
    if (parameter == "pointer") return argument.kind == kPointer;
    // A class may convert to a number, or be the model's name for one of the vendor's.
    if (argument.kind == kObject && !IsParameter(argument.type)) return true;
    if (parameter == "number") return argument.kind == kNumber;
    if (parameter.size() == 1) return argument.kind == kNumber && Binds(parameter, argument);
    return argument.kind == kObject && argument.type == parameter;
  }

  bool Binds(StringRef element, const Argument& argument) {
    if (element.size() > 1) return element == argument.type;
    if (element.empty() || !deduces_) return true;
    return bound_.try_emplace(element[0], argument.type).first->second == argument.type;
  }

  bool IsParameter(const std::string& type) const {
    return llvm::any_of(entry_.forms, [&](const vendor::Variant& form) {
      return llvm::is_contained(form.items, type) || llvm::is_contained(form.items, type + "?");
    });
  }

  const vendor::ApiEntry& entry_;
  const bool deduces_;  // The call has no template arguments.
  std::map<char, std::string> bound_;
};

std::string Spelling(const Argument& argument) {
  switch (argument.kind) {
    case Argument::Kind::kLocal:
      return "LocalTensor<" + argument.type + ">";
    case Argument::Kind::kGlobal:
      return "GlobalTensor<" + argument.type + ">";
    case Argument::Kind::kPointer:
      return "pointer";
    case Argument::Kind::kBraces:
      return "{...}";
    case Argument::Kind::kNumber:
    case Argument::Kind::kObject:
      break;
  }
  return argument.type;
}

// Refuses `subject` unless the target has it. `otherwise` is the fix if no release would help.
bool Require(Context& context, const Node& node, const std::string& subject,
             vendor::Availability availability, const std::string& otherwise) {
  const vendor::Target& target = context.options.target;
  if (availability.Has(target)) return true;
  const bool is_matter_of_release = availability.HasChipOf(target);
  context.Refuse(
      node, {subject + " " + availability.WhyNot(target),
             is_matter_of_release ? "do without it, or build for a release that has it, with --cann"
                                  : otherwise,
             Evidence::kCertain, is_matter_of_release ? "not-in-release" : "unsupported-on-chip"});
  return false;
}

bool CheckForm(Context& context, const Node& node, const std::string& name,
               const vendor::ApiEntry& entry, const std::vector<Argument>& arguments,
               bool deduces) {
  if (entry.forms.empty()) return true;
  vendor::Availability exact, with_other_types;
  for (const vendor::Variant& form : entry.forms) {
    if (FormMatcher(entry, deduces).Matches(form, arguments)) exact.Add(form.availability);
    if (FormMatcher(entry, false).Matches(form, arguments)) with_other_types.Add(form.availability);
  }
  std::vector<std::string> spelled;
  for (const Argument& argument : arguments) spelled.push_back(Spelling(argument));
  return Require(context, node, name + "(" + llvm::join(spelled, ", ") + ")", exact,
                 with_other_types.Has(context.options.target)
                     ? "give the scalar and the tensors one type, as in static_cast<half>(0.5f)"
                     : "use another form of the call; its page in the API reference lists them");
}

void CheckTypes(Context& context, const Node& node, const std::string& name,
                const vendor::ApiEntry& entry, const std::vector<Argument>& arguments) {
  std::vector<std::string_view> types;
  for (const Argument& argument : arguments) {
    if (argument.kind == Argument::Kind::kLocal) types.emplace_back(argument.type);
  }
  const bool is_listed = llvm::any_of(entry.types, [&](const vendor::Variant& variant) {
    return variant.availability.Has(context.options.target);
  });
  if (!is_listed || types.size() < entry.types[0].items.size()) return;
  types.resize(entry.types[0].items.size());
  if (!llvm::all_of(types, vendor::IsListedType)) return;
  vendor::Availability availability;
  std::vector<std::string> others;
  for (const vendor::Variant& variant : entry.types) {
    if (variant.items == types) availability.Add(variant.availability);
    // For two types, the alternatives are the destinations of this source.
    if (variant.availability.Has(context.options.target) &&
        (types.size() == 1 || variant.items[1] == types[1])) {
      others.emplace_back(variant.items[0]);
    }
  }
  const std::string first(types[0]);
  if (types.size() == 1) {
    Require(context, node, name + " of " + first, availability,
            "Cast to one of " + llvm::join(others, ", "));
  } else {
    Require(
        context, node, name + " from " + std::string(types[1]) + " to " + first, availability,
        others.empty() ? "Cast the source first" : "go through one of " + llvm::join(others, ", "));
  }
}

std::string TableName(const NamedDecl& declaration) {
  const bool is_register_call = isa<FunctionDecl>(declaration) && !declaration.isCXXClassMember() &&
                                IsInNamespace(declaration, "Reg");
  return (is_register_call ? "Reg::" : "") + PlainName(declaration).str();
}

bool IsAscendC(const Context& context, const NamedDecl& declaration) {
  return !PlainName(declaration).empty() && IsInNamespace(declaration, "AscendC") &&
         !IsInNamespace(declaration, "Std") && context.IsDeviceApi(declaration);
}

void CheckName(Context& context, const Node& node, const NamedDecl& declaration) {
  const std::string name = TableName(declaration);
  if (const vendor::ApiEntry* entry = vendor::FindApi(name)) {
    // A member may share its name with a call, whose chips and releases say nothing of it.
    const bool is_call = isa<FunctionDecl>(declaration) && !declaration.isCXXClassMember();
    if (!is_call && !entry->forms.empty()) return;
    Require(context, node, name, entry->availability, "use another call");
  } else {
    context.Refuse(node, {name + " is private to the model, and the vendor's headers lack it",
                          "use a documented call"});
  }
}

void CheckCall(Context& context, const Node& node, const CallExpr& call) {
  const auto* callee = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (callee == nullptr || !IsAscendC(context, *callee->getDecl()) ||
      callee->getDecl()->isCXXClassMember()) {
    return;
  }
  const std::string name = TableName(*callee->getDecl());
  const vendor::ApiEntry* entry = vendor::FindApi(name);
  if (entry == nullptr || !entry->availability.Has(context.options.target)) return;
  std::vector<Argument> arguments;
  for (const Expr* argument : call.arguments()) {
    if (!argument->isDefaultArgument()) arguments.push_back(Describe(context, *argument));
  }
  if (CheckForm(context, node, name, *entry, arguments, !callee->hasExplicitTemplateArgs())) {
    CheckTypes(context, node, name, *entry, arguments);
  }
}

}  // namespace

void CheckApiUse(Context& context, const Body& body) {
  for (const Node& node : body.nodes) {
    const NamedDecl* named = NamedBy(*node.statement);
    if (const auto* made = dyn_cast<CXXConstructExpr>(node.statement)) {
      named = made->getConstructor()->getParent();
    }
    if (named != nullptr && IsAscendC(context, *named)) CheckName(context, node, *named);
    if (const auto* call = dyn_cast<CallExpr>(node.statement)) CheckCall(context, node, *call);
  }
}

}  // namespace ascsim::frontend
