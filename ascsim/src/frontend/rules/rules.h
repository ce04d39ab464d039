// What the vendor's compiler refuses, a family to a file. docs/ascsim-compiler.md lists the rules
// with their evidence.
#pragma once

#include <vector>

#include "frontend/address_spaces.h"
#include "frontend/body.h"
#include "frontend/keywords.h"
#include "frontend/options.h"
#include "frontend/reporter.h"

namespace ascsim::frontend {

struct Context {
  clang::ASTContext& ast;
  const Options& options;
  const AddressSpaces& spaces;
  Reporter reporter;

  bool is_910b() const { return options.target.architecture == 2201; }

  // Declared by kernel_operator.h, or by another of ascsim's headers for device code.
  bool IsDeviceApi(const clang::Decl& declaration) const;

  void Refuse(const Node& node, const Refusal& refusal);
  void Refuse(const Variable& variable, const Refusal& refusal);
};

// Whether the optimiser may remove the statement before the back end sees it.
inline bool MayBeRemoved(const Body& body, const Node& node) {
  return node.may_be_folded && !Has(*body.function, Keyword::kGlobal);
}

// Each of these takes a device function.
void CheckApiUse(Context& context, const Body& body);
void CheckCalls(Context& context, const Body& body);
void CheckLanguage(Context& context, const Body& body);
void CheckPointers(Context& context, const Body& body);
void CheckScalars(Context& context, const Body& body);
void CheckStorage(Context& context, const Body& body);
void CheckVectorCode(Context& context, const Body& body);

// Sets Body::is_reached, and refuses recursion.
void TraceCalls(Context& context, std::vector<Body>& bodies);
void CheckKernels(Context& context, const std::vector<Body>& bodies);
void CheckGlobalVariable(Context& context, const clang::VarDecl& variable);
void CheckHostCalls(Context& context, const Body& body);

// The definitions of a translation unit that have nothing left to instantiate.
struct Definitions {
  std::vector<clang::FunctionDecl*> functions;
  std::vector<const clang::VarDecl*> variables;
};

void CheckDeviceCode(Context& context, const Definitions& definitions);
void CheckHostCode(Context& context, const Definitions& definitions);

}  // namespace ascsim::frontend
