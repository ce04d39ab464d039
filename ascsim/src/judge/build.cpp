#include "judge/build.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>

#include "judge/sources.h"
#include "toolchain/compile_options.h"
#include "toolchain/installation.h"
#include "toolchain/op_builder.h"
#include "vendor/release.h"
#include "worker/tensor_types.h"

namespace ascsim::judge {
namespace {

constexpr Limits kCompilerLimits{.seconds = 180, .memory_bytes = uint64_t{4} << 30};
constexpr Limits kWorkerLimits{.memory_bytes = uint64_t{6} << 30, .file_bytes = 16 << 20};

// Later errors mostly follow from the first ones.
constexpr size_t kMostCompileErrors = 3;

// A project may declare optional parameters that the problem does not have.
std::vector<Operand> Aligned(const std::vector<op::Parameter>& parameters,
                             std::vector<Operand> operands) {
  if (operands.size() == parameters.size()) return operands;
  for (size_t index = 0; index < parameters.size() && index <= operands.size(); ++index) {
    if (parameters[index].optional) operands.emplace(operands.begin() + std::ptrdiff_t(index));
  }
  return operands;
}

std::vector<ge::DataType> TypesOf(const std::vector<Operand>& operands) {
  std::vector<ge::DataType> types(operands.size());
  std::ranges::transform(operands, types.begin(), [](const Operand& operand) {
    return operand.tensors.empty() ? ge::DT_UNDEFINED : operand.tensors[0].type;
  });
  return types;
}

}  // namespace

Finding Flattened(const ascsim::Finding& finding) {
  std::string message = finding.message;
  for (const std::string& note : finding.notes) message += "\n  " + note;
  if (!finding.fix.empty()) message += "\n  fix: " + finding.fix;
  return {std::string(Name(finding.id)), std::string(Name(finding.severity)), finding.file,
          finding.line, message};
}

Settings Completed(Settings settings) {
  settings.model.chip = FindChip(settings.model.chip.empty() ? "910b" : settings.model.chip).name;
  if (settings.model.time_limit_s == 0) settings.model.time_limit_s = Settings::kUsualTimeLimit;
  if (!settings.cann.empty()) settings.cann = vendor::ParseRelease(settings.cann).Name();
  return settings;
}

BuiltKernel::BuiltKernel(const Sources& sources, const Problem& problem, const Settings& settings)
    : sources_(sources), settings_(Completed(settings)), cores_(settings.model.vector_cores) {
  if (cores_ == 0) cores_ = static_cast<int>(FindChip(settings_.model.chip).vector_cores);
  std::vector<std::string> flags;
  for (const auto& [name, value] : settings_.macros) {
    flags.push_back(fmt::format("-D{}={}", name, value));
  }
  if (!settings_.cann.empty()) flags.push_back("--cann=" + settings_.cann);
  if (sources.is_project()) {
    BuildProject(flags, problem);
  } else {
    BuildDirect(flags, problem);
  }
}

Command BuiltKernel::WorkerCommand() const {
  return {.arguments = {toolchain::FindInstallation().worker},
          .capture = Command::Capture::kEverything,
          .limits = kWorkerLimits,
          .directory = folder_.path()};
}

worker::Request BuiltKernel::RequestFor(const Case& tried, Operands operands) const {
  if (sources_.is_project()) {
    operands.inputs = Aligned(declaration_.inputs, operands.inputs);
    operands.outputs = Aligned(declaration_.outputs, operands.outputs);
  }
  SessionOptions session = settings_.model;
  session.check = session.compute_values = true;
  session.time = false;
  if (tried.cores != 0) session.vector_cores = tried.cores;
  session.time_limit_s *= 1 + static_cast<double>(CountOf(tried.shape)) / (4 << 20);
  return {.library = libraries_.at(tried.type),
          .is_project = sources_.is_project(),
          .launches = true,
          .operands = std::move(operands),
          .session = session,
          .watches_inputs = true};
}

void BuiltKernel::RequireOperandCount(const Problem& problem, size_t least, size_t most) const {
  const Operands operands = problem.operands({{1}, problem.types.at(0)});
  const size_t outputs = operands.outputs.size();
  const size_t count = operands.inputs.size() + outputs;
  if (count >= least && count <= most) return;
  throw std::invalid_argument(fmt::format(
      "{} has {} input(s) and {}, but {} takes {} tensor(s) in all", problem.name, count - outputs,
      outputs == 1 ? "an output" : fmt::format("{} outputs", outputs), sources_.path(), least));
}

void BuiltKernel::TakeFindings(const toolchain::CompileResult& result) {
  for (ascsim::Finding found : result.Findings()) {
    const bool is_error = found.severity == Severity::kError;
    if (is_error && found.id != FindingId::kNotModelled) found.id = FindingId::kCompileError;
    if (found.file.empty() || found.file.ends_with("/after_kernel.asc")) {
      found.file = sources_.path();
      found.line = 0;
    }
    const Finding finding = sources_.Relocated(Flattened(found));
    // A project's kernel is built once for each type.
    const auto is_same = [&](const Finding& other) {
      return other.line == finding.line && other.message == finding.message;
    };
    if (!is_error && std::ranges::none_of(warnings_, is_same)) warnings_.push_back(finding);
    if (is_error && errors_.size() < kMostCompileErrors) errors_.push_back(finding);
  }
}

void BuiltKernel::BuildDirect(std::vector<std::string> flags, const Problem& problem) {
  if (settings_.types.empty()) settings_.types = problem.usual_types;
  const std::string library = folder_ / "kernel.so";
  for (const ge::DataType type : settings_.types) libraries_[type] = library;
  const std::string wrappers = toolchain::FindInstallation().library_directory + "/ascsim/direct";
  const Architecture architecture = FindChip(settings_.model.chip).architecture;
  flags.insert(flags.end(), {"--npu-arch=" + toolchain::ArchitectureName(architecture), "-shared",
                             "-include", wrappers + "/before_kernel.h", "-include",
                             sources_.build_path(), wrappers + "/after_kernel.asc", "-o", library});
  TakeFindings(toolchain::Compile(flags, kCompilerLimits));
  if (!errors_.empty()) return;
  try {
    const worker::Reply reply =
        worker::Worker(WorkerCommand()).Ask({library}, settings_.model.time_limit_s + 20);
    if (reply.refusal != worker::Reply::Refusal::kNone) {
      throw std::invalid_argument("cannot load " + sources_.path() + ": " + reply.message);
    }
    RequireOperandCount(problem, reply.operand_count, reply.operand_count);
  } catch (const worker::WorkerDied& death) {
    throw LoadFailure(fmt::format("while {} was being loaded, the host code {}\n{}",
                                  sources_.path(), death.what(),
                                  death.outcome.output.substr(0, worker::Worker::kMostPrinted)));
  }
}

void BuiltKernel::BuildProject(const std::vector<std::string>& flags, const Problem& problem) {
  toolchain::OpBuilder builder(sources_.build_path(), flags, kCompilerLimits);
  TakeFindings(builder.BuildHost());
  if (!errors_.empty()) return;
  declaration_ = builder.declaration();
  const size_t parameters = declaration_.inputs.size() + declaration_.outputs.size();
  RequireOperandCount(problem,
                      std::ranges::count(declaration_.inputs, false, &op::Parameter::optional) +
                          std::ranges::count(declaration_.outputs, false, &op::Parameter::optional),
                      parameters);
  const auto variant_of = [&](ge::DataType type) {
    const Operands operands = problem.operands({{1}, type});
    return toolchain::FindVariant(declaration_,
                                  TypesOf(Aligned(declaration_.inputs, operands.inputs)),
                                  TypesOf(Aligned(declaration_.outputs, operands.outputs)));
  };
  const bool is_chosen = !settings_.types.empty();
  std::vector<std::string_view> undeclared;
  if (!is_chosen) settings_.types = problem.types;
  std::erase_if(settings_.types, [&](ge::DataType type) {
    if (!variant_of(type)) undeclared.push_back(worker::TypeOf(type).name);
    return !variant_of(type);
  });
  if (is_chosen ? !undeclared.empty() : settings_.types.empty()) {
    throw std::invalid_argument(fmt::format("{} does not declare {} input", sources_.path(),
                                            fmt::join(undeclared, " or ")));
  }

  const Architecture architecture = FindChip(settings_.model.chip).architecture;
  for (const std::string& note : builder.Notes(architecture)) {
    warnings_.push_back(sources_.Relocated({"project-build", "warning", sources_.path(), 0, note}));
  }
  std::vector<std::future<toolchain::CompileResult>> builds;
  for (const ge::DataType type : settings_.types) {
    const std::string library = folder_ / fmt::format("{}.so", worker::TypeOf(type).name);
    libraries_[type] = library;
    builds.push_back(std::async(std::launch::async, [&, type, library] {
      return builder.BuildLibrary(variant_of(type).value(), architecture, library);
    }));
  }
  for (auto& build : builds) {
    if (errors_.empty()) TakeFindings(build.get());
  }
}

}  // namespace ascsim::judge
