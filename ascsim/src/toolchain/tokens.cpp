#include "toolchain/tokens.h"

#include <algorithm>
#include <string>

namespace ascsim::toolchain {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsWordCharacter(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

size_t LengthThrough(std::string_view text, std::string_view closer, size_t from) {
  const size_t found = text.find(closer, from);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

size_t QuotedLength(std::string_view text) {
  size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

// `quote` is the place of the first quotation mark of R"tag(...)tag".
size_t RawStringLength(std::string_view text, size_t quote) {
  const size_t open = text.find('(', quote);
  if (open == std::string_view::npos) return text.size();
  std::string closer = ")";
  closer.append(text.substr(quote + 1, open - quote - 1)).append("\"");
  return LengthThrough(text, closer, open);
}

size_t NumberLength(std::string_view text) {
  size_t at = 1;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    const bool exponent_sign =
        (c == '+' || c == '-') && std::string_view("eEpP").find(text[at - 1]) != std::string::npos;
    const bool separator = c == '\'' && at + 1 < text.size() && IsWordCharacter(text[at + 1]);
    if (!IsWordCharacter(c) && c != '.' && !exponent_sign && !separator) break;
  }
  return at;
}

Token NextToken(std::string_view text) {
  const char first = text.front();
  if (first == '#') return {Token::Kind::kDirective, text.substr(0, text.find('\n'))};
  if (first == '"' || first == '\'') {
    return {Token::Kind::kLiteral, text.substr(0, QuotedLength(text))};
  }
  if (IsDigit(first)) return {Token::Kind::kNumber, text.substr(0, NumberLength(text))};
  if (!IsWordCharacter(first)) return {Token::Kind::kPunctuation, text.substr(0, 1)};
  const size_t length = std::find_if_not(text.begin(), text.end(), IsWordCharacter) - text.begin();
  const std::string_view word = text.substr(0, length);
  if (text.substr(length).starts_with('"') &&
      (word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R")) {
    return {Token::Kind::kLiteral, text.substr(0, RawStringLength(text, length))};
  }
  return {Token::Kind::kWord, word};
}

}  // namespace

std::vector<Token> Tokenize(std::string_view source) {
  std::vector<Token> tokens;
  while (!source.empty()) {
    if (IsSpace(source.front())) {
      source.remove_prefix(1);
    } else if (source.starts_with("//")) {
      source.remove_prefix(LengthThrough(source, "\n", 2));
    } else if (source.starts_with("/*")) {
      source.remove_prefix(LengthThrough(source, "*/", 2));
    } else {
      tokens.push_back(NextToken(source));
      source.remove_prefix(tokens.back().text.size());
    }
  }
  return tokens;
}

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string LowerCase(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::string UpperCase(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

std::string BareName(const std::string& name) {
  std::string bare = LowerCase(name);
  std::erase(bare, '_');
  return bare;
}

}  // namespace ascsim::toolchain
