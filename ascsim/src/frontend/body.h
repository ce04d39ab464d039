// A function's statements and variables as flat lists, each with what surrounds it.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

#include <vector>

namespace ascsim::frontend {

struct Surroundings {
  clang::FunctionDecl* function = nullptr;  // Inside a lambda, the lambda's.
  clang::Stmt* loop = nullptr;              // The innermost.
  bool in_switch = false;                   // A `break` leaves a switch, and not `loop`.
  bool in_vector_scope = false;             // Under __VEC_SCOPE__.
  bool is_constant = false;                 // The language has the compiler evaluate it.
  bool is_dead = false;                     // Under a false condition, or after a return.
  bool may_be_folded = false;               // Under a test of a key, which inlining may decide.

  bool is_executed() const { return !is_constant && !is_dead; }
};

struct Node : Surroundings {
  clang::Stmt* statement = nullptr;
  const clang::Stmt* parent = nullptr;
};

struct Variable : Surroundings {
  const clang::VarDecl* declaration = nullptr;
  const clang::Stmt* block = nullptr;
};

// A definition with nothing left to instantiate. Its lambdas are part of it.
struct Body {
  explicit Body(clang::FunctionDecl& definition);

  clang::FunctionDecl* function;
  std::vector<Node> nodes;  // Parents come first. Unevaluated operands are left out.
  std::vector<Variable> variables;
  bool is_reached = false;  // A kernel runs it.
};

// The function or constructor that a statement calls, if it is known.
const clang::FunctionDecl* CalleeOf(const clang::Stmt& statement);

// The variable, function or member that an expression names, if any.
const clang::ValueDecl* NamedBy(const clang::Stmt& statement);

bool IsConstant(const clang::Expr& expression, const clang::ASTContext& ast);

// The name of a class or of its template; empty for other types.
llvm::StringRef ClassName(clang::QualType type);

// Empty for operators and constructors.
llvm::StringRef PlainName(const clang::NamedDecl& declaration);

bool IsInNamespace(const clang::Decl& declaration, llvm::StringRef name);

}  // namespace ascsim::frontend
