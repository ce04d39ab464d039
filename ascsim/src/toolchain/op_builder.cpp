#include "toolchain/op_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/ophost/data_types.h"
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
  std::map<std::string, std::string> compiled = {};  // Each source's object.
  Words host_objects = {};
  Words gathered_kernels = {};
  op::Description description = {};

  // Several projects may be loaded into one process, so each binds to its own symbols.
  Words LinkFlags(const std::string& library) const {
    return host_objects + Words{"-shared", "-Wl,-Bsymbolic,--no-undefined", "-o", library};
  }

  CompileResult CompileKernel(size_t variant, Architecture architecture, const Words& more_flags,
                              const Words& goal) const;

  CompileResult AddToHost(const std::string& source, const Words& part_flags) {
    if (!compiled.contains(source)) {
      const std::string object = scratch / fmt::format("host{}.o", compiled.size());
      CompileResult result =
          Compile(Words{"-O0", "-fvisibility=hidden", "-I", directory + "/op_host", "-I",
                        directory + "/op_kernel", "-I", directory} +
                      part_flags + flags + Words{"-x", "c++", "-c", source, "-o", object},
                  limits);
      if (result.status == kExitFine) host_objects.push_back(compiled[source] = object);
      return result;
    }
    host_objects.push_back(compiled[source]);
    return {};
  }

  // A repository links all its host code into one library. Here a source of another operator is
  // added only if it registers something for this one, or defines what the linker misses.
  CompileResult LinkHost(Architecture architecture, const std::string& library) {
    const ProjectPart host = layout->Host(op_name, architecture);
    Words sources = host.sources;
    if (const std::string header = FindKeyHeaderUnknownToHost(directory); !header.empty()) {
      // The header leaves C_DT_FLOAT and its kin to the host's includes.
      sources.push_back(scratch / "keys.cpp");
      WriteFile(sources.back(),
                "#include \"register/op_def_registry.h\"\n#include " + Quoted(header) + "\n");
    }
    Words shared = layout->SharedHostSources(architecture);
    const auto take_shared = [&](const auto& is_needed) {
      const auto rest = std::ranges::stable_partition(shared, is_needed);
      sources.insert(sources.end(), shared.begin(), rest.begin());
      shared.erase(shared.begin(), rest.begin());
    };
    take_shared([&](const std::string& path) {
      return RegistersFor(path, fs::path(directory).filename().string());
    });

    CompileResult all;
    host_objects.clear();
    while (true) {
      for (const std::string& source : std::exchange(sources, {})) {
        CompileResult result = AddToHost(source, host.flags);
        if (result.status != kExitFine) return result;
        all.diagnostics += result.diagnostics;
      }
      CompileResult linked = Compile(flags + LinkFlags(library), limits);
      if (linked.status == kExitFine) return all;
      take_shared([&](const std::string& path) {
        return std::ranges::any_of(linked.errors, [&](const Diagnostic& error) {
          const std::string symbol = UndefinedSymbol(error);
          return !symbol.empty() && Defines(path, symbol);
        });
      });
      if (sources.empty()) return linked;
    }
  }

  CompileResult ReadDescription(Architecture architecture, const std::string& library) {
    try {
      const worker::Reply reply =
          worker::Worker({{FindInstallation().worker}, {}, Command::Capture::kEverything, limits})
              .Ask({.library = library,
                    .is_project = true,
                    .op_name = op_name,
                    .architecture = static_cast<int>(architecture)},
                   limits.seconds > 0 ? limits.seconds : HostLimit(0));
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

CompileResult OpBuilder::BuildHost(std::optional<Architecture> architecture) {
  State& state = *state_;
  if (!state.layout) {
    const std::optional<OpRepository>& repository =
        state.layout.emplace(state.directory, state.limits).repository();
    if (repository) state.gathered_kernels = repository->GatherKernels(state.scratch.path());
  }
  if (!architecture) architecture = GuessArchitecture(state.layout->Host(state.op_name).sources);
  const std::string library = state.scratch / "host.so";
  CompileResult linked = state.LinkHost(*architecture, library);
  if (linked.status != kExitFine) return linked;
  CompileResult described = state.ReadDescription(*architecture, library);
  return described.status != kExitFine ? described : linked;
}

const op::Description& OpBuilder::description() const { return state_->description; }

const op::Declaration& OpBuilder::declaration() const { return state_->description.declaration; }

std::vector<std::string> OpBuilder::Notes(Architecture architecture) const {
  return state_->layout->Host(state_->op_name, architecture).notes +
         state_->layout->Kernel(declaration().name, architecture, description().kernel_file).notes;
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
  const ProjectPart part = layout->Kernel(declaration.name, architecture, description.kernel_file);
  const std::string& path = part.sources[0];
  const TemporaryDirectory folder;
  const std::string unit = folder / "kernel.asc";
  const std::string chip = architecture == Architecture::kDav2201 && DeclaresOnly310B(declaration)
                               ? "--npu-soc=Ascend310B"
                               : "--npu-arch=" + ArchitectureName(architecture);
  const Words arguments = Words{chip, "--cce-aicore-only",      "-fvisibility=hidden",
                                "-I", directory + "/op_kernel", unit} +
                          part.flags + gathered_kernels + more_flags + flags;
  WriteFile(unit, UnitToScan(description, path, variant));
  const CompileOptions options = ParseCompileOptions(arguments);
  const std::optional<KernelSource> found =
      ChooseKernel(ScanSource(Clang(options), options.inputs[0], limits), path,
                   description.kernel_name.empty() ? declaration.name : description.kernel_name);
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

unsigned HostLimit(double kernel_limit_s) {
  constexpr unsigned kUsualLimitS = 10;
  return kernel_limit_s > 0 ? static_cast<unsigned>(std::ceil(std::min(kernel_limit_s, 1e9)))
                            : kUsualLimitS;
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
  std::optional<size_t> blocked;
  for (size_t variant = 0; variant < op::VariantsOf(declaration); ++variant) {
    if (!fits(declaration.inputs, input_types, variant) ||
        !fits(declaration.outputs, output_types, variant)) {
      continue;
    }
    const auto is_plain = [&](const op::Parameter& each) {
      return op::IsPlain(each.formats[variant]);
    };
    if (std::ranges::all_of(declaration.inputs, is_plain) &&
        std::ranges::all_of(declaration.outputs, is_plain)) {
      return variant;
    }
    if (!blocked) blocked = variant;
  }
  return blocked;
}

bool DeclaresOnly310B(const op::Declaration& declaration) {
  return !Declares(declaration, Architecture::kDav2201) &&
         !Declares(declaration, Architecture::kDav3510) &&
         std::ranges::any_of(declaration.chips, [](const std::string& chip) {
           return LowerCase(chip).starts_with("ascend310b");
         });
}

bool Declares(const op::Declaration& declaration, Architecture architecture) {
  return std::ranges::any_of(declaration.chips, [&](const std::string& chip) {
    return op::IsChipOf(chip, static_cast<int>(architecture));
  });
}

}  // namespace ascsim::toolchain
