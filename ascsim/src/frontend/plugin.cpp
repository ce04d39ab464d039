// The plug-in that makes Clang read Ascend C. It sees each declaration before the code generator.
#include <clang/AST/DeclFriend.h>
#include <clang/AST/Mangle.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Pragma.h>

#include "frontend/code_split.h"
#include "frontend/kernel_list.h"
#include "frontend/marks.h"
#include "frontend/on_chip_arrays.h"
#include "frontend/plain_pointers.h"
#include "frontend/rules/rules.h"

namespace ascsim::frontend {
namespace {

using namespace clang;

// `#pragma ascsim_default_tiling STRUCT`, which REGISTER_TILING_DEFAULT leaves behind.
class DefaultTilingPragma : public PragmaHandler {
 public:
  explicit DefaultTilingPragma(std::string& name)
      : PragmaHandler("ascsim_default_tiling"), name_(name) {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer /*introducer*/,
                    Token& token) override {
    std::string name;
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token)) {
      name += preprocessor.getSpelling(token);
    }
    if (name_.empty()) name_ = name;
  }

 private:
  std::string& name_;
};

// The keywords are macros, which a later Clang would leave alone in preprocessed text.
void KeepExpandingMacros(auto& preprocessor) {
  if constexpr (requires { preprocessor.SetEnableMacroExpansion(); }) {
    preprocessor.SetEnableMacroExpansion();
  }
}

class Consumer : public ASTConsumer {
 public:
  Consumer(CompilerInstance& compiler, Options options)
      : compiler_(compiler), options_(std::move(options)), spaces_(compiler.getPreprocessor()) {
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.setPredefines(preprocessor.getPredefines() + KeywordDefinitions());
    KeepExpandingMacros(preprocessor);
    preprocessor.AddPragmaHandler(new DefaultTilingPragma(default_tiling_));
    compiler.getFrontendOpts().SkipFunctionBodies = options_.pass == Pass::kHost ||
                                                    options_.pass == Pass::kScan ||
                                                    options_.cores == Cores::kCube;
    // What a scan meets may need code that is generated from its result.
    compiler.getDiagnostics().setSuppressAllDiagnostics(options_.pass == Pass::kScan);
    preprocessor.SetSuppressIncludeNotFoundError(options_.pass == Pass::kScan);
  }

  bool shouldSkipFunctionBody(Decl* declaration) override {
    const FunctionDecl* function = declaration->getAsFunction();
    if (options_.cores == Cores::kCube) return function != nullptr && HasNoCubeCore(*function);
    return options_.pass == Pass::kScan || (function != nullptr && RunsOnlyOnDevice(*function));
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) Collect(*declaration);
    return true;
  }

  void HandleTranslationUnit(ASTContext& ast) override {
    Context context{ast, options_, spaces_, {ast, options_}};
    switch (options_.pass) {
      case Pass::kScan:
        return PrintKernels(written_kernels_, default_tiling_);
      case Pass::kWhole:
        CheckDeviceCode(context, definitions_);
        if (options_.cores == Cores::kAny) return;
        break;
      case Pass::kDevice:
        CheckDeviceCode(context, definitions_);
        break;
      case Pass::kHost:
        CheckHostCode(context, definitions_);
        break;
    }
    if (!ast.getDiagnostics().hasErrorOccurred()) PlanCodeSplit(ast);
  }

 private:
  // Clang hands over a namespace or class whole, and each instance of a template by itself.
  void Collect(Decl& declaration) {
    if (auto* function = declaration.getAsFunction()) return CollectFunction(*function);
    if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
      definitions_.variables.push_back(variable);
    } else if (const auto* befriended = dyn_cast<FriendDecl>(&declaration)) {
      if (befriended->getFriendDecl() != nullptr) Collect(*befriended->getFriendDecl());
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration) &&
               !declaration.isInStdNamespace()) {
      for (Decl* member : cast<DeclContext>(declaration).decls()) Collect(*member);
    }
  }

  void CollectFunction(FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody() && !function.hasSkippedBody()) return;
    if (function.hasSkippedBody() && options_.cores == Cores::kCube) return;
    if (Has(function, Keyword::kGlobal) && !function.isFunctionTemplateSpecialization()) {
      written_kernels_.push_back(&function);
    }
    // A lambda is part of the function around it, if there is one.
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    if (function.isDependentContext() || function.isInvalidDecl() ||
        (method != nullptr && method->getParent()->isLambda() &&
         function.getParentFunctionOrMethod() != nullptr) ||
        !seen_.insert(&function).second) {
      return;
    }
    definitions_.functions.push_back(&function);
    const bool is_emitted = options_.pass == Pass::kDevice || options_.pass == Pass::kWhole;
    if (is_emitted && RunsOnDevice(function) && !compiler_.getDiagnostics().hasErrorOccurred()) {
      // A build for the CPU has one address space.
      if (!options_.only_warns) WatchPlainPointers(compiler_.getSema(), spaces_, function);
      PlaceOnChipArrays(compiler_.getSema(), function, spaces_);
      AddMarks(compiler_.getSema(), function);
    }
  }

  void PlanCodeSplit(ASTContext& ast) const {
    CodeSplit& split = TheCodeSplit();
    split.keeps_only_device_code = options_.pass == Pass::kDevice;
    split.cores = options_.cores;
    split.suffix = "." + options_.unit;
    ASTNameGenerator symbols(ast);
    for (const FunctionDecl* function : definitions_.functions) {
      // Another source's device code may call a function that is not inline.
      const bool is_exported = RunsOnlyOnDevice(*function) &&
                               ast.GetGVALinkageForFunction(function) >= GVA_StrongExternal;
      if (!is_exported && !Has(*function, Keyword::kGlobal)) continue;
      const bool is_local = !function->isExternallyVisible();
      if (!isa<CXXConstructorDecl, CXXDestructorDecl>(function)) {
        split.entry_points.push_back(
            {symbols.getName(function), is_local, Has(*function, Keyword::kGlobal)});
        continue;
      }
      for (std::string& name : symbols.getAllManglings(function)) {
        split.entry_points.push_back({std::move(name), is_local, false});
      }
    }
  }

  CompilerInstance& compiler_;
  const Options options_;
  AddressSpaces spaces_;
  Definitions definitions_;
  std::set<const FunctionDecl*> seen_;
  std::vector<const FunctionDecl*> written_kernels_;
  std::string default_tiling_;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& arguments) override {
    for (const StringRef argument : arguments) {
      const auto [name, value] = argument.split('=');
      if (name == "pass") options_.pass = static_cast<Pass>(std::stoi(value.str()));
      if (name == "cores") options_.cores = static_cast<Cores>(std::stoi(value.str()));
      if (name == "architecture") options_.target.architecture = std::stoi(value.str());
      if (name == "release") options_.target.release = vendor::ParseRelease(value);
      if (name == "only_warns") options_.only_warns = true;
      if (name == "is_operator") options_.is_operator = true;
      if (name == "include_directory") options_.include_directory = value.str();
      if (name == "unit") options_.unit = value.str();
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef /*file*/) override {
    return std::make_unique<Consumer>(compiler, options_);
  }

  Options options_;
};

const FrontendPluginRegistry::Add<Action> kRegistration("ascsim", "Ascend C");

}  // namespace
}  // namespace ascsim::frontend
