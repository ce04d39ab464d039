#include "judge/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <span>
#include <thread>

#include "judge/sources.h"
#include "system/errors.h"
#include "toolchain/compile_options.h"
#include "toolchain/installation.h"
#include "toolchain/op_builder.h"
#include "vendor/release.h"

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

std::vector<std::string> CompilerFlags(const Settings& settings) {
  std::vector<std::string> flags;
  for (const auto& [name, value] : settings.macros) {
    flags.push_back(fmt::format("-D{}={}", name, value));
  }
  if (!settings.cann.empty()) flags.push_back("--cann=" + settings.cann);
  return flags;
}

BuiltKernel::BuiltKernel(const Sources& sources, const Settings& settings)
    : sources_(sources),
      settings_(Completed(settings)),
      flags_(CompilerFlags(settings_)),
      cache_(sources, flags_),
      cores_(settings.model.vector_cores) {
  if (cores_ == 0) cores_ = static_cast<int>(FindChip(settings_.model.chip).vector_cores);
  flags_.insert(flags_.end(), sources.snapshot_flags().begin(), sources.snapshot_flags().end());
  if (!sources.snapshot_root().empty()) snapshot_roots_.insert(sources.snapshot_root());
  if (sources.is_project()) {
    if (Restore("host", "")) return;
    BuildHost();
    Keep("host", "");
    return;
  }
  built_.insert(0);
  if (Restore("entry", LibraryPath(0))) return;
  BuildDirect();
  Keep("entry", LibraryPath(0));
}

BuiltKernel::~BuiltKernel() = default;

const op::Declaration* BuiltKernel::declaration() const {
  const op::Declaration& declared = described_.description.declaration;
  return declared.outputs.empty() ? nullptr : &declared;
}

std::string BuiltKernel::LibraryPath(size_t variant) const {
  return folder_ / fmt::format("kernel{}.so", variant);
}

// An entry has the library, its description, its snapshot's root, and then the warnings' fields.
bool BuiltKernel::Restore(const std::string& part, const std::string& library) {
  const std::optional<BuildCache::Entry> found = cache_.Find(settings_.model.chip + " " + part);
  if (!found) return false;
  const BuildCache::Entry& entry = *found;
  if (!library.empty()) WriteFile(library, entry.at(0));
  if (declaration() == nullptr) described_ = worker::DecodeReply(entry.at(1));
  if (!entry.at(2).empty()) snapshot_roots_.insert(entry[2]);
  for (size_t at = 3; at + 3 < entry.size(); at += 4) {
    AddWarning({entry[at], "warning", entry[at + 1], std::stoi(entry[at + 2]), entry[at + 3]});
  }
  return true;
}

void BuiltKernel::Keep(const std::string& part, const std::string& library) const {
  if (!errors_.empty()) return;
  BuildCache::Entry entry = {library.empty() ? "" : ReadFile(library), worker::Encode(described_),
                             sources_.snapshot_root()};
  for (const Finding& warning : warnings_) {
    entry.insert(entry.end(),
                 {warning.id, warning.file, std::to_string(warning.line), warning.message});
  }
  cache_.Store(settings_.model.chip + " " + part, entry);
}

Finding BuiltKernel::Relocated(Finding finding) const {
  for (const std::string& root : snapshot_roots_) {
    const std::string original = sources_.build_path().substr(sources_.snapshot_root().size());
    if (finding.file == root + original) finding.file = sources_.path();
    for (std::string* text : {&finding.file, &finding.message}) {
      for (size_t at = text->find(root); at != std::string::npos; at = text->find(root, at)) {
        text->erase(at, root.size());
      }
    }
  }
  return finding;
}

Command BuiltKernel::WorkerCommand() const {
  return {.arguments = {toolchain::FindInstallation().worker},
          .capture = Command::Capture::kEverything,
          .limits = kWorkerLimits,
          .directory = folder_.path()};
}

std::optional<size_t> BuiltKernel::VariantOf(const Operands& operands) const {
  const op::Declaration* declared = declaration();
  if (declared == nullptr) return 0;
  return toolchain::FindVariant(*declared, TypesOf(Aligned(declared->inputs, operands.inputs)),
                                TypesOf(Aligned(declared->outputs, operands.outputs)));
}

bool BuiltKernel::Declares(const Operands& operands) const {
  return VariantOf(operands).has_value();
}

worker::Request BuiltKernel::RequestFor(Operands operands, int cores) const {
  const std::optional<size_t> variant = VariantOf(operands);
  if (const op::Declaration* declared = declaration()) {
    operands.inputs = Aligned(declared->inputs, operands.inputs);
    operands.outputs = Aligned(declared->outputs, operands.outputs);
    // A reference may have a parameter that the operator does without.
    std::erase_if(operands.attributes, [&](const auto& attribute) {
      return std::ranges::count(declared->attributes, attribute.first) == 0;
    });
  }
  int64_t elements = 0;
  for (const auto* side : {&operands.inputs, &operands.outputs}) {
    for (const op::Tensor* tensor : TensorsOf(*side)) {
      elements = std::max(elements, CountOf(tensor->shape));
    }
  }
  SessionOptions session = settings_.model;
  session.check = session.compute_values = true;
  session.time = false;
  if (cores != 0) session.vector_cores = cores;
  session.time_limit_s *= 1 + static_cast<double>(elements) / (1 << 20);
  return {.library = variant && built_.contains(*variant) ? LibraryPath(*variant) : "",
          .is_project = sources_.is_project(),
          .launches = true,
          .operands = std::move(operands),
          .session = session,
          .watches_inputs = true};
}

void BuiltKernel::RequireOperands(const std::string& name, const Operands& operands) const {
  size_t least = operand_count();
  size_t most = least;
  if (const op::Declaration* declared = declaration()) {
    most = declared->inputs.size() + declared->outputs.size();
    least = std::ranges::count(declared->inputs, false, &op::Parameter::optional) +
            std::ranges::count(declared->outputs, false, &op::Parameter::optional);
  }
  const size_t outputs = operands.outputs.size();
  const size_t count = operands.inputs.size() + outputs;
  if (count >= least && count <= most) return;
  throw std::invalid_argument(fmt::format(
      "{} has {} input(s) and {}, but {} takes {} tensor(s) in all", name, count - outputs,
      outputs == 1 ? "an output" : fmt::format("{} outputs", outputs), sources_.path(), least));
}

void BuiltKernel::AddWarning(const Finding& warning) {
  // A project's kernel is built once for each type.
  const auto is_same = [&](const Finding& other) {
    return other.line == warning.line && other.message == warning.message;
  };
  if (std::ranges::none_of(warnings_, is_same)) warnings_.push_back(warning);
}

void BuiltKernel::TakeFindings(const toolchain::CompileResult& result) {
  for (ascsim::Finding found : result.Findings()) {
    const bool is_error = found.severity == Severity::kError;
    if (is_error && found.id != FindingId::kNotModelled) found.id = FindingId::kCompileError;
    if (found.file.empty() || found.file.ends_with("/after_kernel.asc")) {
      found.file = sources_.path();
      found.line = 0;
    }
    const Finding finding = Relocated(Flattened(found));
    if (!is_error) AddWarning(finding);
    if (is_error && errors_.size() < kMostCompileErrors) errors_.push_back(finding);
  }
}

void BuiltKernel::BuildDirect() {
  const std::string library = LibraryPath(0);
  std::vector<std::string> flags = flags_;
  const std::string wrappers = toolchain::FindInstallation().library_directory + "/ascsim/direct";
  const Architecture architecture = FindChip(settings_.model.chip).architecture;
  flags.insert(flags.end(), {"--npu-arch=" + toolchain::ArchitectureName(architecture), "-shared",
                             "-include", wrappers + "/before_kernel.h", "-include",
                             sources_.build_path(), wrappers + "/after_kernel.asc", "-o", library});
  TakeFindings(toolchain::Compile(flags, kCompilerLimits));
  if (!errors_.empty()) return;
  try {
    const worker::Reply& reply = described_ =
        worker::Worker(WorkerCommand()).Ask({library}, settings_.model.time_limit_s + 20);
    if (reply.refusal != worker::Reply::Refusal::kNone) {
      throw std::invalid_argument("cannot load " + sources_.path() + ": " + reply.message);
    }
  } catch (const worker::WorkerDied& death) {
    throw LoadFailure(fmt::format("while {} was being loaded, the host code {}\n{}",
                                  sources_.path(), death.what(),
                                  death.outcome.output.substr(0, worker::Worker::kMostPrinted)));
  }
}

void BuiltKernel::BuildHost() {
  const Architecture architecture = FindChip(settings_.model.chip).architecture;
  builder_ = std::make_unique<toolchain::OpBuilder>(sources_.build_path(), flags_, kCompilerLimits);
  TakeFindings(builder_->BuildHost(architecture));
  if (!errors_.empty()) return;
  if (builder_->declaration().outputs.empty()) {
    throw Unavailable(builder_->declaration().name +
                      " declares no output; `ascsim op` and aclnn can run such an operator");
  }
  described_.description.declaration = builder_->declaration();
  for (const std::string& note : builder_->Notes(architecture)) {
    AddWarning(Relocated({"project-build", "warning", sources_.path(), 0, note}));
  }
}

void BuiltKernel::Prepare(const std::vector<Operands>& calls) {
  const auto part_of = [](size_t variant) { return fmt::format("variant {}", variant); };
  std::vector<size_t> missing;
  for (const Operands& operands : calls) {
    const std::optional<size_t> variant = VariantOf(operands);
    if (variant && built_.insert(*variant).second &&
        !Restore(part_of(*variant), LibraryPath(*variant))) {
      missing.push_back(*variant);
    }
  }
  if (!missing.empty() && !builder_) BuildHost();
  const Architecture architecture = FindChip(settings_.model.chip).architecture;
  const size_t at_once = std::max(1U, std::thread::hardware_concurrency());
  for (size_t first = 0; first < missing.size() && errors_.empty(); first += at_once) {
    std::map<size_t, std::future<toolchain::CompileResult>> builds;
    for (const size_t variant :
         std::span(missing).subspan(first, std::min(at_once, missing.size() - first))) {
      builds[variant] = std::async(std::launch::async, [&, variant] {
        return builder_->BuildLibrary(variant, architecture, LibraryPath(variant));
      });
    }
    for (auto& [variant, build] : builds) {
      if (errors_.empty()) TakeFindings(build.get());
      Keep(part_of(variant), LibraryPath(variant));
    }
  }
}

}  // namespace ascsim::judge
