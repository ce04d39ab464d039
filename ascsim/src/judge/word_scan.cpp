#include "judge/word_scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace ascsim::judge {
namespace {

enum class Ban : uint8_t {
  kAnywhere,  // As a whole word, in a comment too.
  kInCode,    // As a name. Accepted entries have these in their prose.
  kReported,  // By one log alone.
};

struct Word {
  std::string_view text;
  Ban ban;
};

// From entrants' logs; the organiser publishes no list.
constexpr Word kWords[] = {
    {"cerr", Ban::kAnywhere},   {"cout", Ban::kAnywhere},    {"dlopen", Ban::kAnywhere},
    {"dlsym", Ban::kAnywhere},  {"fprintf", Ban::kAnywhere}, {"freopen", Ban::kAnywhere},
    {"printf", Ban::kAnywhere}, {"syscall", Ban::kAnywhere}, {"asm", Ban::kInCode},
    {"puts", Ban::kInCode},     {"write", Ban::kInCode},     {"dump", Ban::kReported},
    {"print", Ban::kReported}};

bool IsInName(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// "DumpTensor" has the parts "Dump" and "Tensor"; "VECOUT" has one.
size_t LengthOfWordPart(std::string_view text) {
  size_t length = 0;
  const auto at = [&](size_t i) { return static_cast<unsigned char>(text[i]); };
  while (length < text.size() && std::isalpha(at(length)) != 0 &&
         !(length > 0 && std::islower(at(length - 1)) != 0 && std::isupper(at(length)) != 0)) {
    ++length;
  }
  return length;
}

}  // namespace

std::vector<Finding> ScanWords(const Sources& sources) {
  std::vector<Finding> findings;
  for (const Sources::File& file : sources.files()) {
    const std::string& text = file.text;
    std::set<const char*> names;
    for (const toolchain::Token& token : TokensOf(text)) {
      if (token.kind == toolchain::Token::Kind::kWord) names.insert(token.text.data());
    }
    std::set<std::pair<std::string, bool>> reported;
    for (size_t at = 0, length = 0; at < text.size(); at += std::max<size_t>(1, length)) {
      length = LengthOfWordPart(std::string_view(text).substr(at));
      const std::string spelled = text.substr(at, length);
      const std::string lower = toolchain::LowerCase(spelled);
      const Word* word = std::ranges::find(kWords, lower, &Word::text);
      if (word == std::end(kWords)) continue;
      const bool is_whole = (at == 0 || !IsInName(text[at - 1])) && !IsInName(text[at + length]);
      const bool is_name = spelled == lower && names.contains(&text[at]);
      const bool is_banned =
          is_whole && (word->ban == Ban::kAnywhere || (word->ban == Ban::kInCode && is_name));
      if (!reported.emplace(lower, is_banned).second) continue;
      findings.push_back(
          {"rejected-word", is_banned ? "error" : "warning", file.path, LineOf(text, &text[at]),
           is_banned ? fmt::format("the contest's text scan rejects '{}', even in a comment\n"
                                   "  fix: remove it before you upload",
                                   spelled)
                     : fmt::format("some entrants report that the contest's text scan rejects "
                                   "'{}', even in a comment or inside a name",
                                   lower)});
    }
  }
  return findings;
}

}  // namespace ascsim::judge
