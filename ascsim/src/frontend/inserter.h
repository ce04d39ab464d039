// Builds the calls and variables that the front end adds to a function.
#pragma once

#include <clang/Sema/Sema.h>

#include <initializer_list>
#include <vector>

namespace ascsim::frontend {

class Inserter {
 public:
  Inserter(clang::Sema& sema, clang::FunctionDecl& function)
      : sema_(sema), ast_(sema.getASTContext()), scope_(sema, &function) {}

  clang::Expr* Number(int64_t value, clang::SourceLocation place) const;
  clang::Expr* Text(llvm::StringRef text, clang::SourceLocation place) const;

  // Null if the source has not included the function's header, and so has no use for the call.
  clang::Expr* Call(std::initializer_list<llvm::StringRef> path,
                    std::vector<clang::Expr*> arguments, clang::SourceLocation place);

  // A block that holds `object` in a variable of `function` for as long as `statement` runs.
  clang::Stmt* Scoped(clang::Expr* object, clang::Stmt* statement, clang::FunctionDecl& function);
  clang::Stmt* Sequence(clang::Stmt* first, clang::Stmt* statement) const;

 private:
  clang::Sema& sema_;
  clang::ASTContext& ast_;
  const clang::Sema::SynthesizedFunctionScope scope_;
};

}  // namespace ascsim::frontend
