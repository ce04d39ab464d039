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

// "[[1,2],[3]]", whose outer brackets may be left out.
void ParseValue(std::string_view text, std::vector<std::vector<int64_t>>& lists) {
  text = Trimmed(text);
  const bool has_outer = text.size() >= 2 && text.starts_with('[') && text.ends_with(']');
  const std::string_view inner = has_outer ? Trimmed(text.substr(1, text.size() - 2)) : text;
  if (inner.empty() || inner.starts_with('[')) text = inner;
  while (!text.empty()) {
    const size_t end = text.find(']');
    if (!text.starts_with('[') || end == std::string_view::npos) {
      throw std::invalid_argument("lists in brackets, as in [[1,2],[3]]");
    }
    ParseValue(text.substr(0, end + 1), lists.emplace_back());
    text = Trimmed(text.substr(end + 1));
    if (text.starts_with(',')) text = Trimmed(text.substr(1));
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

void Store(Storage& storage, const std::vector<std::vector<int64_t>>& lists) {
  storage.assign(1 + lists.size(), lists.size());
  for (size_t index = 0; index < lists.size(); ++index) {
    storage[1 + index] = storage.size();
    storage.push_back(lists[index].size());
    storage.insert(storage.end(), lists[index].begin(), lists[index].end());
  }
}

template <class Value>
Storage ParsedAs(std::string_view text) {
  Value value{};
  ParseValue(text, value);
  Storage storage;
  Store(storage, value);
  return storage;
}

Storage Parsed(AttributeType type, std::string_view text) {
  switch (type) {
    case AttributeType::kInt:
      return ParsedAs<int64_t>(text);
    case AttributeType::kBool:
      return ParsedAs<bool>(text);
    case AttributeType::kFloat:
      return ParsedAs<float>(text);
    case AttributeType::kString:
      return ParsedAs<std::string>(text);
    case AttributeType::kIntList:
      return ParsedAs<std::vector<int64_t>>(text);
    case AttributeType::kBoolList:
      return ParsedAs<std::vector<bool>>(text);
    case AttributeType::kFloatList:
      return ParsedAs<std::vector<float>>(text);
    case AttributeType::kIntLists:
      return ParsedAs<std::vector<std::vector<int64_t>>>(text);
  }
  throw std::logic_error("an attribute has no type");
}

template <class Value>
ops::OpAttrDef& WithDefault(ops::OpAttrDef& attribute, const Value& value) {
  attribute.record.has_default = true;
  attribute.record.default_value.clear();
  Store(attribute.record.default_value, value);
  return attribute;
}

}  // namespace

gert::RuntimeAttrs BindAttributes(const ops::OpDef::Record& definition,
                                  const HostFunctions& functions,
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

  std::vector<Storage> values;
  for (const ops::OpAttrDef& each : definition.attributes) {
    const ops::OpAttrDef::Record& attribute = each.record;
    if (const std::string* text = texts[values.size()]) {
      try {
        values.push_back(Parsed(attribute.type, *text));
      } catch (const std::invalid_argument& expected) {
        throw std::invalid_argument(fmt::format("the attribute {} is '{}', and should be {}",
                                                attribute.name, *text, expected.what()));
      }
    } else if (attribute.has_default) {
      values.push_back(attribute.default_value);
    } else {
      throw std::invalid_argument(
          fmt::format("{} needs a value for its attribute {}", definition.name, attribute.name));
    }
  }
  for (const ops::OpAttrDef& each : functions.private_attributes) {
    values.push_back(each.record.default_value);
  }
  return gert::RuntimeAttrs(std::move(values));
}

}  // namespace ascsim::op

namespace ops {

using ascsim::op::WithDefault;

OpAttrDef& OpAttrDef::Bool(bool value) { return WithDefault(Bool(), value); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return WithDefault(Int(), value); }
OpAttrDef& OpAttrDef::Float(float value) { return WithDefault(Float(), value); }
OpAttrDef& OpAttrDef::String(const char* value) {
  return WithDefault(String(), std::string(value));
}
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& value) {
  return WithDefault(ListBool(), value);
}
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& value) {
  return WithDefault(ListInt(), value);
}
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& value) {
  return WithDefault(ListFloat(), value);
}
OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& value) {
  return WithDefault(ListListInt(), value);
}

}  // namespace ops
