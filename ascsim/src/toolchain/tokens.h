#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::toolchain {

// Just enough of C++'s lexical grammar to find launches. Punctuation comes
// one character at a time; a directive is one token up to the end of its line.
struct Token {
  enum class Kind : uint8_t { kWord, kNumber, kLiteral, kPunctuation, kDirective };

  Kind kind;
  std::string_view text;  // Points into the source.

  bool Is(std::string_view spelling) const { return text == spelling; }
};

// Skips comments. Never fails: the compiler reports what is malformed.
std::vector<Token> Tokenize(std::string_view source);

// As a string literal.
std::string Quoted(std::string_view text);

// These change ASCII letters only, whatever the locale.
std::string LowerCase(std::string text);
std::string UpperCase(std::string text);

// GeluV2 and gelu_v2 both give geluv2.
std::string BareName(const std::string& name);

}  // namespace ascsim::toolchain
