#include "frontend/reporter.h"

#include <clang/Basic/SourceManager.h>

namespace ascsim::frontend {

using namespace clang;

void Reporter::Report(SourceLocation place, const FunctionDecl* function, const Refusal& refusal) {
  const PresumedLoc line = ast_.getSourceManager().getPresumedLoc(place);
  if (line.isInvalid()) return;
  // One line may be met in many instances of a template, and hold the same slip twice.
  if (!said_.insert(line.getFilename() + std::to_string(line.getLine()) + refusal.reason).second) {
    return;
  }
  DiagnosticsEngine& engine = ast_.getDiagnostics();
  const auto say = [&](SourceLocation at, DiagnosticsEngine::Level level, const std::string& text) {
    engine.Report(at, engine.getCustomDiagID(level, "%0")) << text;
  };
  const bool is_certain = refusal.evidence == Evidence::kCertain;
  const bool is_error = is_certain && !options_.only_warns;
  if (!is_error && engine.getIgnoreAllWarnings() && options_.pass != Pass::kHost) return;
  say(place, is_error ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning,
      refusal.reason + (is_certain ? "" : "; the vendor's compiler may refuse this") + " [" +
          refusal.id + "]");
  say({}, DiagnosticsEngine::Note, "fix: " + refusal.fix);
  if (function != nullptr && function->isTemplateInstantiation()) {
    std::string name;
    llvm::raw_string_ostream stream(name);
    function->getNameForDiagnostic(stream, ast_.getPrintingPolicy(), /*Qualified=*/true);
    say(function->getPointOfInstantiation(), DiagnosticsEngine::Note,
        "this is in '" + name + "', which is used here");
  }
}

std::string Reporter::Quoted(const NamedDecl& declaration) const {
  std::string name;
  llvm::raw_string_ostream stream(name);
  PrintingPolicy policy = ast_.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  declaration.printQualifiedName(stream, policy);
  return "'" + name + "'";
}

std::string Reporter::Spelled(QualType type) const {
  type = type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
  std::string name = type.getAsString(ast_.getPrintingPolicy());
  if (name == "ascsim::Float16<5>") return "half";
  if (name == "ascsim::Float16<8>") return "bfloat16_t";
  if (!type->isBuiltinType() || !type->isIntegerType() || type->isBooleanType()) return name;
  return (type->isUnsignedIntegerType() ? "uint" : "int") + std::to_string(ast_.getTypeSize(type)) +
         "_t";
}

}  // namespace ascsim::frontend
