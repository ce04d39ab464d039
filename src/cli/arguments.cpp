#include "cli/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "core/names.h"
#include "lab/operate.h"
#include "tensorio/command_line.h"

namespace ogive::cli {
namespace {

using tensorio::ParseShape;
using tensorio::Trimmed;
using tensorio::WithPlainCommas;

template <class T>
std::optional<T> ParseNumber(std::string_view text) {
  text = Trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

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

NamedValues ModelSettingsOf(std::string_view device) {
  NamedValues settings;
  if (!lab::IsModelled(device)) return settings;
  for (const char* name : {"ASCSIM_CACHE", "ASCSIM_CHECK", "ASCSIM_MHZ", "ASCSIM_NUMERICS",
                           "ASCSIM_TIME_LIMIT", "ASCSIM_VALUES", "ASCSIM_VECTOR_CORES"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') settings[name] = value;
  }
  return settings;
}

void RequireValues(std::string_view device) {
  if (ModelSettingsOf(device)["ASCSIM_VALUES"] != "0") return;
  ThrowInvalid("ASCSIM_VALUES=0 leaves no result; unset it, or time with `ogive bench`");
}

DType DTypeOf(const Arguments& arguments) {
  return arguments.dtypes.empty() ? DType::kFloat32 : ParseDType(arguments.dtypes[0]);
}

}  // namespace ogive::cli
