#include "toolchain/op_glue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/ophost/data_types.h"
#include "system/errors.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

std::string TypeMacros(const op::Parameter& parameter, const std::string& name, size_t variant) {
  const op::TypeNames* type = op::FindType(parameter.types.at(variant));
  if (type == nullptr) {
    throw Unavailable(fmt::format("the parameter {} is of the type {}, which is not modelled",
                                  parameter.name,
                                  op::NameOf(op::TypeCodes(), parameter.types[variant])));
  }
  if (parameter.kernel_gives_shape) {
    throw Unavailable(fmt::format(
        "the output {} has OutputShapeDependOnCompute, which is not modelled", parameter.name));
  }
  return fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} {3}\n",
                     UpperCase(name), type->kernel, op::NameOf(op::TypeCodes(), type->code),
                     op::NameOf(op::FormatCodes(), parameter.formats.at(variant)));
}

std::string KernelPrelude(const op::Description& description, const std::string& plain_struct,
                          size_t variant) {
  // Kernel files often keep a host launcher from an earlier life, which calls ACL.
  std::string text =
      "#include \"acl/acl.h\"\n#include \"ascsim/op/kernel_table.h\"\n"
      "#include \"kernel_tiling/kernel_tiling.h\"\n";
  for (const auto codes : {op::TypeCodes(), op::FormatCodes()}) {
    for (const op::Code& code : codes)
      text += fmt::format("#define {} {}\n", code.name, code.value);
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

}  // namespace ascsim::toolchain
