#include "judge/problem/relations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "judge/text.h"
#include "toolchain/tokens.h"

namespace ascsim::judge {
namespace {

using Sizes = std::map<int64_t, int64_t>;  // What each changed length has become.

constexpr size_t kMostValuesOfAttribute = 6;

// How a tensor's shape follows the earlier ones'.
enum class Following : uint8_t { kAlike, kAsMatrix, kNotAtAll };

std::optional<int64_t> WholeNumber(std::string_view text) {
  int64_t value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && stop == text.end() ? std::optional(value) : std::nullopt;
}

// Its value, if it picks an axis of a tensor of this rank.
std::optional<int64_t> AxisOf(const Attributes::value_type& attribute, int64_t rank) {
  const std::string name = toolchain::LowerCase(attribute.first);
  const std::optional<int64_t> value = WholeNumber(attribute.second);
  const bool is_named = name.find("axis") != name.npos || name == "dim" || name == "dim0" ||
                        name == "dim1" || name == "start_dim" || name == "end_dim";
  if (!is_named || !value || *value < -rank || *value >= rank) return std::nullopt;
  return *value < 0 ? *value + rank : *value;
}

Shape Slice(const Shape& shape, int64_t first, int64_t end) {
  if (first < 0 || end < first)
    throw IllegalCase("the first input has too few axes for the others");
  return {shape.begin() + first, shape.begin() + end};
}

class Follower {
 public:
  Follower(const Shapes& old, const Attributes& before, const Attributes& after)
      : old_(old), before_(before), after_(after) {}

  // `now` has the shapes of the tensors before it.
  Shape Next(const Shapes& now, Following following) const {
    const Shape& own = old_[now.size()];
    if (following == Following::kNotAtAll) return own;
    if (following == Following::kAlike) {
      for (size_t earlier = 0; earlier < now.size(); ++earlier) {
        if (old_[earlier] == own) return now[earlier];
      }
      if (CountOf(own) == 1) return own;
      if (const std::optional<Shape> part = PartOfFirst(own, now[0])) return *part;
    }
    Shape shape = own;
    for (int64_t axis = 0; axis < std::ssize(own); ++axis) {
      if (own[axis] > 1) shape[axis] = LinkedLength(now, axis, following);
    }
    return shape;
  }

 private:
  // A weight over the last axes, or a label for each row.
  std::optional<Shape> PartOfFirst(const Shape& own, const Shape& first) const {
    const Shape& was = old_[0];
    const int64_t dropped = std::ssize(was) - std::ssize(own);
    if (dropped <= 0) return std::nullopt;
    if (Slice(was, dropped, std::ssize(was)) == own) {
      for (size_t at = 0; at < before_.size(); ++at) {
        if (AxisOf(before_[at], std::ssize(was)) != dropped) continue;
        return Slice(first, AxisOf(after_[at], std::ssize(first)).value_or(-1), std::ssize(first));
      }
      return Slice(first, std::ssize(first) - std::ssize(own), std::ssize(first));
    }
    if (Slice(was, 0, std::ssize(own)) == own) return Slice(first, 0, std::ssize(first) - dropped);
    return std::nullopt;
  }

  int64_t LinkedLength(const Shapes& now, int64_t axis, Following following) const {
    const Shape& own = old_[now.size()];
    for (size_t earlier = 0; earlier < now.size(); ++earlier) {
      const Shape& was = old_[earlier];
      const int64_t from_right = axis + std::ssize(was) - std::ssize(own);
      std::vector<int64_t> places = {from_right, axis};
      for (int64_t place = std::ssize(was); place-- > 0;) places.push_back(place);
      if (following == Following::kAsMatrix) {
        const int64_t to_end = std::ssize(own) - axis;
        places = {to_end == 1 ? -1 : to_end == 2 ? std::ssize(was) - 1 : from_right};
      }
      for (const int64_t place : places) {
        if (place < 0 || place >= std::ssize(was) || was[place] != own[axis]) continue;
        if (now[earlier].size() == was.size()) return now[earlier][place];
        if (following == Following::kAsMatrix) continue;
        throw IllegalCase("with another rank, the other inputs' shapes cannot be told");
      }
    }
    return own[axis];
  }

  const Shapes& old_;
  const Attributes& before_;
  const Attributes& after_;
};

Sizes ChangedSizes(const Shapes& old, const Shapes& now) {
  Sizes sizes;
  for (size_t tensor = 0; tensor < old.size(); ++tensor) {
    if (old[tensor].size() != now[tensor].size()) continue;
    for (size_t axis = 0; axis < old[tensor].size(); ++axis) {
      const int64_t was = old[tensor][axis];
      if (was > 1 && now[tensor][axis] != was) sizes.emplace(was, now[tensor][axis]);
    }
  }
  return sizes;
}

// With each value changed by `change`, and stored as `type`.
template <class Change>
void Rewrite(StatedTensor& tensor, ge::DataType type, const Change& change) {
  std::vector<std::byte> bytes(BytesOf({type, tensor.shape}));
  const Elements from({tensor.type, tensor.shape, const_cast<std::byte*>(tensor.values->data())});
  const Elements to({type, tensor.shape, bytes.data()});
  for (int64_t at = 0; at < std::min(from.size(), to.size()); ++at) to.Set(at, change(from[at]));
  tensor.values = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
}

// Indices and lengths go with the axis that they count along. False if there are none.
bool FollowInValues(StatedCase& stated, const Sizes& sizes) {
  bool has_followed = false;
  const auto follow = [&](double value) {
    const auto found = std::abs(value) < 1e18 ? sizes.find(std::llround(value)) : sizes.end();
    has_followed = has_followed || found != sizes.end();
    return found != sizes.end() ? static_cast<double>(found->second) : value;
  };
  const std::vector<StatedTensor*> tensors = TensorsIn(stated.inputs);
  for (StatedTensor* tensor : tensors) {
    if (worker::TypeOf(tensor->type).is_float || tensor == tensors[0]) continue;
    if (tensor->is_fixed) {
      Rewrite(*tensor, tensor->type, follow);
    } else {
      const double high = follow(tensor->high);
      tensor->high = high != tensor->high ? high : follow(tensor->high + 1) - 1;
      tensor->low = std::min(tensor->low < 0 ? -follow(-tensor->low) : tensor->low, tensor->high);
    }
  }
  return has_followed;
}

bool FollowInAttributes(Attributes& attributes, const Sizes& sizes, const NamedValues& given) {
  const Attributes before = attributes;
  for (auto& [name, json] : attributes) {
    if (given.contains(name) || json.starts_with('"')) continue;
    const bool is_list = json.starts_with('[');
    const std::string inside = is_list ? json.substr(1, json.size() - 2) : json;
    std::vector<std::string> items;
    for (const std::string_view item : Split(inside, ',')) {
      const auto found = sizes.find(WholeNumber(item).value_or(0));
      items.push_back(found != sizes.end() ? std::to_string(found->second) : std::string(item));
    }
    json = fmt::format("{}{}{}", is_list ? "[" : "", fmt::join(items, ","), is_list ? "]" : "");
  }
  return attributes != before;
}

void SetAttributes(Attributes& attributes, const NamedValues& given) {
  for (const auto& [name, text] : given) {
    const auto known = std::ranges::find(attributes, name, &Attributes::value_type::first);
    if (known == attributes.end()) throw IllegalCase("the problem has no attribute " + name);
    try {
      known->second = AttributeJson(name, text, known->second);
    } catch (const std::invalid_argument& misfit) {
      throw IllegalCase(misfit.what());
    }
  }
}

// An operand whose type is not given follows the first, if it had the first's type.
void SetTypes(StatedCase& stated, const Case& tried) {
  const std::vector<ge::DataType> old = TypesOf(stated);
  if (tried.more_types.size() >= old.size()) {
    throw IllegalCase(fmt::format("there are types for {} operands, and the problem has {}",
                                  tried.more_types.size() + 1, old.size()));
  }
  const size_t first =
      std::ranges::find_if(old, [](auto t) { return t != ge::DT_UNDEFINED; }) - old.begin();
  for (size_t at = first; at < old.size(); ++at) {
    const size_t inputs = stated.inputs.size();
    StatedOperand& operand = at < inputs ? stated.inputs[at] : stated.outputs[at - inputs];
    const bool is_given = at > first && at <= tried.more_types.size();
    const ge::DataType type = is_given                ? tried.more_types[at - 1]
                              : old[at] == old[first] ? tried.type
                                                      : old[at];
    if (type == old[at]) continue;
    if (type == ge::DT_UNDEFINED) operand.tensors.clear();
    for (StatedTensor& tensor : operand.tensors) {
      if (tensor.is_fixed) Rewrite(tensor, type, [](double value) { return value; });
      if (!tensor.is_fixed) tensor.values.reset();
      tensor.type = type;
      tensor.rtol = tensor.atol = tensor.share = std::nullopt;
    }
  }
}

std::vector<std::string> OtherValues(const Attributes::value_type& attribute, int64_t rank,
                                     const std::vector<std::string>& choices) {
  const std::string& json = attribute.second;
  std::vector<std::string> values;
  if (AxisOf(attribute, rank)) {
    for (int64_t axis = -1; axis < rank; ++axis) values.push_back(std::to_string(axis));
  } else if (json == "true" || json == "false") {
    values = {"true", "false"};
  } else if (const std::optional<int64_t> whole = WholeNumber(json)) {
    std::ranges::copy_if(choices, std::back_inserter(values),
                         [](const std::string& choice) { return WholeNumber(choice).has_value(); });
    if (values.empty() && *whole >= 0 && *whole < 1 << 30) values = {std::to_string(*whole + 1)};
  } else if (json.starts_with('"')) {
    std::ranges::copy_if(choices, std::back_inserter(values),
                         [](const std::string& choice) { return choice.starts_with('"'); });
  } else if (const double real = std::strtod(json.c_str(), nullptr); !json.starts_with('[')) {
    // An epsilon must grow a good deal before a kernel that ignores it is seen to.
    const double other = real == 0 ? 0.5 : real > 0 && real < 0.01 ? 0.0625 : 0.75 * real;
    if (std::isfinite(other)) values = {fmt::format("{:#}", other)};
    if (real >= 1 && std::isfinite(2 * real)) values.push_back(fmt::format("{:#}", 2 * real));
  }
  return values;
}

}  // namespace

std::vector<ge::DataType> TypesOf(const StatedCase& stated) {
  std::vector<ge::DataType> types;
  for (const auto* operands : {&stated.inputs, &stated.outputs}) {
    for (const StatedOperand& operand : *operands) {
      types.push_back(operand.tensors.empty() ? ge::DT_UNDEFINED : operand.tensors[0].type);
    }
  }
  return types;
}

std::vector<StatedCase> Readings(const StatedCase& listed, const Case& tried) {
  StatedCase base = listed;
  SetAttributes(base.attributes, tried.attributes);
  SetTypes(base, tried);
  Shapes old;
  for (const StatedTensor* tensor : TensorsIn(base.inputs)) old.push_back(tensor->shape);
  if (old.empty()) return {base};
  Shapes given = tried.more_shapes;
  given.insert(given.begin(), tried.shape);
  if (given.size() > old.size()) {
    throw IllegalCase(fmt::format("there are shapes for {} input tensors, and the problem has {}",
                                  given.size(), old.size()));
  }

  const Follower follower(old, listed.attributes, base.attributes);
  std::vector<StatedCase> readings;
  std::set<Shapes> seen;
  for (const Following following :
       {Following::kAlike, Following::kAsMatrix, Following::kNotAtAll}) {
    StatedCase reading = base;
    const std::vector<StatedTensor*> tensors = TensorsIn(reading.inputs);
    Shapes now = given;
    while (now.size() < old.size()) {
      now.push_back(tensors[now.size()]->is_fixed ? old[now.size()]
                                                  : follower.Next(now, following));
    }
    if (!seen.insert(now).second) continue;
    for (size_t at = 0; at < now.size(); ++at) {
      if (now[at] == old[at]) continue;
      if (tensors[at]->is_fixed) {
        throw IllegalCase(
            fmt::format("input tensor {} has fixed values, and so its shape", at + 1));
      }
      tensors[at]->shape = now[at];
    }
    for (StatedTensor* tensor : tensors) {
      if (now != old && !tensor->is_fixed) tensor->values.reset();
    }
    const Sizes sizes = ChangedSizes(old, now);
    StatedCase following_values = reading;
    if (FollowInValues(following_values, sizes)) readings.push_back(following_values);
    readings.push_back(reading);
    if (FollowInAttributes(following_values.attributes, sizes, tried.attributes)) {
      readings.push_back(following_values);
    }
  }
  return readings;
}

std::vector<NamedValues> OtherAttributes(const Statement& statement, const StatedCase& listed,
                                         const std::vector<Reference::Parameter>& parameters) {
  const std::vector<const StatedTensor*> inputs = TensorsIn(listed.inputs);
  const int64_t rank = inputs.empty() ? 0 : std::ssize(inputs[0]->shape);
  std::vector<NamedValues> others;
  for (const auto& attribute : listed.attributes) {
    const auto& [name, json] = attribute;
    std::vector<std::string> values;
    for (const StatedCase& other : statement.cases) {
      for (const auto& each : other.attributes) {
        if (each.first == name && each.second != json) values.push_back(each.second);
      }
    }
    const auto parameter = std::ranges::find(parameters, name, &Reference::Parameter::name);
    const std::vector<std::string> guesses = OtherValues(
        attribute, rank, parameter != parameters.end() ? parameter->choices : decltype(values)());
    values.insert(values.end(), guesses.begin(), guesses.end());
    std::set<std::string> seen = {json};
    for (const std::string& value : values) {
      if (seen.size() > kMostValuesOfAttribute || !seen.insert(value).second) continue;
      NamedValues changed = {{name, AttributeText(value)}};
      // Two that pick the same axis are taken to go together.
      for (const auto& other : listed.attributes) {
        if (AxisOf(attribute, rank) && AxisOf(other, rank) == AxisOf(attribute, rank)) {
          changed[other.first] = value;
        }
      }
      if (std::ranges::count(others, changed) == 0) others.push_back(changed);
    }
  }
  return others;
}

}  // namespace ascsim::judge
