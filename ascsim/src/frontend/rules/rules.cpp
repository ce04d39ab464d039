#include "frontend/rules/rules.h"

namespace ascsim::frontend {

using namespace clang;

bool Context::IsDeviceApi(const Decl& declaration) const {
  const PresumedLoc place = ast.getSourceManager().getPresumedLoc(declaration.getLocation());
  std::string_view path = place.isValid() ? place.getFilename() : "";
  if (!path.starts_with(options.include_directory + "/")) return false;
  path.remove_prefix(options.include_directory.size() + 1);
  constexpr std::string_view kHostHeaders[] = {"acl/",    "graph/",    "register/",
                                               "tiling/", "securec.h", "ascsim/session.h"};
  return llvm::none_of(kHostHeaders, [&](std::string_view host) { return path.starts_with(host); });
}

void Context::Refuse(const Node& node, const Refusal& refusal) {
  const auto* value = dyn_cast<Expr>(node.statement);
  reporter.Report(value != nullptr ? value->getExprLoc() : node.statement->getBeginLoc(),
                  node.function, refusal);
}

void Context::Refuse(const Variable& variable, const Refusal& refusal) {
  reporter.Report(variable.declaration->getLocation(), variable.function, refusal);
}

void CheckDeviceCode(Context& context, const Definitions& definitions) {
  std::vector<Body> bodies;
  for (FunctionDecl* function : definitions.functions) {
    if (RunsOnDevice(*function)) bodies.emplace_back(*function);
  }
  TraceCalls(context, bodies);
  CheckKernels(context, bodies);
  for (const Body& body : bodies) {
    // A function for both sides is device code only if a kernel runs it.
    if (!RunsOnlyOnDevice(*body.function) && !body.is_reached) continue;
    for (const auto check : {CheckLanguage, CheckCalls, CheckStorage, CheckScalars, CheckPointers,
                             CheckVectorCode, CheckApiUse}) {
      check(context, body);
    }
  }
  for (const VarDecl* variable : definitions.variables) CheckGlobalVariable(context, *variable);
  for (const SourceLocation place : context.spaces.doubled()) {
    context.reporter.Report(place, nullptr,
                            {"a type has two address spaces", "keep the one where the data lies"});
  }
}

void CheckHostCode(Context& context, const Definitions& definitions) {
  const SourceManager& sources = context.ast.getSourceManager();
  for (FunctionDecl* function : definitions.functions) {
    if (RunsOnDevice(*function) || sources.isInSystemHeader(function->getLocation())) continue;
    CheckHostCalls(context, Body(*function));
  }
}

}  // namespace ascsim::frontend
