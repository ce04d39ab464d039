#include "host/ophost/key_template.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "host/ophost/data_types.h"

namespace ascsim::op {
namespace {

using Values = std::vector<uint64_t>;

constexpr uint64_t kInvalidKey = ~uint64_t{0};
constexpr size_t kMaxValuesOfField = 1 << 16;

// The values themselves, with ranges written out and marks left out.
Values ListedValues(const KeyField& field) {
  Values values;
  auto rest = field.values.begin();
  const auto end = field.values.end();
  if (field.kind != KeyField::Kind::kUnsigned) {
    std::copy_if(rest, end, std::back_inserter(values),
                 [](uint64_t value) { return value < KeyField::kInputMark; });
    return values;
  }
  const bool has_ranges = rest != end && *rest != KeyField::kList;
  if (rest != end) ++rest;
  if (has_ranges && rest != end) {
    for (uint64_t ranges = *rest++; ranges > 0 && end - rest >= 2; --ranges, rest += 2) {
      if (rest[1] - rest[0] >= kMaxValuesOfField) {
        throw HostError(
            fmt::format("a range of the template argument {} is empty or has over {} values",
                        field.name, kMaxValuesOfField));
      }
      for (uint64_t step = 0; step <= rest[1] - rest[0]; ++step) values.push_back(rest[0] + step);
    }
  }
  values.insert(values.end(), rest, end);
  return values;
}

// The type of the input or output that a type argument is bound to.
std::optional<uint64_t> BoundType(const KeyField& field, const Declaration& declaration,
                                  size_t variant) {
  if (field.kind != KeyField::Kind::kType) return std::nullopt;
  for (const uint64_t value : field.values) {
    const bool is_output = value >= KeyField::kOutputMark;
    const std::vector<Parameter>& parameters = is_output ? declaration.outputs : declaration.inputs;
    const uint64_t index = value - (is_output ? KeyField::kOutputMark : KeyField::kInputMark);
    if (index < parameters.size()) return parameters[index].types[variant];
  }
  return std::nullopt;
}

Values Choices(const KeyField& declared, const KeyFields& selection, const Declaration& declaration,
               size_t variant) {
  const auto selected =
      std::find_if(selection.begin(), selection.end(),
                   [&](const KeyField& field) { return field.name == declared.name; });
  if (selected == selection.end()) {
    throw HostError(
        fmt::format("an ASCENDC_TPL_ARGS_SEL leaves out the argument {}", declared.name));
  }
  Values values = ListedValues(*selected);
  if (declared.kind != KeyField::Kind::kType) return values;
  const std::optional<uint64_t> bound = BoundType(declared, declaration, variant);
  if (bound && values.empty()) values = {*bound};
  std::erase_if(values, [&](uint64_t code) {
    return (bound && code != *bound) || FindType(static_cast<ge::DataType>(code)) == nullptr;
  });
  return values;
}

std::string TemplateArguments(const KeyFields& declared, const Values& values) {
  std::vector<std::string> texts;
  for (size_t i = 0; i < values.size(); ++i) {
    texts.push_back(declared[i].kind == KeyField::Kind::kType
                        ? std::string(FindType(static_cast<ge::DataType>(values[i]))->kernel)
                        : std::to_string(values[i]));
  }
  return fmt::to_string(fmt::join(texts, ", "));
}

}  // namespace

uint64_t EncodeKey(const KeyFields& declared, const Values& arguments) {
  uint64_t key = 0;
  uint32_t shift = 0;
  for (size_t i = 0; i < std::min(declared.size(), arguments.size()); ++i) {
    uint64_t code = arguments[i];
    if (declared[i].kind == KeyField::Kind::kUnsigned) {
      const Values values = ListedValues(declared[i]);
      code = std::find(values.begin(), values.end(), code) - values.begin();
      if (code == values.size()) return kInvalidKey;
    }
    if (shift >= 64 || declared[i].bits > 64 - shift) return kInvalidKey;
    key |= code << shift;
    shift += declared[i].bits;
  }
  return key;
}

std::vector<KernelInstance> SelectedInstances(const Registry& registry,
                                              const Declaration& declaration, size_t variant) {
  std::vector<KernelInstance> instances;
  std::set<uint64_t> keys;
  for (const KeyFields& selection : registry.key_selections) {
    std::vector<Values> combinations(1);
    for (const KeyField& field : registry.key_fields) {
      const Values choices = Choices(field, selection, declaration, variant);
      if (instances.size() + combinations.size() * choices.size() > kMaxInstances) {
        throw HostError(fmt::format(
            "ASCENDC_TPL_SEL selects more than the {} kernels that ascsim builds", kMaxInstances));
      }
      std::vector<Values> longer;
      for (const Values& start : combinations) {
        for (const uint64_t choice : choices) longer.emplace_back(start).push_back(choice);
      }
      combinations = std::move(longer);
    }
    for (const Values& values : combinations) {
      const uint64_t key = EncodeKey(registry.key_fields, values);
      const std::string arguments = TemplateArguments(registry.key_fields, values);
      if (key == kInvalidKey) {
        throw HostError(fmt::format(
            "ASCENDC_TPL_SEL selects <{}>, which ASCENDC_TPL_ARGS_DECL does not allow", arguments));
      }
      if (keys.insert(key).second) instances.push_back({variant, key, arguments});
    }
  }
  return instances;
}

}  // namespace ascsim::op
