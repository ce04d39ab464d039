#include "host/ophost/description.h"

#include <fmt/format.h>

#include <sstream>

namespace ascsim::op {
namespace {

std::string ParameterLines(const char* kind, const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    text += fmt::format("{} {:d} {:d} {}", kind, parameter.optional, parameter.is_list,
                        parameter.types.size());
    for (const ge::DataType type : parameter.types)
      text += fmt::format(" {}", static_cast<int>(type));
    text += fmt::format(" {}\n", parameter.name);
  }
  return text;
}

std::string RestOfLine(std::istream& line) {
  std::string rest;
  std::getline(line >> std::ws, rest);
  return rest;
}

Parameter ReadParameter(std::istream& line) {
  Parameter parameter;
  size_t count = 0;
  line >> parameter.optional >> parameter.is_list >> count;
  for (int code = 0; count > 0 && line >> code; --count) {
    parameter.types.push_back(static_cast<ge::DataType>(code));
  }
  parameter.name = RestOfLine(line);
  return parameter;
}

}  // namespace

std::optional<size_t> FindInput(const Declaration& declaration, const std::string& name) {
  for (size_t index = 0; index < declaration.inputs.size(); ++index) {
    if (declaration.inputs[index].name == name) return index;
  }
  return std::nullopt;
}

std::string ToText(const Description& description) {
  const Declaration& declaration = description.declaration;
  std::string text = fmt::format("name {}\nstructs {}\ndefault {}\n", declaration.name,
                                 description.tiling_structs, description.default_struct);
  text +=
      ParameterLines("input", declaration.inputs) + ParameterLines("output", declaration.outputs);
  for (const std::string& name : declaration.attributes)
    text += fmt::format("attribute {}\n", name);
  for (const std::string& name : declaration.chips) text += fmt::format("chip {}\n", name);
  for (const auto& [variant, key, arguments] : description.instances) {
    text += fmt::format("instance {} {} {}\n", variant, key, arguments);
  }
  return text;
}

Description ParseDescription(const std::string& text) {
  Description description;
  Declaration& declaration = description.declaration;
  std::istringstream lines(text);
  for (std::string whole, kind; std::getline(lines, whole);) {
    std::istringstream line(whole);
    line >> kind;
    if (kind == "name") declaration.name = RestOfLine(line);
    if (kind == "structs") description.tiling_structs = RestOfLine(line);
    if (kind == "default") description.default_struct = RestOfLine(line);
    if (kind == "input") declaration.inputs.push_back(ReadParameter(line));
    if (kind == "output") declaration.outputs.push_back(ReadParameter(line));
    if (kind == "attribute") declaration.attributes.push_back(RestOfLine(line));
    if (kind == "chip") declaration.chips.push_back(RestOfLine(line));
    if (kind == "instance") {
      KernelInstance& instance = description.instances.emplace_back();
      line >> instance.variant >> instance.key;
      instance.template_arguments = RestOfLine(line);
    }
  }
  return description;
}

}  // namespace ascsim::op
