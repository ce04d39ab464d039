#include "host/ophost/attributes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace ascsim::op {
namespace {

using Storage = gert::RuntimeAttrs::Storage;

std::string_view Trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// Each of these throws what the text should have been.
void ParseValue(std::string_view text, std::string& value) { value = text; }

void ParseValue(std::string_view text, bool& value) {
  text = Trimmed(text);
  value = text == "true" || text == "True" || text == "1";
  if (!value && text != "false" && text != "False" && text != "0") {
    throw std::invalid_argument("true or false");
  }
}

template <class Number>
void ParseValue(std::string_view text, Number& value) {
  text = Trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc() && stop == end) return;
  throw std::invalid_argument(std::is_integral_v<Number> ? "a 64-bit integer" : "a float32 number");
}

template <class Element>
void ParseValue(std::string_view text, std::vector<Element>& list) {
  text = Trimmed(text);
  if (text.starts_with('[') && text.ends_with(']')) text = Trimmed(text.substr(1, text.size() - 2));
  list.clear();
  for (size_t start = 0, end = 0; !text.empty() && start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    Element element{};
    try {
      ParseValue(text.substr(start, end - start), element);
    } catch (const std::invalid_argument& expected) {
      throw std::invalid_argument(fmt::format("a list with commas, each item {}", expected.what()));
    }
    list.push_back(element);
  }
}

void Put(Storage& storage, size_t offset, const void* bytes, size_t count) {
  storage.resize((offset + count) / sizeof(uint64_t) + 1);  // A zero follows, to end a string.
  std::memcpy(reinterpret_cast<char*>(storage.data()) + offset, bytes, count);
}

void Store(Storage& storage, const std::string& text) { Put(storage, 0, text.data(), text.size()); }

template <class Scalar>
void Store(Storage& storage, Scalar value) {
  Put(storage, 0, &value, sizeof value);
}

template <class Element>
void Store(Storage& storage, const std::vector<Element>& list) {
  storage = {list.size()};
  size_t offset = sizeof(gert::ContinuousVector);
  for (const Element element : list) {
    Put(storage, offset, &element, sizeof element);
    offset += sizeof element;
  }
}

}  // namespace

gert::RuntimeAttrs BindAttributes(const ops::OpDef::Record& definition,
                                  const std::vector<std::pair<std::string, std::string>>& given) {
  std::vector<std::string> names;
  for (const ops::OpAttrDef& attribute : definition.attributes)
    names.push_back(attribute.record.name);
  std::vector<const std::string*> texts(names.size());
  for (const auto& [name, text] : given) {
    const size_t index = std::find(names.begin(), names.end(), name) - names.begin();
    if (index == names.size()) {
      throw std::invalid_argument(
          fmt::format("{} has no attribute '{}'; it has {}", definition.name, name,
                      names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    }
    if (std::exchange(texts[index], &text) != nullptr) {
      throw std::invalid_argument(fmt::format("the attribute {} is given twice", name));
    }
  }

  std::vector<Storage> values(names.size());
  for (size_t index = 0; index < names.size(); ++index) {
    ops::OpAttrDef::Record attribute = definition.attributes[index].record;
    if (const std::string* text = texts[index]) {
      try {
        std::visit([&](auto& value) { ParseValue(*text, value); }, attribute.value);
      } catch (const std::invalid_argument& expected) {
        throw std::invalid_argument(fmt::format("the attribute {} is '{}', and should be {}",
                                                attribute.name, *text, expected.what()));
      }
    } else if (!attribute.has_default) {
      throw std::invalid_argument(
          fmt::format("{} needs a value for its attribute {}", definition.name, attribute.name));
    }
    std::visit([&](const auto& value) { Store(values[index], value); }, attribute.value);
  }
  return gert::RuntimeAttrs(std::move(values));
}

}  // namespace ascsim::op
