#include "toolchain/rewriter.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

class Edits {
 public:
  // `span` points into the source.
  void Replace(std::string_view span, std::string text) {
    edits_.push_back({span, std::move(text)});
  }
  void InsertBefore(const Token& token, std::string text) {
    Replace(token.text.substr(0, 0), std::move(text));
  }

  std::string ApplyTo(std::string_view source) {
    std::stable_sort(edits_.begin(), edits_.end(),
                     [](const Edit& a, const Edit& b) { return a.span.data() < b.span.data(); });
    std::string result;
    const char* copied = source.data();
    for (const Edit& edit : edits_) {
      if (edit.span.data() > copied) result.append(copied, edit.span.data());
      result += edit.text;
      copied = std::max(copied, edit.span.data() + edit.span.size());
    }
    return result.append(copied, source.data() + source.size());
  }

 private:
  struct Edit {
    std::string_view span;
    std::string text;
  };
  std::vector<Edit> edits_;
};

// The place of the bracket that closes the one at `open`, or tokens.size().
size_t FindCloser(const std::vector<Token>& tokens, size_t open) {
  int depth = 0;
  for (size_t at = open; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.Is("(") || token.Is("[") || token.Is("{")) ++depth;
    if ((token.Is(")") || token.Is("]") || token.Is("}")) && --depth == 0) return at;
  }
  return tokens.size();
}

bool Touches(const Token& left, const Token& right) {
  return left.text.data() + left.text.size() == right.text.data();
}

// The tokens on one line.
std::string Spell(const std::vector<Token>& tokens, size_t first, size_t end) {
  std::string text;
  for (size_t at = first; at < end; ++at) {
    if (at > first && !Touches(tokens[at - 1], tokens[at])) text += ' ';
    text += tokens[at].text;
  }
  return text;
}

bool IsTriple(const std::vector<Token>& tokens, size_t at, std::string_view bracket) {
  return at + 2 < tokens.size() && tokens[at].Is(bracket) && tokens[at + 1].Is(bracket) &&
         tokens[at + 2].Is(bracket);
}

// The place of the `(`, `[` or `<` that the token at `closer` closes.
std::optional<size_t> FindOpener(const std::vector<Token>& tokens, size_t closer) {
  const bool angled = tokens[closer].Is(">");
  int rounds = 0;
  int angles = 0;
  for (size_t at = closer; at > 0 && !tokens[at].Is(";"); --at) {
    const Token& token = tokens[at];
    if (token.Is(")") || token.Is("]")) ++rounds;
    if (token.Is("(") || token.Is("[")) --rounds;
    if (angled && rounds == 0) {
      const bool shift = token.Is("<") && (tokens[at - 1].Is("<") || tokens[at + 1].Is("<"));
      const bool arrow = token.Is(">") && tokens[at - 1].Is("-");
      const bool comparison = tokens[at + 1].Is("=");
      if (token.Is(">") && !arrow && !comparison) ++angles;
      if (token.Is("<") && !shift && !comparison) --angles;
    }
    if (rounds == 0 && angles == 0) return at;
  }
  return std::nullopt;
}

bool IsName(const Token& token) {
  return token.kind == Token::Kind::kWord && !token.Is("return") && !token.Is("else") &&
         !token.Is("do") && !token.Is("if") && !token.Is("while") && !token.Is("for");
}

// Walks back over an expression such as `ns::kernel<T, (N > 1)>`, `table[i]` or `(*pointer)`.
std::optional<size_t> FindCalleeStart(const std::vector<Token>& tokens, size_t end) {
  size_t start = end;
  while (start > 2) {
    const Token& last = tokens[start - 1];
    if (last.Is(">") || last.Is("]") || last.Is(")")) {
      const std::optional<size_t> opener = FindOpener(tokens, start - 1);
      if (!opener) return std::nullopt;
      start = *opener;
      if (last.Is(")") && !IsName(tokens[start - 1])) return start;
      continue;
    }
    if (!IsName(last)) break;
    --start;
    const bool scope = tokens[start - 1].Is(":") && tokens[start - 2].Is(":");
    if (scope || (tokens[start - 1].Is(">") && tokens[start - 2].Is("-"))) {
      start -= 2;
      if (start == 0 || (!IsName(tokens[start - 1]) && !tokens[start - 1].Is(">"))) return start;
    } else if (tokens[start - 1].Is(".")) {
      --start;
    } else {
      break;
    }
  }
  return start < end ? std::optional(start) : std::nullopt;
}

// The place of the `>>>` that is followed by the arguments.
std::optional<size_t> FindConfigurationEnd(const std::vector<Token>& tokens, size_t first) {
  for (size_t at = first; at + 3 < tokens.size() && !tokens[at].Is(";"); ++at) {
    if (tokens[at].Is("(") || tokens[at].Is("[") || tokens[at].Is("{")) {
      at = FindCloser(tokens, at);
    } else if (IsTriple(tokens, at, ">") && tokens[at + 3].Is("(")) {
      return at;
    }
  }
  return std::nullopt;
}

// The word before the parameters of the kernel whose `__global__` is at `marker`.
std::string_view KernelName(const std::vector<Token>& tokens, size_t marker) {
  for (size_t at = marker + 1; at < tokens.size() && !tokens[at].Is(";"); ++at) {
    if (!tokens[at].Is("(")) continue;
    if (!tokens[at - 1].text.starts_with("__")) return tokens[at - 1].text;
    at = FindCloser(tokens, at);  // As of __mix__(1, 2).
  }
  return {};
}

bool IsKernelTemplate(const std::vector<Token>& tokens, std::string_view name) {
  bool is_template = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].Is(";") || tokens[at].Is("}")) is_template = false;
    if (tokens[at].Is("template")) is_template = true;
    if (is_template && tokens[at].Is("__global__") && KernelName(tokens, at) == name) return true;
  }
  return false;
}

// The first token and the end of each argument. None where a comma may be a template's, or there
// may be a pack.
std::vector<std::pair<size_t, size_t>> SplitArguments(const std::vector<Token>& tokens,
                                                      size_t open) {
  const size_t close = FindCloser(tokens, open);
  std::vector<std::pair<size_t, size_t>> spans = {{open + 1, close}};
  int angles = 0;
  for (size_t at = open + 1; at < close; ++at) {
    const Token& token = tokens[at];
    if (token.Is("(") || token.Is("[") || token.Is("{")) at = FindCloser(tokens, at);
    angles = std::max(0, angles + (token.Is("<") ? 1 : 0) - (token.Is(">") ? 1 : 0));
    if (IsTriple(tokens, at, ".") || (token.Is(",") && angles > 0)) return {};
    if (!token.Is(",")) continue;
    spans.back().second = at;
    spans.emplace_back(at + 1, close);
  }
  return spans;
}

// A launch's arguments are evaluated once, and then passed to the kernel for each block.
struct Forwarding {
  std::string parameters = "auto&... ascsim_arguments";
  std::string arguments = "ascsim_arguments...";
};

// A null constant or a braced list has no type by which it could be forwarded to a template. It
// moves into the call of the kernel, and a zero keeps its place.
Forwarding MoveUntypedArguments(const std::vector<Token>& tokens, size_t open, Edits& edits) {
  std::vector<std::string> parameters, arguments;
  bool has_moved = false;
  for (const auto& [first, end] : SplitArguments(tokens, open)) {
    if (first >= end) return {};
    const Token& start = tokens[first];
    const bool moves = start.Is("{") || (end == first + 1 && (start.Is("__null") || start.Is("0")));
    const std::string name = fmt::format("ascsim_argument{}", arguments.size());
    parameters.push_back(moves ? "int" : "auto& " + name);
    arguments.push_back(moves ? Spell(tokens, first, end) : name);
    for (size_t at = first; moves && at < end; ++at) {
      edits.Replace(tokens[at].text, at == first ? "0" : "");
    }
    has_moved = has_moved || moves;
  }
  if (!has_moved) return {};
  parameters.push_back(Forwarding().parameters);  // It is empty, but marks the lambda as a launch.
  return {fmt::to_string(fmt::join(parameters, ", ")), fmt::to_string(fmt::join(arguments, ", "))};
}

void RewriteLaunches(const std::vector<Token>& tokens, Edits& edits) {
  for (size_t open = 1; open < tokens.size(); ++open) {
    if (!IsTriple(tokens, open, "<") || tokens[open - 1].Is("operator")) continue;
    const std::optional<size_t> start = FindCalleeStart(tokens, open);
    const std::optional<size_t> close = FindConfigurationEnd(tokens, open + 3);
    if (!start || !close) continue;  // The compiler will say what is wrong, and where.
    const std::string callee = Spell(tokens, *start, open);
    const Forwarding forwarding = IsKernelTemplate(tokens, tokens[open - 1].text)
                                      ? MoveUntypedArguments(tokens, *close + 3, edits)
                                      : Forwarding();
    edits.InsertBefore(
        tokens[*start],
        fmt::format(" ::ascsim::launch::Configure(::ascsim::kThisBuild, {}, "
                    "[](auto ascsim_signature) -> decltype(ascsim_signature({})) {{ return {{}}; }}"
                    ", [&]({}) {{ ",
                    Quoted(callee), callee, forwarding.parameters));
    for (size_t i = 0; i < 3; ++i) {
      edits.Replace(tokens[open + i].text, i == 0 ? "(" + forwarding.arguments + "); }, " : "");
      edits.Replace(tokens[*close + i].text, i == 0 ? ")" : "");
    }
    open = *close;
  }
}

// The vendor's compiler builds a kernel once for each tiling key, so there it is a constant.
void MakeKeyBranchesOrdinary(const std::vector<Token>& tokens, Edits& edits) {
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].Is("constexpr") || !tokens[at - 1].Is("if")) continue;
    const size_t end = FindCloser(tokens, at + 1);
    for (size_t inside = at + 4; inside < end; ++inside) {
      const bool is_key = (tokens[inside].Is("BranchFor") || tokens[inside].Is("TilingKey")) &&
                          tokens[inside - 3].Is("op");
      if (is_key) {
        edits.Replace(tokens[at].text, std::string(tokens[at].text.size(), ' '));
        break;
      }
    }
  }
}

void MoveLambdaKeywords(const std::vector<Token>& tokens, Edits& edits) {
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    const Token& keyword = tokens[at];
    if (!tokens[at - 1].Is("]") || !tokens[at + 1].Is("(") ||
        !(keyword.Is("__aicore__") || keyword.Is("__simd_callee__"))) {
      continue;
    }
    const size_t closer = FindCloser(tokens, at + 1);
    if (closer == tokens.size()) return;
    edits.Replace(keyword.text, "");
    edits.Replace(tokens[closer].text, ") " + std::string(keyword.text));
  }
}

// Clang has a __bf16 of its own, and `[aicore]` is not C++.
void ModerniseSpellings(const std::vector<Token>& tokens, Edits& edits) {
  for (size_t at = 2; at + 2 < tokens.size(); ++at) {
    if (tokens[at].Is("__bf16")) edits.Replace(tokens[at].text, "bfloat16_t");
    // An array's index is followed by punctuation, and a qualifier by the rest of a declaration.
    if (tokens[at].Is("aicore") && tokens[at - 1].Is("[") && tokens[at + 1].Is("]") &&
        (tokens[at + 2].kind == Token::Kind::kWord || tokens[at + 2].Is("~"))) {
      edits.Replace(tokens[at - 1].text, " ");
      edits.Replace(tokens[at].text, "__aicore__");
      edits.Replace(tokens[at + 1].text, " ");
    }
  }
}

bool IsCLibraryName(const std::string& name) {
  static void* const math_library = dlopen("libm.so.6", RTLD_LAZY);  // It brings libc along.
  return dlsym(math_library != nullptr ? math_library : RTLD_DEFAULT, name.c_str()) != nullptr;
}

void GiveCppLinkage(const std::vector<Token>& tokens, size_t marker, Edits& edits) {
  size_t first = marker;
  for (; first > 0; --first) {
    const Token& before = tokens[first - 1];
    if (before.Is("\"C\"")) return edits.Replace(before.text, "\"C++\"");
    if (before.Is("static") || before.Is("extern") || before.Is("template")) return;
    if (before.Is(";") || before.Is("{") || before.Is("}")) break;
  }
  edits.InsertBefore(tokens[first], "extern \"C++\" ");  // It may be in an extern "C" block.
}

void FreeKernelsFromTheCLibrary(const std::vector<Token>& tokens, Edits& edits) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].Is("__global__") && IsCLibraryName(std::string(KernelName(tokens, at)))) {
      GiveCppLinkage(tokens, at, edits);
    }
  }
}

bool HasAnyOf(std::string_view text, std::initializer_list<const char*> words) {
  return std::ranges::any_of(
      words, [&](const char* word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace

std::string RewriteAscendC(std::string_view preprocessed) {
  std::vector<Token> tokens = Tokenize(preprocessed);
  std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::kDirective; });
  Edits edits;
  FreeKernelsFromTheCLibrary(tokens, edits);
  RewriteLaunches(tokens, edits);
  MakeKeyBranchesOrdinary(tokens, edits);
  MoveLambdaKeywords(tokens, edits);
  ModerniseSpellings(tokens, edits);
  return edits.ApplyTo(preprocessed);
}

bool HasDeviceCode(std::string_view preprocessed) {
  return HasAnyOf(preprocessed, {"__global__", "__aicore__", "__simd_"});
}

bool AsksForCubeCores(std::string_view preprocessed) {
  bool is_users = false;
  for (const Token& token : Tokenize(preprocessed)) {
    if (token.kind == Token::Kind::kDirective && token.text.starts_with("# ")) {
      is_users = !token.text.ends_with(" 3") && !token.text.ends_with(" 3 4");  // A system header.
    } else if (is_users && HasAnyOf(token.text, {"__cube__", "__mix__", "KERNEL_TYPE_AIC_",
                                                 "KERNEL_TYPE_MIX_AIC_", "Mmad", "Matmul"})) {
      return true;
    }
  }
  return false;
}

}  // namespace ascsim::toolchain
