// Which memory a pointer points into. On the model every address is the host's, so __gm__ and its
// kin are kept out of the types: this records where they stood, and follows them through
// expressions. What it cannot follow is unknown, and is never refused.
#pragma once

#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Preprocessor.h>

#include <map>
#include <optional>
#include <vector>

namespace ascsim::frontend {

// The qualifier's spelling. It is empty for a plain pointer, and absent where it is not known.
using Space = std::optional<llvm::StringRef>;

inline constexpr llvm::StringLiteral kGlobalMemory = "__gm__";
inline constexpr llvm::StringLiteral kUnifiedBuffer = "__ubuf__";

class AddressSpaces {
 public:
  // Defines the qualifiers as empty macros, and listens for them.
  explicit AddressSpaces(clang::Preprocessor& preprocessor);

  // The qualifier before a declaration's type or name, as in `__gm__ int x` and `__gm__ int* p`.
  Space WrittenOn(const clang::DeclaratorDecl& declaration) const;

  // Of a pointer or reference. For a function, of the one that it returns.
  Space PointeeOf(const clang::DeclaratorDecl& declaration) const;
  Space PointeeOf(const clang::Expr& pointer, const clang::FunctionDecl& user) const;
  Space ObjectOf(const clang::Expr& lvalue, const clang::FunctionDecl& user) const;

  // Where one type has two qualifiers.
  const std::vector<clang::SourceLocation>& doubled() const { return doubled_; }

 private:
  class Listener;

  void Note(clang::SourceLocation place, llvm::StringRef qualifier);
  Space Before(clang::SourceLocation place) const;
  Space PointeeOf(clang::TypeLoc pointer, const clang::FunctionDecl* user) const;
  bool MayHideQualifier(clang::QualType type, const clang::FunctionDecl* user) const;
  bool DeducesPointee(const clang::FunctionDecl& function) const;

  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  std::map<clang::SourceLocation, llvm::StringRef> by_next_token_;
  std::vector<clang::SourceLocation> doubled_;
  bool has_qualified_aliases_ = false;  // As in `using G = __gm__ float` or `F<__gm__ float>`.
};

}  // namespace ascsim::frontend
