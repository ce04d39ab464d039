#include "judge/source_hints.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <set>

namespace ascsim::judge {
namespace {

using toolchain::Token;

constexpr size_t kMostConstants = 256;

std::vector<std::string_view> TextsOf(const Sources& sources, const NamedValues& macros) {
  std::vector<std::string_view> texts;
  for (const auto& [name, value] : macros) texts.emplace_back(value);
  for (const Sources::File& file : sources.files()) texts.emplace_back(file.text);
  return texts;
}

int64_t WholeNumber(const Token& token) {
  if (token.kind != Token::Kind::kNumber) return 0;
  std::string digits(token.text);
  std::erase(digits, '\'');
  char* end = nullptr;
  const int64_t value = std::strtoll(digits.c_str(), &end, 0);
  return std::string_view(end).find_first_not_of("uUlL") == std::string_view::npos ? value : 0;
}

// Those with a fraction or an exponent come first.
std::vector<double> ConstantsIn(const Sources& sources, const NamedValues& macros) {
  std::set<std::pair<bool, double>> found;
  for (const std::string_view text : TextsOf(sources, macros)) {
    for (const Token& token : TokensOf(text)) {
      if (token.kind != Token::Kind::kNumber) continue;
      // From the text itself, since a token may end at an exponent's sign or start after the point.
      const char* start = token.text.data();
      if (start > text.data() && start[-1] == '.') --start;
      const double value = std::strtod(start, nullptr);
      if (std::isnormal(value)) found.emplace(WholeNumber(token) != 0, value);
    }
  }
  std::vector<double> constants;
  for (const auto& [is_whole, value] : found) {
    if (constants.size() < kMostConstants && std::ranges::count(constants, value) == 0) {
      constants.push_back(value);
    }
  }
  return constants;
}

}  // namespace

std::vector<int64_t> LengthsIn(const Sources& sources, const NamedValues& macros) {
  constexpr int64_t kLargest = int64_t{1} << 31;
  std::set<int64_t> numbers;
  for (const std::string_view text : TextsOf(sources, macros)) {
    const std::vector<Token> tokens = TokensOf(text);
    for (size_t i = 0; i < tokens.size(); ++i) {
      const auto number_at = [&](size_t ahead) {
        return i + ahead < tokens.size() ? std::min(WholeNumber(tokens[i + ahead]), kLargest) : 0;
      };
      // Sizes are often spelled 64 * 1024 or 1 << 20.
      for (int64_t value = number_at(0); value > 0 && value < kLargest;) {
        numbers.insert(value);
        if (number_at(2) > 0 && tokens[i + 1].Is("*")) {
          value *= number_at(2);
          i += 2;
        } else if (number_at(3) > 0 && tokens[i + 1].Is("<") && tokens[i + 2].Is("<")) {
          value <<= std::min<int64_t>(number_at(3), 31);
          i += 3;
        } else {
          break;
        }
      }
    }
  }
  return {numbers.begin(), numbers.end()};
}

std::vector<SourceValue> ValuesIn(const Sources& sources, const NamedValues& macros) {
  std::vector<double> joins = ConstantsIn(sources, macros);
  for (size_t at = 0, count = joins.size(); at < count; ++at) {
    joins.insert(joins.end(), {joins[at] * std::numbers::sqrt2, std::sqrt(joins[at])});
  }
  std::vector<SourceValue> values;
  const auto add_all = [&](double factor, int units) {
    for (const double join : joins) {
      values.insert(values.end(), {{join * factor, units}, {-join * factor, units}});
    }
  };
  for (const int units : {0, 1, -1, 2, -2}) add_all(1, units);
  for (int exponent = -20; exponent <= -4; exponent += 2) {
    add_all(1 + std::ldexp(1, exponent), 0);
    add_all(1 - std::ldexp(1, exponent), 0);
  }
  return values;
}

}  // namespace ascsim::judge
