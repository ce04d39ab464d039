#include "package/generated_api.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <vector>

#include "system/errors.h"
#include "toolchain/tokens.h"

namespace ascsim::package {
namespace {

struct CParameter {
  std::string type;
  std::string name;  // As the header has it. The definition numbers them: one may be a keyword.
};

bool IsUpper(char letter) { return std::isupper(static_cast<unsigned char>(letter)) != 0; }
bool IsLower(char letter) { return std::islower(static_cast<unsigned char>(letter)) != 0; }

// "negative_slope" gives "negativeSlope".
std::string CamelCase(const std::string& name) {
  std::string result;
  for (size_t at = 0; at < name.size(); ++at) {
    const std::string letter(1, name[at]);
    if (letter == "_") continue;
    result += result.empty()        ? toolchain::LowerCase(letter)
              : name[at - 1] == '_' ? toolchain::UpperCase(letter)
                                    : letter;
  }
  return result;
}

const char* TypeOf(op::AttributeType type, const std::string& name) {
  switch (type) {
    case op::AttributeType::kInt:
      return "int64_t ";
    case op::AttributeType::kBool:
      return "bool ";
    case op::AttributeType::kFloat:
      return "double ";
    case op::AttributeType::kString:
      return "char* ";
    case op::AttributeType::kIntList:
      return "const aclIntArray* ";
    case op::AttributeType::kBoolList:
      return "const aclBoolArray* ";
    case op::AttributeType::kFloatList:
      return "const aclFloatArray* ";
    case op::AttributeType::kIntLists:
      break;
  }
  throw Unavailable(fmt::format("aclnn has no type for {}, a list of lists", name));
}

// An input whose values the tiling function reads comes as an array, unless `as_tensors`.
std::string TypeOf(const op::Parameter& parameter, bool is_changed, bool as_tensors) {
  if (parameter.is_scalar) return "const aclScalar* ";
  if (parameter.is_scalar_list) return "const aclScalarList* ";
  if (parameter.read_by_host && !as_tensors) {
    if (parameter.types.at(0) == ge::DT_FLOAT) return "const aclFloatArray* ";
    return parameter.types[0] == ge::DT_BOOL ? "const aclBoolArray* " : "const aclIntArray* ";
  }
  return fmt::format("{}aclTensor{}* ", is_changed ? "" : "const ",
                     parameter.is_list ? "List" : "");
}

class Function {
 public:
  Function(const op::Declaration& declaration, bool as_tensors) {
    for (const op::Parameter& input : declaration.inputs) {
      const bool is_changed =
          std::ranges::count(declaration.outputs, input.name, &op::Parameter::name) > 0;
      inputs_.push_back(Add(
          TypeOf(input, is_changed, as_tensors),
          CamelCase(input.name) + (input.optional ? "Optional" : "") + (is_changed ? "Ref" : "")));
    }
    for (size_t index = 0; index < declaration.attributes.size(); ++index) {
      const std::string& name = declaration.attributes[index];
      const op::AttributeForm form = declaration.attribute_forms.at(index);
      const std::string type = TypeOf(form.type, name);
      const bool may_be_null = form.optional && type.ends_with("* ");
      attributes_.push_back(Add(type, CamelCase(name) + (may_be_null ? "Optional" : "")));
    }
    for (const op::Parameter& output : declaration.outputs) {
      const auto input = std::ranges::find(declaration.inputs, output.name, &op::Parameter::name);
      const std::string name =
          declaration.outputs.size() == 1 ? "out" : CamelCase(output.name) + "Out";
      outputs_.push_back(
          input != declaration.inputs.end()
              ? inputs_[input - declaration.inputs.begin()]
              : Add(TypeOf(output, false, true), name + (output.optional ? "Optional" : "")));
    }
  }

  // The names are in comments, where no keyword or macro can spoil them.
  std::string Prototype(const std::string& name) const {
    std::string text = fmt::format("aclnnStatus {}(\n", name);
    for (const CParameter& each : parameters_) {
      text += fmt::format("    {}/* {} */,\n", each.type, each.name);
    }
    return text + "    uint64_t* workspaceSize,\n    aclOpExecutor** executor);\n\n";
  }

  std::string Definition(const std::string& name, const std::string& op_name) const {
    std::string text = fmt::format("extern \"C\" aclnnStatus {}(", name);
    for (size_t index = 0; index < parameters_.size(); ++index) {
      text += fmt::format("{}p{}, ", parameters_[index].type, index);
    }
    return text + fmt::format(
                      "uint64_t* bytes, aclOpExecutor** executor) {{\n"
                      "  return PrepareCall(__func__, \"{}\", Arguments(GroupOf<Inputs>({}), "
                      "GroupOf<Outputs>({}), GroupOf<Attributes>({})), bytes, executor);\n}}\n",
                      op_name, fmt::join(inputs_, ", "), fmt::join(outputs_, ", "),
                      fmt::join(attributes_, ", "));
  }

 private:
  std::string Add(std::string type, std::string name) {
    parameters_.push_back({std::move(type), std::move(name)});
    return fmt::format("p{}", parameters_.size() - 1);
  }

  std::vector<CParameter> parameters_;
  std::vector<std::string> inputs_;
  std::vector<std::string> attributes_;
  std::vector<std::string> outputs_;
};

}  // namespace

// A word starts at a capital that follows something else, or that ends a run of capitals.
std::string HeaderNameOf(const std::string& op_name, const std::string& prefix) {
  std::string words;
  for (size_t at = 0; at < op_name.size(); ++at) {
    const bool starts_word = at > 0 && IsUpper(op_name[at]) && op_name[at - 1] != '_' &&
                             (!IsUpper(op_name[at - 1]) || IsLower(op_name[at + 1]));
    words += fmt::format("{}{}", starts_word ? "_" : "", op_name[at]);
  }
  return fmt::format("{}_{}.h", prefix, toolchain::LowerCase(words));
}

GeneratedApi GenerateApi(const op::Declaration& declaration, const std::string& prefix) {
  const std::string name = prefix + declaration.name;
  GeneratedApi api{HeaderNameOf(declaration.name, prefix), kHeaderMark, ""};
  api.header +=
      "#pragma once\n\n#include \"aclnn/acl_meta.h\"\n\n#ifdef __cplusplus\nextern \"C\" "
      "{\n#endif\n\n";
  for (const bool as_tensors : {false, true}) {
    if (as_tensors && std::ranges::none_of(declaration.inputs, &op::Parameter::read_by_host)) break;
    const Function function(declaration, as_tensors);
    const std::string first = name + (as_tensors ? "Tensor" : "") + "GetWorkspaceSize";
    api.header += function.Prototype(first);
    api.definitions += function.Definition(first, declaration.name);
  }
  const std::string second = fmt::format(
      "aclnnStatus {}(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,\n"
      "    aclrtStream stream)",
      name);
  api.header += second + ";\n\n#ifdef __cplusplus\n}\n#endif\n";
  api.definitions += fmt::format(
      "extern \"C\" {} {{\n  return CommonOpExecutorRun(workspace, workspaceSize, executor, "
      "stream);\n}}\n",
      second);
  return api;
}

}  // namespace ascsim::package
