// Cases as the command line spells them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "ascsim/judge.h"
#include "judge/text.h"
#include "tensorio/command_line.h"
#include "toolchain/tokens.h"
#include "worker/tensor_types.h"

namespace ascsim::judge {
namespace {

using tensorio::Trimmed;

constexpr int64_t kMostCases = 1 << 16;
constexpr std::string_view kAbsent = "none";

// The setters' spellings, beside ours and NumPy's.
constexpr std::pair<std::string_view, std::string_view> kTypeAliases[] = {
    {"float", "f32"}, {"fp32", "f32"},   {"half", "f16"},
    {"fp16", "f16"},  {"double", "f64"}, {"fp64", "f64"}};

struct Range {
  size_t tensor = 0;
  size_t axis = 0;
  int64_t last = 0;
  int64_t step = 1;
};

int64_t ParseLength(std::string_view part, std::string_view whole) {
  part = Trimmed(part);
  int64_t length = 0;
  const auto [stop, error] = std::from_chars(part.begin(), part.end(), length);
  if (error != std::errc() || stop != part.end() || length < 1 || length > Judge::kMostElements ||
      tensorio::HasLeadingZero(part)) {
    throw std::invalid_argument(fmt::format(
        "'{}' is not a range; write LOW..HIGH or LOW..HIGH:STEP with whole numbers from 1 to 2^27, "
        "such as 1..10240",
        whole));
  }
  return length;
}

// The shape that has each range at its low end.
Shape ParseTensor(std::string_view text, size_t tensor, std::vector<Range>& ranges) {
  std::string rest = tensorio::WithPlainCommas(text);
  for (size_t dots = rest.find(".."); dots != rest.npos; dots = rest.find("..")) {
    const size_t start = rest.find_last_of(",x([", dots) + 1;
    const size_t end = std::min(rest.find_first_of(",x)]", dots), rest.size());
    const std::string upper = rest.substr(dots + 2, end - dots - 2);
    const size_t colon = upper.find(':');
    const auto axis = static_cast<size_t>(std::ranges::count_if(
        rest.substr(0, dots), [](char letter) { return letter == ',' || letter == 'x'; }));
    ranges.push_back({tensor, axis, ParseLength(upper.substr(0, colon), text),
                      colon == upper.npos ? 1 : ParseLength(upper.substr(colon + 1), text)});
    if (ParseLength(rest.substr(start, dots - start), text) > ranges.back().last) {
      throw std::invalid_argument(fmt::format("the range in '{}' ends before it starts", text));
    }
    rest.erase(dots, end - dots);
  }
  return tensorio::ParseShape(rest);
}

std::string ShapeFlag(const Shape& shape) {
  return shape.empty() ? "()" : fmt::to_string(fmt::join(shape, ","));
}

}  // namespace

std::string_view TypeName(ge::DataType type) {
  return type == ge::DT_UNDEFINED ? kAbsent : worker::TypeOf(type).name;
}

ge::DataType ParseType(std::string_view text) {
  std::string name = toolchain::LowerCase(std::string(Trimmed(text)));
  for (const auto& [alias, ours] : kTypeAliases) {
    if (name == alias) name = ours;
  }
  std::vector<std::string_view> names;
  for (const worker::TensorType& type : worker::TensorTypes()) {
    if (name == type.name || name == type.numpy_name) return type.code;
    names.push_back(type.name);
  }
  throw std::invalid_argument(
      fmt::format("'{}' is not a type; the types are {}", text, fmt::join(names, ", ")));
}

std::vector<ge::DataType> ParseTypes(std::string_view text) {
  std::vector<ge::DataType> types;
  for (const std::string_view part : Split(text, '/')) {
    types.push_back(!types.empty() && Trimmed(part) == kAbsent ? ge::DT_UNDEFINED
                                                               : ParseType(part));
  }
  return types;
}

std::vector<std::vector<Shape>> ParseShapes(std::string_view text) {
  std::vector<Range> ranges;
  std::vector<std::vector<Shape>> cases(1);
  for (const std::string_view part : Split(text, '/')) {
    if (Trimmed(part).empty()) {
      throw std::invalid_argument(fmt::format("'{}' has an empty shape; '()' is 0-d", text));
    }
    cases[0].push_back(ParseTensor(part, cases[0].size(), ranges));
  }
  for (const auto& [tensor, axis, last, step] : ranges) {
    const int64_t first = cases[0][tensor].at(axis);
    if (std::ssize(cases) * ((last - first) / step + 1) > kMostCases) {
      throw std::invalid_argument(
          fmt::format("'{}' has more than the limit of {} cases; add a step, as in 1..1000000:97",
                      text, kMostCases));
    }
    std::vector<std::vector<Shape>> longer;
    for (const std::vector<Shape>& shapes : cases) {
      for (int64_t length = first; length <= last; length += step) {
        longer.emplace_back(shapes)[tensor][axis] = length;
      }
    }
    cases = std::move(longer);
  }
  return cases;
}

std::vector<std::string> FlagsOf(const Problem& problem, const Case& tried) {
  std::string types(TypeName(tried.type));
  for (const ge::DataType type : tried.more_types) types.append("/").append(TypeName(type));
  std::string shapes = ShapeFlag(tried.shape);
  for (const Shape& shape : tried.more_shapes) shapes += "/" + ShapeFlag(shape);
  std::vector<std::string> flags = {"--dtype", types, "--shape", shapes};
  if (problem.listed.size() > 1)
    flags.insert(flags.end(), {"--case", std::to_string(tried.origin + 1)});
  if (tried.cores > 0) flags.insert(flags.end(), {"--cores", std::to_string(tried.cores)});
  for (const auto& [name, value] : tried.attributes) {
    flags.insert(flags.end(), {"--attr", fmt::format("{}={}", name, value)});
  }
  return flags;
}

}  // namespace ascsim::judge
