#include "judge/problem/statement.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "judge/elements.h"
#include "judge/text.h"
#include "tensorio/command_line.h"
#include "toolchain/tokens.h"

namespace ascsim::judge {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMostListedCases = 1024;
constexpr int kDeepest = 32;

// A value and where it is, so that every complaint can name its key.
class Field {
 public:
  Field(const Json& value, const std::string& path, std::string key = {})
      : value_(&value), path_(&path), key_(std::move(key)) {}

  const Json& operator*() const { return *value_; }
  const Json* operator->() const { return value_; }

  [[noreturn]] void Refuse(const std::string& cause) const {
    throw std::invalid_argument(
        fmt::format("{}: {} {}", *path_, key_.empty() ? "the file" : key_, cause));
  }

  void Require(bool holds, const std::string& expected) const {
    if (holds) return;
    const std::string text = value_->dump(-1, ' ', true);
    Refuse(fmt::format("should be {}, not {}{}", expected, text.substr(0, 60),
                       text.size() > 60 ? "..." : ""));
  }

  std::optional<Field> Find(const std::string& name) const {
    Require(value_->is_object(), "an object");
    const auto found = value_->find(name);
    if (found == value_->end() || found->is_null()) return std::nullopt;
    return Field(*found, *path_, key_.empty() ? name : key_ + "." + name);
  }

  Field operator[](const std::string& name) const {
    const std::optional<Field> found = Find(name);
    if (!found) Refuse(fmt::format("lacks \"{}\"", name));
    return *found;
  }

  std::vector<Field> Items() const {
    Require(value_->is_array(), "a list");
    std::vector<Field> items;
    for (const Json& item : *value_) {
      items.emplace_back(item, *path_, fmt::format("{}[{}]", key_, items.size()));
    }
    return items;
  }

  std::vector<Field> ItemsOf(const std::string& name) const {
    return Find(name) ? (*this)[name].Items() : std::vector<Field>();
  }

  std::string Text() const {
    Require(value_->is_string(), "a string");
    return value_->get<std::string>();
  }

  double Number() const {
    Require(value_->is_number(), "a number");
    return value_->get<double>();
  }

  ge::DataType Type() const {
    const std::string name = Text();
    try {
      return ParseType(name);
    } catch (const std::invalid_argument& error) {
      Refuse(std::string("is wrong: ") + error.what());
    }
  }

 private:
  const Json* value_;
  const std::string* path_;
  std::string key_;
};

Json Parsed(const std::string& path, const std::string& text) {
  try {
    return Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kDeepest) throw std::invalid_argument(path + ": it is nested too deeply");
      return true;
    });
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw std::invalid_argument(
        fmt::format("{} is not JSON in UTF-8: {}", path, cause.substr(cause.find("] ") + 2)));
  }
}

Shape ShapeOf(const Field& field) {
  Shape shape;
  double count = 1;
  for (const Field& axis : field->is_array() ? field.Items() : std::vector{field}) {
    const double length = axis.Number();
    axis.Require(length >= 0 && length == std::floor(length), "a whole number from 0 up");
    count *= std::max(length, 1.0);
    if (count > Judge::kMostElements) field.Refuse("is past the limit of 2^27 elements");
    shape.push_back(static_cast<int64_t>(length));
  }
  field.Require(shape.size() <= Judge::kMostRank, "of rank 8 at most");
  return shape;
}

void Flatten(const Field& field, std::vector<double>& values) {
  if (field->is_array()) {
    for (const Field& item : field.Items()) Flatten(item, values);
  } else if (field->is_boolean()) {
    values.push_back(field->get<bool>() ? 1 : 0);
  } else if (field->is_string()) {  // JSON has no other way to write an infinity.
    const std::string text = field.Text();
    char* end = nullptr;
    values.push_back(std::strtod(text.c_str(), &end));
    field.Require(!text.empty() && *end == '\0', "a number");
  } else {
    values.push_back(field.Number());
  }
}

void ReadValues(const Field& field, StatedTensor& tensor) {
  std::vector<double> values;
  Flatten(field, values);
  std::vector<std::byte> bytes(BytesOf({tensor.type, tensor.shape}));
  const Elements elements({tensor.type, tensor.shape, bytes.data()});
  field.Require(std::ssize(values) == elements.size() || values.size() == 1,
                fmt::format("{} values, or one for all", elements.size()));
  for (int64_t at = 0; at < elements.size(); ++at) elements.Set(at, values[at % values.size()]);
  tensor.values = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
  tensor.is_fixed = true;
}

StatedTensor TensorOf(const Field& field, const char* type_key, bool is_input) {
  StatedTensor tensor{field[type_key].Type(), ShapeOf(field["shape"])};
  for (const auto& [key, bound] :
       {std::pair{"rtol", &tensor.rtol}, {"atol", &tensor.atol}, {"tol", &tensor.share}}) {
    if (!field.Find(key)) continue;
    field[key].Require((bound->emplace(field[key].Number())) >= 0, "0 or more");
  }
  if (!is_input) return tensor;
  if (field.Find("value")) {
    ReadValues(field["value"], tensor);
  } else if (!field.Find("range") && field.Find("value_url")) {
    field.Refuse("has its values at a URL, and the judge fetches nothing; give it a \"range\"");
  } else {
    const Field range = field["range"];
    range.Require(range->is_array() && range->size() == 2, "[low, high]");
    std::vector<double> ends;
    Flatten(range, ends);
    range.Require(ends.size() == 2 && ends[0] <= ends[1] && std::isfinite(ends[1] - ends[0]),
                  "[low, high], with finite low <= high");
    tensor.low = ends[0];
    tensor.high = ends[1];
  }
  return tensor;
}

StatedOperand OperandOf(const Field& kind, const Field& tensors, const char* type_key,
                        bool is_input) {
  StatedOperand operand{{}, kind.Text() == "dynamic", kind.Text() == "optional"};
  kind.Require(operand.is_list || operand.is_optional || kind.Text() == "required",
               "required, optional or dynamic");
  for (const Field& tensor : tensors->is_array() ? tensors.Items() : std::vector{tensors}) {
    operand.tensors.push_back(TensorOf(tensor, type_key, is_input));
  }
  const size_t count = operand.tensors.size();
  tensors.Require(operand.is_list || count == 1 || (count == 0 && operand.is_optional),
                  "one tensor");
  return operand;
}

// Of the declared type: a float that is written as 1 is still a float to the reference.
Json Typed(const Field& value, std::string_view type, const Field& declared) {
  if (type.starts_with("list_")) {
    Json list = Json::array();
    for (const Field& item : value.Items()) list.push_back(Typed(item, type.substr(5), declared));
    return list;
  }
  if (type == "float") return value.Number();
  if (type == "string") return value.Text();
  declared.Require(type == "int" || type == "bool", "bool, int, float, string, or a list_ of one");
  value.Require(type == "int" ? value->is_number_integer() : value->is_boolean(),
                type == "int" ? "an integer" : "true or false");
  return *value;
}

Attributes AttributesOf(const Field& op, const Field& listed) {
  const std::vector<Field> declared = op.ItemsOf("attr_desc");
  std::map<std::string, Field> given;
  for (const Field& item : listed.ItemsOf("attr")) {
    const std::string name = item["name"].Text();
    const auto is_it = [&](const Field& each) { return each["name"].Text() == name; };
    item["name"].Require(std::ranges::any_of(declared, is_it), "a name in op.attr_desc");
    if (!given.emplace(name, item["value"]).second) item.Refuse("gives " + name + " again");
  }
  Attributes attributes;
  for (const Field& each : declared) {
    const std::string name = each["name"].Text();
    if (!given.contains(name) && !each.Find("default_value")) {
      listed.Refuse(fmt::format("lacks the attribute {}, which has no default_value", name));
    }
    const Field value = given.contains(name) ? given.at(name) : each["default_value"];
    attributes.emplace_back(name, Typed(value, each["datatype"].Text(), each["datatype"]).dump());
  }
  return attributes;
}

std::vector<StatedOperand> OperandsOf(const Field& declared, const Field& given, bool is_input) {
  const std::vector<Field> descriptors = declared.Items();
  const std::vector<Field> items = given.Items();
  if (items.size() != descriptors.size()) {
    given.Refuse(
        fmt::format("has {} item(s), and op declares {}", items.size(), descriptors.size()));
  }
  std::vector<StatedOperand> operands;
  for (size_t index = 0; index < items.size(); ++index) {
    operands.push_back(OperandOf(descriptors[index]["type"], items[index], "datatype", is_input));
  }
  return operands;
}

std::vector<std::vector<ge::DataType>> CombinationsOf(const Field& op) {
  std::vector<std::vector<ge::DataType>> combinations;
  for (const char* side : {"input_desc", "output_desc"}) {
    for (const Field& descriptor : op[side].Items()) {
      const Field list = descriptor["datatype"];
      const std::vector<Field> types = list.Items();
      list.Require(!types.empty(), "one type at least");
      if (combinations.empty()) combinations.resize(types.size());
      list.Require(types.size() == combinations.size(),
                   fmt::format("{} types, as the first is", combinations.size()));
      for (size_t at = 0; at < types.size(); ++at) combinations[at].push_back(types[at].Type());
    }
  }
  return combinations;
}

std::string Beside(const std::string& path, const std::string& name) {
  return std::filesystem::path(path).parent_path() / name;
}

}  // namespace

Statement ParseProblemJson(const std::string& path, const std::string& text) {
  const Json json = Parsed(path, text);
  const Field root(json, path);
  const Field op = root["op"];
  const std::string impl = op.Find("impl") ? op["impl"].Text() : "reference:impl";
  const std::vector<std::string_view> parts = Split(impl, ':');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) {
    op["impl"].Require(false, "file:function");
  }
  std::string file(parts[0]);
  if (!file.ends_with(".py")) file += ".py";
  Statement statement{op["name"].Text(),     path, Beside(path, file),
                      std::string(parts[1]), {},   CombinationsOf(op)};
  op["output_desc"].Require(!op["output_desc"]->empty(), "one output at least");
  for (const char* kind : {"cpu_cases", "npu_cases"}) {
    for (const Field& listed : root.ItemsOf(kind)) {
      statement.cases.push_back({OperandsOf(op["input_desc"], listed["input"], true),
                                 OperandsOf(op["output_desc"], listed["output"], false),
                                 AttributesOf(op, listed)});
    }
  }
  if (statement.cases.empty()) root.Refuse("lists no case in cpu_cases or npu_cases");
  if (statement.cases.size() > kMostListedCases) {
    root.Refuse(fmt::format("lists more than the limit of {} cases", kMostListedCases));
  }
  return statement;
}

Statement ParseCaseJson(const std::string& path, const std::string& text) {
  const Json json = Parsed(path, text);
  const Field root(json, path);
  Statement statement{"", path, Beside(path, "reference.py"), "impl", {{}}, {}};
  if (root.Find("function")) statement.function = root["function"].Text();
  StatedCase& listed = statement.cases[0];
  for (const Field& input : root["inputs"].Items()) {
    listed.inputs.push_back(OperandOf(input["kind"], input["tensors"], "dtype", true));
  }
  for (const Field& output : root["outputs"].Items()) {
    listed.outputs.push_back(OperandOf(output["kind"], output["tensors"], "dtype", false));
  }
  if (const std::optional<Field> attributes = root.Find("attributes")) {
    attributes->Require((*attributes)->is_object(), "an object");
    for (const auto& [name, value] : (*attributes)->items()) {
      listed.attributes.emplace_back(name, value.dump());
    }
  }
  return statement;
}

StatedOperand ParseInput(const std::string& text) {
  if (tensorio::Trimmed(text) == "none") return {{}, false, true};
  const std::string plain = tensorio::WithPlainCommas(text);
  const std::vector<std::string_view> parts = Split(plain, ':');
  StatedTensor tensor{parts.size() > 1 ? ParseType(parts[1]) : ge::DT_UNDEFINED,
                      tensorio::ParseShape(parts[0])};
  Judge::RequireShape(tensor.shape);
  if (parts.size() > 2) {
    const Json range = Json::parse(fmt::format("[{}]", parts[2]), nullptr, false);
    if (parts.size() > 3 || !range.is_array() || range.size() != 2 || !range[0].is_number() ||
        !range[1].is_number() || range[0] > range[1]) {
      throw std::invalid_argument(
          fmt::format("--input {} is not SHAPE[:TYPE[:LOW,HIGH]], such as 8,64:f16:-2,2", text));
    }
    tensor.low = range[0];
    tensor.high = range[1];
  }
  return {{tensor}};
}

std::string AttributeText(const std::string& json) {
  // Python's JSON has Infinity too, which the worker reads as it is.
  return json.starts_with('"') ? Json::parse(json).get<std::string>() : json;
}

std::string AttributeJson(const std::string& name, const std::string& text,
                          const std::string& like) {
  const Json kind = Json::accept(like) ? Json::parse(like) : Json();
  const std::string plain = toolchain::LowerCase(tensorio::WithPlainCommas(text));
  Json value = Json::parse(plain.substr(0, 4096), nullptr, false);
  if (!value.is_array() && (kind.is_array() || value.is_discarded())) {
    value = Json::parse("[" + plain.substr(0, 4096) + "]", nullptr, false);
  }
  if (kind.is_string() || (kind.is_null() && value.is_discarded())) value = text;
  if (kind.is_number_float() && value.is_number()) value = value.get<double>();
  if (kind.is_boolean() && (value == 0 || value == 1)) value = value == 1;
  if (!kind.is_null() && !(kind.is_number() ? value.is_number() : value.type() == kind.type())) {
    throw std::invalid_argument(
        fmt::format("--attr {}={} should be a value like {}", name, text, like));
  }
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ascsim::judge
