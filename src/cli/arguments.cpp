#include "cli/arguments.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "core/names.h"

namespace ogive::cli {
namespace {

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

template <class T>
std::optional<T> ParseNumber(std::string_view text) {
  text = Trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// A Chinese keyboard gives the full-width comma.
std::string WithPlainCommas(std::string_view text) {
  constexpr std::string_view kFullWidth = "\xef\xbc\x8c";
  std::string plain(text);
  for (auto at = plain.find(kFullWidth); at != plain.npos; at = plain.find(kFullWidth)) {
    plain.replace(at, kFullWidth.size(), ",");
  }
  return plain;
}

}  // namespace

std::vector<int64_t> ParseShape(std::string_view text) {
  const std::string plain = WithPlainCommas(text);
  std::string_view rest = Trimmed(plain);
  if ((rest.starts_with('(') && rest.ends_with(')')) ||
      (rest.starts_with('[') && rest.ends_with(']'))) {
    rest = Trimmed(rest.substr(1, rest.size() - 2));
  }
  std::vector<int64_t> shape;
  int64_t product = 1;
  while (!rest.empty()) {
    const std::size_t end = rest.find_first_of(",x");
    const std::optional<int64_t> extent = ParseNumber<int64_t>(rest.substr(0, end));
    if (!extent || *extent < 0) {
      ThrowInvalid(fmt::format(
          "'{}' is not a shape; give whole numbers, such as 256,32, or '()' for 0-d", text));
    }
    if (__builtin_mul_overflow(product, std::max<int64_t>(*extent, 1), &product) ||
        product > int64_t{1} << 56) {
      ThrowInvalid(fmt::format("shape '{}' has more than the limit of 2^56 elements", text));
    }
    shape.push_back(*extent);
    rest = end == rest.npos ? "" : Trimmed(rest.substr(end + 1));
  }
  if (shape.size() > tensorio::kMaxRank) {
    ThrowInvalid(
        fmt::format("the shape has {} axes; the limit is {}", shape.size(), tensorio::kMaxRank));
  }
  return shape;
}

lab::Distribution ParseDistribution(std::string_view text) {
  using Kind = lab::Distribution::Kind;
  if (text == "normal") return {Kind::kNormal};
  if (text == "edges") return {Kind::kEdges};
  constexpr std::string_view kUniform = "uniform:";
  if (text.starts_with(kUniform)) {
    const std::string range = WithPlainCommas(text.substr(kUniform.size()));
    const std::size_t comma = range.find(',');
    const auto low = ParseNumber<double>(std::string_view(range).substr(0, comma));
    const auto high =
        comma == range.npos ? std::nullopt : ParseNumber<double>(range.substr(comma + 1));
    if (low && high && std::isfinite(*low) && std::isfinite(*high) && *low <= *high) {
      return {Kind::kUniform, *low, *high};
    }
  }
  ThrowInvalid(
      fmt::format("'{}' is not a distribution; choose normal, edges, or uniform:LO,HI with finite "
                  "LO <= HI, such as uniform:-3,3",
                  text));
}

Options OptionsOf(const Arguments& arguments) {
  const Approximate approximate = ParseApproximate(arguments.approximate);
  if (approximate == Approximate::kTanh && ParseOperator(arguments.op).curve == Curve::kErf) {
    ThrowInvalid("--approximate tanh is for the GELU operators, not " + arguments.op);
  }
  return {.accuracy = ParseAccuracy(arguments.accuracy),
          .approximate = approximate,
          .device = arguments.device};
}

lab::FileOptions FileOptionsOf(const Arguments& arguments) {
  lab::FileOptions options;
  if (!arguments.dtypes.empty()) options.dtype = DTypeOf(arguments);
  if (!arguments.shapes.empty()) options.shape = ParseShape(arguments.shapes[0]);
  options.tensors = arguments.tensors;
  return options;
}

std::vector<DType> DTypesOf(const Arguments& arguments) {
  std::vector<DType> dtypes;
  dtypes.reserve(arguments.dtypes.size());
  for (const std::string& name : arguments.dtypes) dtypes.push_back(ParseDType(name));
  return dtypes;
}

DType DTypeOf(const Arguments& arguments) {
  return arguments.dtypes.empty() ? DType::kFloat32 : ParseDType(arguments.dtypes[0]);
}

}  // namespace ogive::cli
