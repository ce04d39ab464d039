#include "toolchain/vector_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "toolchain/kernel_scan.h"

namespace ascsim::toolchain {
namespace {

constexpr int kWhollyUnrolled = 0;

Replacement After(const Token& token, std::string text) {
  return {token.text.substr(token.text.size()), std::move(text)};
}

int UnrollFactor(const std::vector<Token>& tokens, size_t loop) {
  for (; loop > 0 && tokens[loop - 1].kind == Token::Kind::kDirective; --loop) {
    const std::vector<Token> words = Tokenize(tokens[loop - 1].text.substr(1));
    if (words.size() < 2 || !words[0].Is("pragma") || !words[1].Is("unroll")) continue;
    if (words.size() == 2) return kWhollyUnrolled;
    const Token& factor = words[words[2].Is("(") && words.size() > 3 ? 3 : 2];
    return std::clamp(std::strtol(std::string(factor.text).c_str(), nullptr, 0), 1L, 1L << 16);
  }
  return 1;
}

void MarkLoop(const std::vector<Token>& tokens, size_t loop, std::vector<Replacement>& marks) {
  const int unroll = UnrollFactor(tokens, loop);
  const size_t close = FindCloser(tokens, loop + 1);
  if (unroll == kWhollyUnrolled || close >= tokens.size()) return;
  int semicolons = 0;
  for (size_t at = loop + 2; at < close; ++at) {
    if (tokens[at].Is("(") || tokens[at].Is("{")) {
      at = FindCloser(tokens, at);
    } else if (tokens[at].Is(";") && ++semicolons == 2) {
      marks.push_back(After(tokens[at], fmt::format(" ::ascsim::reg::CloseTrip({}){}", unroll,
                                                    at + 1 < close ? "," : "")));
    }
  }
}

struct Body {
  size_t open = 0;  // Zero: only a declaration.
  std::string_view name;
};

Body FindBody(const std::vector<Token>& tokens, size_t from) {
  Body body;
  for (size_t at = from; at < tokens.size() && !tokens[at].Is(";"); ++at) {
    if (tokens[at].Is("{")) return {at, body.name};
    if (tokens[at].Is("<")) body.name = body.name.empty() ? tokens[at - 1].text : body.name;
    if (!tokens[at].Is("(")) continue;
    if (body.name.empty() && !tokens[at - 1].Is("__attribute__")) body.name = tokens[at - 1].text;
    at = FindCloser(tokens, at);
  }
  return {};
}

}  // namespace

std::vector<Replacement> MarkVectorCode(const std::vector<Token>& tokens) {
  std::vector<Replacement> marks;
  size_t vector_code_end = 0;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.kind != Token::Kind::kWord) continue;
    if (at < vector_code_end && token.Is("for") && tokens[at + 1].Is("("))
      MarkLoop(tokens, at, marks);
    const bool is_function = token.Is("__ascsim_vector_function__");
    if (is_function || token.Is("__ascsim_vector_callee__")) {
      marks.push_back({token.text, ""});
    } else if (!token.Is("ascsim_in_vector_scope") || !tokens[at + 1].Is(")")) {
      continue;
    }
    const Body body = FindBody(tokens, at + 1);
    if (body.open == 0) continue;
    vector_code_end = std::max(vector_code_end, FindCloser(tokens, body.open));
    if (is_function) {
      marks.push_back(After(
          tokens[body.open],
          fmt::format(" const ::ascsim::reg::FunctionScope ascsim_function(\"{}\");", body.name)));
    }
  }
  return marks;
}

}  // namespace ascsim::toolchain
