#include "toolchain/launch_stubs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "system/files.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

std::string StubDeclaration(const KernelDefinition& kernel) {
  std::string text = kernel.is_template
                         ? fmt::format("template <{}>", fmt::join(kernel.template_parameters, ", "))
                         : "extern \"C\"";
  text += fmt::format(" uint32_t aclrtlaunch_{}(uint32_t blocks, void* stream", kernel.name);
  for (size_t i = 0; i < kernel.stub_types.size(); ++i) {
    text += fmt::format(", {} argument{}", kernel.stub_types[i], i);
  }
  return text + ")";
}

}  // namespace

std::string LaunchStubDefinitions(const SourceScan& scan, const std::string& path) {
  std::string text;
  for (const KernelDefinition& kernel : scan.kernels) {
    if (kernel.is_template && kernel.instances.empty()) continue;
    std::string callee = kernel.qualified_name;
    if (kernel.is_template)
      callee += fmt::format("<{}>", fmt::join(kernel.template_arguments, ", "));
    text += fmt::format(
        "\n# {} {}\n{} {{ return ::ascsim::launch::FromStub(::ascsim::kThisBuild, \"{}\", "
        "::ascsim::Here(), {}, blocks, stream",
        kernel.line, Quoted(path), StubDeclaration(kernel), kernel.name, callee);
    for (size_t i = 0; i < kernel.stub_types.size(); ++i) text += fmt::format(", argument{}", i);
    text += "); }\n";
    // Taking its address emits an instance, for the sources that see only the header.
    for (size_t i = 0; i < kernel.instances.size(); ++i) {
      text += fmt::format(
          "__attribute__((used)) static const auto ascsim_stub_{0}_{1} = &aclrtlaunch_{0}{2};\n",
          kernel.name, i, kernel.instances[i]);
    }
  }
  return text;
}

void WriteLaunchHeaders(const SourceScan& scan, const std::string& directory) {
  CreateDirectories(directory);
  for (const KernelDefinition& kernel : scan.kernels) {
    std::string structs;
    for (const std::string& name : kernel.structs) structs += fmt::format("struct {};\n", name);
    const std::string path = fmt::format("{}/aclrtlaunch_{}.h", directory, kernel.name);
    const std::string header = fmt::format(
        "#pragma once\n\n#include \"acl/acl_base.h\"\n\n#ifndef ACLRT_LAUNCH_KERNEL\n"
        "#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel\n#endif\n\n{}{};\n",
        structs, StubDeclaration(kernel));
    // An unchanged header keeps its date, so that nothing is rebuilt.
    if (!IsFile(path) || ReadFile(path) != header) WriteFile(path, header);
  }
}

}  // namespace ascsim::toolchain
