// Who may call whom: the device and the host keep to their own functions, and none recurs.
#include <map>

#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

bool IsLambda(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method != nullptr && method->getParent()->isLambda();
}

// The rewrite of `<<<>>>`, ICPU_RUN_KF and an operator's table all start a kernel from a lambda
// with this parameter.
bool IsLauncher(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return llvm::any_of(
      (pattern != nullptr ? pattern : &function)->parameters(),
      [](const ParmVarDecl* each) { return PlainName(*each) == "ascsim_arguments"; });
}

// The vendor's compiler has device forms of these, where ours may pick the C library's.
bool HasDeviceForm(const Stmt& call, const FunctionDecl& callee) {
  const StringRef name = PlainName(callee);
  if (callee.isInStdNamespace() && (name == "move" || name == "forward")) return true;
  if (std::string_view(name).starts_with("__builtin_")) return true;
  const auto* plain = dyn_cast<CallExpr>(&call);
  const auto* spelling =
      plain != nullptr ? dyn_cast<DeclRefExpr>(plain->getCallee()->IgnoreParenImpCasts()) : nullptr;
  if (spelling == nullptr) return false;
  if (IsInNamespace(*spelling->getFoundDecl(), "AscendC")) return true;
  constexpr llvm::StringLiteral kBuiltIn[] = {"printf", "sqrt", "abs", "min", "max"};
  const bool is_library =
      callee.getASTContext().getSourceManager().isInSystemHeader(callee.getLocation());
  return is_library && !spelling->hasQualifier() && llvm::is_contained(kBuiltIn, name);
}

bool IsCallableOnDevice(const Context& context, const FunctionDecl& callee) {
  // Clang declares the C library's builtins implicitly too, so only members count here.
  const bool is_generated =
      isa<CXXMethodDecl>(callee) && (callee.isImplicit() || callee.isDefaulted());
  return RunsOnDevice(callee) || is_generated || IsLambda(callee) || context.IsDeviceApi(callee);
}

bool IsLimit(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  return method != nullptr && PlainName(*method->getParent()) == "numeric_limits";
}

std::string InsteadOfHostFunction(const Context& context, const FunctionDecl& callee) {
  const SourceManager& sources = context.ast.getSourceManager();
  if (!sources.isInSystemHeader(callee.getLocation()) && !callee.isImplicit()) {
    return "mark it __aicore__, or __host__ __aicore__ if the host calls it too";
  }
  if (IsLimit(callee)) {
    return "write the limit as a literal, or as a constexpr variable outside the function";
  }
  if (callee.getReturnType()->isRealFloatingType()) {
    return "use a vector call such as AscendC::Exp, or compute it on the host; sqrt, abs, min and "
           "max are built in, without std::";
  }
  return "use plain arrays and loops, AscendC::Std, or the built-in min and max without std::";
}

// The vendor's guide forbids the standard library, and logs from before 9.0 agree. Yet its later
// operators call numeric_limits, and those for the 950 std::min and std::abs too.
bool VendorUsesToo(const Context& context, const FunctionDecl& callee) {
  if (IsLimit(callee)) return context.options.target.release >= vendor::Release{9, 0};
  const StringRef name = PlainName(callee);
  return !context.is_910b() && (name == "min" || name == "max" || name == "abs");
}

void CheckHostCallee(Context& context, const Node& node, const FunctionDecl& callee) {
  if (IsCallableOnDevice(context, callee) || HasDeviceForm(*node.statement, callee)) return;
  // CheckLanguage refuses a standard container whole, where it is declared.
  if (isa<CXXConstructorDecl>(callee) && callee.isTrivial()) return;
  const bool is_library = context.ast.getSourceManager().isInSystemHeader(callee.getLocation());
  const bool is_in_doubt =
      is_library ? VendorUsesToo(context, callee)
                 : callee.isConstexpr() && IsConstant(*cast<Expr>(node.statement), context.ast);
  context.Refuse(
      node, {"device code calls the host function " + context.reporter.Quoted(callee),
             InsteadOfHostFunction(context, callee), CertainIf(!node.is_constant && !is_in_doubt)});
}

// The scalar unit has no such instruction, so these become calls that the device's linker lacks.
bool NeedsMathLibrary(const FunctionDecl& callee) {
  constexpr llvm::StringLiteral kFunctions[] = {"pow",  "exp",   "exp2",  "expm1", "log",
                                                "log2", "log10", "log1p", "sin",   "cos",
                                                "tan",  "tanh",  "erf",   "erfc"};
  StringRef name = PlainName(callee);
  if (!name.consume_front("__builtin_")) return false;
  return llvm::is_contained(kFunctions, name) ||
         (name.consume_back("f") && llvm::is_contained(kFunctions, name));
}

class Tracer {
 public:
  Tracer(Context& context, std::vector<Body>& bodies) : context_(context) {
    for (Body& body : bodies) bodies_[body.function->getCanonicalDecl()] = &body;
  }

  void Trace(Body& body) {
    body.is_reached = true;
    stack_.push_back(&body);
    for (const Node& node : body.nodes) {
      if (!node.is_executed()) continue;
      const FunctionDecl* callee = CalleeOf(*node.statement);
      if (callee != nullptr && callee->isConstexpr() &&
          IsConstant(*cast<Expr>(node.statement), context_.ast)) {
        continue;
      }
      if (callee != nullptr) Follow(node, *callee, /*is_call=*/true);
      for (const FunctionDecl* named : NamedOtherwise(node)) Follow(node, *named, false);
    }
    stack_.pop_back();
  }

 private:
  // Functions whose address is taken, or that are template arguments, as asc_vf_call's is.
  static std::vector<const FunctionDecl*> NamedOtherwise(const Node& node) {
    const auto* named = dyn_cast_or_null<FunctionDecl>(NamedBy(*node.statement));
    if (named == nullptr || named->isConstexpr()) return {};
    std::vector<const FunctionDecl*> functions = {named};
    if (const TemplateArgumentList* arguments = named->getTemplateSpecializationArgs()) {
      for (const TemplateArgument& argument : arguments->asArray()) {
        if (argument.getKind() != TemplateArgument::Declaration) continue;
        if (const auto* each = dyn_cast<FunctionDecl>(argument.getAsDecl()))
          functions.push_back(each);
      }
    }
    return functions;
  }

  void Follow(const Node& node, const FunctionDecl& function, bool is_call) {
    const auto found = bodies_.find(function.getCanonicalDecl());
    if (found == bodies_.end()) return;
    if (!found->second->is_reached) {
      Trace(*found->second);
    } else if (is_call && llvm::is_contained(stack_, found->second)) {
      context_.Refuse(node, {context_.reporter.Quoted(function) + " is recursive at run time",
                             "write a loop, or recur on a template argument"});
    }
  }

  Context& context_;
  std::map<const FunctionDecl*, Body*> bodies_;
  std::vector<const Body*> stack_;
};

}  // namespace

void TraceCalls(Context& context, std::vector<Body>& bodies) {
  Tracer tracer(context, bodies);
  for (Body& body : bodies) {
    if (Has(*body.function, Keyword::kGlobal) && !body.is_reached) tracer.Trace(body);
  }
}

void CheckCalls(Context& context, const Body& body) {
  for (const Node& node : body.nodes) {
    if (const auto* lambda = dyn_cast<LambdaExpr>(node.statement)) {
      if (node.is_constant || RunsOnDevice(*lambda->getCallOperator())) continue;
      context.Refuse(node, {"a lambda in device code has no __aicore__",
                            "put __aicore__ after its parameters", Evidence::kUncertain});
    }
    const FunctionDecl* callee = CalleeOf(*node.statement);
    if (callee == nullptr) continue;
    if (Has(*callee, Keyword::kGlobal)) {
      context.Refuse(node, {"device code calls the kernel " + context.reporter.Quoted(*callee),
                            "move its body into an __aicore__ function, and call that from both"});
    } else if (NeedsMathLibrary(*callee) && body.is_reached && node.is_executed() &&
               !llvm::all_of(cast<CallExpr>(node.statement)->arguments(),
                             [&](const Expr* each) { return IsConstant(*each, context.ast); })) {
      context.Refuse(node, {context.reporter.Quoted(*callee) +
                                " calls the C maths library, which the device's linker lacks",
                            "use a vector call such as AscendC::Exp, or compute it on the host",
                            CertainIf(context.is_910b() && !MayBeRemoved(body, node))});
    } else {
      CheckHostCallee(context, node, *callee);
    }
  }
  for (const Variable& variable : body.variables) {
    const CXXRecordDecl* type = variable.declaration->getType()->getAsCXXRecordDecl();
    if (type == nullptr || !type->hasDefinition() || IsInNamespace(*type, "std")) continue;
    const CXXDestructorDecl* destructor = type->getDestructor();
    if (destructor == nullptr || IsCallableOnDevice(context, *destructor)) continue;
    context.Refuse(variable,
                   {"device code calls the host function " + context.reporter.Quoted(*destructor),
                    InsteadOfHostFunction(context, *destructor)});
  }
}

void CheckHostCalls(Context& context, const Body& body) {
  for (const Node& node : body.nodes) {
    if (RunsOnDevice(*node.function)) continue;  // A lambda for the device.
    const FunctionDecl* callee = CalleeOf(*node.statement);
    if (callee != nullptr && Has(*callee, Keyword::kGlobal) && !IsLauncher(*node.function)) {
      context.Refuse(node, {"the kernel " + context.reporter.Quoted(*callee) +
                                " is called as an ordinary function",
                            "launch it with <<<blocks, nullptr, stream>>>"});
    }
    if (!isa<CXXConstructExpr>(node.statement)) {
      callee = dyn_cast_or_null<FunctionDecl>(NamedBy(*node.statement));
    }
    if (callee == nullptr || !RunsOnlyOnDevice(*callee) || Has(*callee, Keyword::kGlobal) ||
        callee->isDefaulted()) {
      continue;
    }
    context.Refuse(node, {"host code uses the device function " + context.reporter.Quoted(*callee),
                          "mark it __host__ __aicore__, or give the host a function of its own",
                          CertainIf(!callee->isConstexpr())});
  }
}

}  // namespace ascsim::frontend
