#include "toolchain/op_builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/ophost/description.h"
#include "system/errors.h"
#include "system/files.h"
#include "toolchain/compile_options.h"
#include "toolchain/installation.h"
#include "toolchain/op_glue.h"
#include "toolchain/op_sources.h"
#include "toolchain/project_layout.h"
#include "toolchain/tokens.h"
#include "worker/worker.h"

namespace ascsim::toolchain {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

CompileResult FailedBuild(const Diagnostic& error) {
  const std::string place =
      error.file.empty() ? "ascsim" : fmt::format("{}:{}", error.file, error.line);
  return {kExitFault, fmt::format("{}: error: {}\n", place, error.message), {error}, {}, {}};
}

}  // namespace

struct OpBuilder::State {
  std::string directory;
  Words flags;
  Limits limits;
  std::string op_name;
  std::optional<ProjectLayout> layout = {};
  TemporaryDirectory scratch = {};
  Words host_objects = {};
  op::Description description = {};

  // Several projects may be loaded into one process, so each binds to its own symbols.
  Words LinkFlags(const std::string& library) const {
    return host_objects + Words{"-shared", "-Wl,-Bsymbolic,--no-undefined", "-o", library};
  }

  CompileResult CompileKernel(size_t variant, Architecture architecture, const Words& more_flags,
                              const Words& goal) const;

  CompileResult CompileHost() {
    const std::string aliases = scratch / "include";
    WriteHostHeaderAliases(aliases);
    const ProjectPart host = layout.emplace(directory, limits).Host(op_name);
    Words sources = host.sources;
    if (const std::string header = FindKeyHeaderUnknownToHost(directory); !header.empty()) {
      // The header leaves C_DT_FLOAT and its kin to the host's includes.
      sources.push_back(scratch / "keys.cpp");
      WriteFile(sources.back(),
                "#include \"register/op_def_registry.h\"\n#include " + Quoted(header) + "\n");
    }
    CompileResult all;
    host_objects.clear();
    for (const std::string& source : sources) {
      host_objects.push_back(scratch / fmt::format("host{}.o", host_objects.size()));
      CompileResult result = Compile(
          Words{"-O0", "-fvisibility=hidden", "-I", directory + "/op_host", "-I",
                directory + "/op_kernel", "-I", directory, "-idirafter", aliases} +
              host.flags + flags + Words{"-x", "c++", "-c", source, "-o", host_objects.back()},
          limits);
      if (result.status != kExitFine) return result;
      all.diagnostics += result.diagnostics;
    }
    return all;
  }

  CompileResult ReadDescription() {
    const std::string library = scratch / "host.so";
    CompileResult linked = Compile(flags + LinkFlags(library), limits);
    if (linked.status != kExitFine) return linked;
    try {
      const worker::Reply reply =
          worker::Worker({{FindInstallation().worker}, {}, Command::Capture::kEverything, limits})
              .Ask({.library = library, .is_project = true, .op_name = op_name}, limits.seconds);
      using enum worker::Reply::Refusal;
      if (reply.refusal == kBadUsage) throw std::invalid_argument(reply.message);
      if (reply.refusal != kNone) return FailedBuild({"", 0, reply.message});
      description = reply.description;
      return {};
    } catch (const worker::WorkerDied& death) {
      return FailedBuild(
          {"", 0, fmt::format("the host side {} while it was loaded", death.what())});
    }
  }
};

bool IsOpProject(const std::string& directory) {
  return IsDirectory(directory + "/op_host") && IsDirectory(directory + "/op_kernel");
}

OpBuilder::OpBuilder(const std::string& directory, std::vector<std::string> flags,
                     const Limits& limits, const std::string& op_name)
    : state_(new State{AbsolutePath(directory), std::move(flags), limits, op_name}) {
  if (!IsOpProject(directory)) {
    throw std::invalid_argument(
        directory + " is no operator project: it needs the folders op_host and op_kernel");
  }
  if (state_->directory.find_first_of("\"\\\n") != std::string::npos) {
    throw std::invalid_argument(
        "#include cannot name a path with a quotation mark, backslash or line break: " +
        state_->directory);
  }
}

OpBuilder::~OpBuilder() = default;

CompileResult OpBuilder::BuildHost() {
  CompileResult compiled = state_->CompileHost();
  if (compiled.status != kExitFine) return compiled;
  CompileResult described = state_->ReadDescription();
  return described.status != kExitFine ? described : compiled;
}

const op::Declaration& OpBuilder::declaration() const { return state_->description.declaration; }

std::vector<std::string> OpBuilder::Notes(Architecture architecture) const {
  return state_->layout->Host(state_->op_name).notes +
         state_->layout->Kernel(declaration().name, architecture).notes;
}

CompileResult OpBuilder::BuildLibrary(size_t variant, Architecture architecture,
                                      const std::string& library,
                                      const std::vector<std::string>& kernel_flags) const {
  return state_->CompileKernel(variant, architecture, kernel_flags, state_->LinkFlags(library));
}

CompileResult OpBuilder::CheckKernel(size_t variant, Architecture architecture) const {
  return state_->CompileKernel(variant, architecture, {}, {"-fsyntax-only"});
}

CompileResult OpBuilder::State::CompileKernel(size_t variant, Architecture architecture,
                                              const Words& more_flags, const Words& goal) const {
  const op::Declaration& declaration = description.declaration;
  const ProjectPart part = layout->Kernel(declaration.name, architecture);
  const std::string& path = part.sources[0];
  const TemporaryDirectory folder;
  const std::string unit = folder / "kernel.asc";
  const std::string chip = architecture == Architecture::kDav2201 && DeclaresOnly310B(declaration)
                               ? "--npu-soc=Ascend310B"
                               : "--npu-arch=" + ArchitectureName(architecture);
  const Words arguments = Words{chip, "--cce-aicore-only",      "-fvisibility=hidden",
                                "-I", directory + "/op_kernel", unit} +
                          part.flags + more_flags + flags;
  WriteFile(unit, UnitToScan(description, path, variant));
  const CompileOptions options = ParseCompileOptions(arguments);
  const std::optional<KernelSource> found =
      ChooseKernel(ScanSource(Clang(options), options.inputs[0], limits), path, declaration.name);
  if (!found) {
    // An error in the source may have hidden the kernel.
    const CompileResult checked = Compile(arguments + Words{"-fsyntax-only"}, limits);
    if (checked.status != kExitFine) return checked;
    throw std::invalid_argument(fmt::format(
        "{} defines no __global__ function that is named after {}", path, declaration.name));
  }
  const KernelSource& kernel = *found;
  const size_t parameters = declaration.inputs.size() + declaration.outputs.size() + 2;
  if (kernel.parameter_count != parameters) {
    return FailedBuild(
        {kernel.path, kernel.line,
         fmt::format("kernel {} has {} parameters, and its operator needs {}: the inputs, "
                     "the outputs, the workspace and the tiling data",
                     kernel.name, kernel.parameter_count, parameters)});
  }
  const auto is_ours = [&](const op::KernelInstance& instance) {
    return instance.variant == variant;
  };
  if (kernel.is_template &&
      std::none_of(description.instances.begin(), description.instances.end(), is_ours)) {
    return FailedBuild(
        {kernel.path, kernel.line,
         fmt::format("kernel {} is a template, and ASCENDC_TPL_SEL selects no arguments "
                     "for it with these data types",
                     kernel.name)});
  }
  WriteFile(unit, KernelUnit(description, kernel, variant));
  return Compile(arguments + goal, limits);
}

std::optional<size_t> FindVariant(const op::Declaration& declaration,
                                  const std::vector<ge::DataType>& input_types,
                                  const std::vector<ge::DataType>& output_types) {
  const auto fits = [](const std::vector<op::Parameter>& parameters,
                       const std::vector<ge::DataType>& types, size_t variant) {
    return types.size() <= parameters.size() &&
           std::equal(types.begin(), types.end(), parameters.begin(),
                      [&](ge::DataType type, const op::Parameter& parameter) {
                        return type == ge::DT_UNDEFINED || type == parameter.types[variant];
                      });
  };
  for (size_t variant = 0; variant < declaration.outputs.at(0).types.size(); ++variant) {
    if (fits(declaration.inputs, input_types, variant) &&
        fits(declaration.outputs, output_types, variant)) {
      return variant;
    }
  }
  return std::nullopt;
}

bool DeclaresOnly310B(const op::Declaration& declaration) {
  return !Declares(declaration, Architecture::kDav2201) &&
         !Declares(declaration, Architecture::kDav3510) &&
         std::ranges::any_of(declaration.chips, [](const std::string& chip) {
           return LowerCase(chip).starts_with("ascend310b");
         });
}

bool Declares(const op::Declaration& declaration, Architecture architecture) {
  return std::any_of(declaration.chips.begin(), declaration.chips.end(),
                     [&](const std::string& chip) {
                       const std::string name = LowerCase(chip);
                       if (architecture == Architecture::kDav2201)
                         return name == "ascend910b" || name == "ascend910_93";
                       return name == "ascend950" || name == "ascend910_95";
                     });
}

}  // namespace ascsim::toolchain
