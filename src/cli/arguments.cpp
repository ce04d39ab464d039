#include "cli/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/names.h"
#include "toolchain/release.h"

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
  if (approximate == Approximate::kTanh &&
      !Describe(ParseOperator(arguments.op).curve).has_tanh_form) {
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
  for (const std::string& name : arguments.dtypes) {
    if (std::ranges::count(dtypes, ParseDType(name)) == 0) dtypes.push_back(ParseDType(name));
  }
  return dtypes;
}

std::optional<lab::Tolerance> ToleranceOf(const Arguments& arguments) {
  if (!arguments.rtol && !arguments.atol) return std::nullopt;
  const double rtol = arguments.rtol.value_or(0);
  const double atol = arguments.atol.value_or(0);
  if (!(rtol >= 0 && atol >= 0 && std::isfinite(rtol + atol))) {
    ThrowInvalid(fmt::format("tolerances must be finite and not negative, but got rtol {}, atol {}",
                             rtol, atol));
  }
  return lab::Tolerance{rtol, atol};
}

lab::JudgePlan JudgePlanOf(const Arguments& arguments) {
  lab::JudgePlan plan{
      ParseElementwiseOperator(arguments.op), OptionsOf(arguments).approximate, {}, {}};
  plan.settings.chip = arguments.chip;
  if (!arguments.cann.empty()) {
    plan.settings.cann = ascsim::toolchain::ParseRelease(arguments.cann).Name();
  }
  plan.settings.dtypes = DTypesOf(arguments);
  plan.settings.worst_case = arguments.numerics == "worst-case";
  plan.settings.time_limit_s = arguments.time_limit;
  for (const std::string& shape : arguments.shapes) plan.shapes.push_back(ParseShape(shape));
  lab::RequireJudgeable(plan);
  return plan;
}

std::vector<lab::Parameter> ParametersOf(const Arguments& arguments,
                                         const lab::Submission& source) {
  std::vector<lab::Parameter> parameters;
  for (const std::string& define : arguments.defines) {
    const std::size_t equals = define.find('=');
    const std::string name(Trimmed(std::string_view(define).substr(0, equals)));
    const std::string list =
        equals == define.npos ? "1" : WithPlainCommas(define.substr(equals + 1));
    std::vector<std::string> values;
    for (std::size_t start = 0; start <= list.size();) {
      const std::size_t end = std::min(list.find(',', start), list.size());
      const std::string value(Trimmed(std::string_view(list).substr(start, end - start)));
      if (!value.empty() && std::ranges::count(values, value) == 0) values.push_back(value);
      start = end + 1;
    }
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name, is_word) || values.empty()) {
      ThrowInvalid(fmt::format("'{}' is not NAME=VALUE,..., such as TILE=1024,2048", define));
    }
    if (std::ranges::count(parameters, name, &lab::Parameter::name) != 0) {
      ThrowInvalid(fmt::format("-D {0} is given twice; list its values in one, as {0}=1,2", name));
    }
    source.RequireParameter(name);
    parameters.push_back({name, values});
  }
  return parameters;
}

std::vector<std::string> DefinesOf(const Arguments& arguments, const lab::Submission& source) {
  std::vector<std::string> defines;
  for (const auto& [name, values] : ParametersOf(arguments, source)) {
    if (values.size() > 1)
      ThrowInvalid("-D " + name + " has several values; that is for `ogive tune`");
    defines.push_back(name + "=" + values[0]);
  }
  return defines;
}

DType DTypeOf(const Arguments& arguments) {
  return arguments.dtypes.empty() ? DType::kFloat32 : ParseDType(arguments.dtypes[0]);
}

}  // namespace ogive::cli
