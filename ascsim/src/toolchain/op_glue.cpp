#include "toolchain/op_glue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/ophost/data_types.h"
#include "system/errors.h"
#include "system/files.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

std::string TypeMacros(const op::Parameter& parameter, const std::string& name, size_t variant) {
  const op::TypeNames* type = op::FindType(parameter.types.at(variant));
  if (type == nullptr || parameter.is_list) {
    throw Unavailable(fmt::format("the parameter {} is {}, which is not modelled", parameter.name,
                                  parameter.is_list ? "a list of tensors" : "of a rare data type"));
  }
  return fmt::format(
      "#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} FORMAT_ND\n",
      UpperCase(name), type->kernel, type->constant);
}

std::string KernelPrelude(const op::Description& description, const std::string& plain_struct,
                          size_t variant) {
  // Kernel files often keep a host launcher from an earlier life, which calls ACL.
  std::string text =
      "#include \"acl/acl.h\"\n#include \"ascsim/op/kernel_table.h\"\n#define FORMAT_ND 2\n";
  for (const op::TypeNames& type : op::AllTypes()) {
    text += fmt::format("#define {} {}\n", type.constant, static_cast<int>(type.code));
  }
  const op::Declaration& declaration = description.declaration;
  for (const op::Parameter& input : declaration.inputs)
    text += TypeMacros(input, input.name, variant);
  for (const op::Parameter& output : declaration.outputs) {
    const bool in_place = op::FindInput(declaration, output.name).has_value();
    text += TypeMacros(output, output.name + (in_place ? "_REF" : ""), variant);
  }
  const bool is_plain = !plain_struct.empty();
  if (!is_plain) text += description.tiling_structs + "\n";
  const std::string& default_struct = is_plain ? plain_struct : description.default_struct;
  if (!default_struct.empty()) {
    text += fmt::format(
        "#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT({}, name, tiling)\n",
        default_struct);
  }
  return text + "#define TILING_KEY_VAR ::ascsim::op::TilingKey()\n";
}

std::string KernelEntries(const op::Description& description, const KernelSource& kernel,
                          size_t variant) {
  std::vector<std::string> arguments(kernel.parameter_count);
  for (size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = fmt::format("ascsim_arguments[{}]", i);
  const auto entry = [&](uint64_t key, const std::string& function) {
    return fmt::format("{{{}U, [](uint8_t* const* ascsim_arguments) {{ {}({}); }}}}, ", key,
                       function, fmt::join(arguments, ", "));
  };
  if (!kernel.is_template) return entry(0, "::" + kernel.name);
  std::string entries;
  for (const op::KernelInstance& instance : description.instances) {
    if (instance.variant != variant) continue;
    entries +=
        entry(instance.key, fmt::format("::{}<{}>", kernel.name, instance.template_arguments));
  }
  return entries;
}

}  // namespace

std::string UnitToScan(const op::Description& description, const std::string& path,
                       size_t variant) {
  return KernelPrelude(description, "", variant) + "#include " + Quoted(path) + "\n";
}

std::string KernelUnit(const op::Description& description, const KernelSource& kernel,
                       size_t variant) {
  // The table is on one line, and that is the kernel's, so any error in it is shown there.
  return fmt::format(
      "{prelude}#include {path}\n#line {line} {path}\n"
      "static const ::ascsim::op::KernelEntry ascsim_entries[] = {{{entries}}}; "
      "extern \"C\" __attribute__((visibility(\"default\"))) const void* AscsimOpKernel() {{ "
      "static const ::ascsim::op::KernelTable ascsim_table{{{op}, {variant}, {name}, {{{path}, "
      "{line}}}, "
      "::ascsim::kThisBuild, {is_template}, ascsim_entries, sizeof ascsim_entries / sizeof "
      "*ascsim_entries, "
      "&::ascsim::op::first_branch}}; return &ascsim_table; }}\n",
      fmt::arg("prelude", KernelPrelude(description, kernel.default_struct, variant)),
      fmt::arg("path", Quoted(kernel.path)), fmt::arg("line", kernel.line),
      fmt::arg("entries", KernelEntries(description, kernel, variant)),
      fmt::arg("op", Quoted(description.declaration.name)), fmt::arg("variant", variant),
      fmt::arg("name", Quoted(kernel.name)), fmt::arg("is_template", kernel.is_template));
}

void WriteHostHeaderAliases(const std::string& directory) {
  const auto alias = [&](const char* header, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      const std::string path = fmt::format("{}/{}.h", directory, name);
      CreateDirectories(ParentPath(path));
      WriteFile(path, fmt::format("#include \"{}\"\n", header));
    }
  };
  alias("register/op_def_registry.h",
        {"exe_graph/runtime/continuous_vector", "exe_graph/runtime/infer_datatype_context",
         "exe_graph/runtime/infer_shape_context", "exe_graph/runtime/runtime_attrs",
         "exe_graph/runtime/shape", "exe_graph/runtime/storage_shape", "exe_graph/runtime/tensor",
         "exe_graph/runtime/tiling_context", "exe_graph/runtime/tiling_parse_context",
         "graph/ge_error_codes", "platform/platform_info", "platform/platform_infos_def",
         "register/op_def", "register/op_impl_registry"});
  alias("ascsim/op/helpers.h",
        {"log/log", "op_common/log/log", "op_common/op_host/util/math_util",
         "op_common/op_host/util/platform_util", "util/math_util", "util/platform_util"});
}

}  // namespace ascsim::toolchain
