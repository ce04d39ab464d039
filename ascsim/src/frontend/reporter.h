// Refusals are Clang's own diagnostics, so they show the source and count as its errors do.
#pragma once

#include <clang/AST/ASTContext.h>

#include <cstdint>
#include <set>
#include <string>

#include "frontend/options.h"

namespace ascsim::frontend {

// Whether the vendor's compiler is known to refuse, or the evidence is thin or divided.
enum class Evidence : uint8_t { kCertain, kUncertain };

struct Refusal {
  std::string reason;
  std::string fix;
  Evidence evidence = Evidence::kCertain;
  const char* id = "illegal-device-code";
};

inline Evidence CertainIf(bool is_certain) {
  return is_certain ? Evidence::kCertain : Evidence::kUncertain;
}

class Reporter {
 public:
  Reporter(clang::ASTContext& ast, const Options& options) : ast_(ast), options_(options) {}

  // `function` holds the place. If it is a template's instance, a note says which.
  void Report(clang::SourceLocation place, const clang::FunctionDecl* function,
              const Refusal& refusal);

  // As an author would write them.
  std::string Quoted(const clang::NamedDecl& declaration) const;
  std::string Spelled(clang::QualType type) const;

 private:
  clang::ASTContext& ast_;
  const Options& options_;
  std::set<std::string> said_;
};

}  // namespace ascsim::frontend
