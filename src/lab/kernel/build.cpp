#include "lab/kernel/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "core/names.h"
#include "lab/kernel/model_terms.h"
#include "toolchain/compile_options.h"
#include "toolchain/installation.h"
#include "toolchain/op_builder.h"

namespace ogive::lab {
namespace {

namespace toolchain = ascsim::toolchain;

constexpr ascsim::Limits kCompilerLimits{.seconds = 180, .memory_bytes = uint64_t{4} << 30};

// Later errors mostly follow from the first ones.
constexpr std::size_t kMostCompileErrors = 3;

std::vector<Finding> ErrorsOf(const toolchain::CompileResult& result, const std::string& path) {
  std::vector<Finding> errors;
  if (result.status == 0) return errors;
  for (const ascsim::Finding& call : result.not_modelled) errors.push_back(FromModel(call));
  if (!errors.empty()) return errors;
  for (const auto& [file, line, message] : result.errors) {
    const bool is_placed = !file.empty() && ascsim::FileName(file) != "after_kernel.asc";
    errors.push_back(
        {"compile-error", "error", is_placed ? file : path, is_placed ? line : 0, message});
    if (errors.size() == kMostCompileErrors) break;
  }
  return errors;
}

}  // namespace

BuiltKernel::BuiltKernel(const Submission& submission, KernelSettings settings)
    : settings_(std::move(settings)), path_(submission.path()) {
  const ascsim::Chip& chip = ascsim::FindChip(settings_.chip);
  settings_.chip = chip.name;
  chip_cores_ = static_cast<int>(chip.vector_cores);
  if (std::ranges::count(settings_.dtypes, DType::kFloat64) != 0) {
    ThrowInvalid("Ascend C has no f64; choose f32, f16 or bf16");
  }
  std::vector<std::string> flags;
  for (const std::string& define : settings_.defines) flags.push_back("-D" + define);
  if (!settings_.cann.empty()) flags.push_back("--cann=" + settings_.cann);
  const std::string support_folder = toolchain::FindInstallation().library_directory + "/ogive";
  host_command_ = {support_folder + "/kernel-host", settings_.chip, path_};
  if (submission.is_project()) {
    BuildProject(flags);
  } else {
    BuildDirect(flags, support_folder);
  }
}

void BuiltKernel::BuildDirect(std::vector<std::string> flags, const std::string& support_folder) {
  if (settings_.dtypes.empty()) settings_.dtypes = {DType::kFloat32, DType::kFloat16};
  const std::string library = folder_ / "kernel.so";
  const ascsim::Architecture architecture = ascsim::FindChip(settings_.chip).architecture;
  flags.insert(flags.end(), {"--npu-arch=" + toolchain::ArchitectureName(architecture), "-shared",
                             "-include", support_folder + "/before_kernel.h", "-include", path_,
                             support_folder + "/after_kernel.asc", "-o", library});
  errors_ = ErrorsOf(toolchain::Compile(flags, kCompilerLimits), path_);
  host_command_.insert(host_command_.end(), {"direct", library});
}

void BuiltKernel::BuildProject(const std::vector<std::string>& flags) {
  toolchain::OpBuilder builder(path_, flags, kCompilerLimits);
  errors_ = ErrorsOf(builder.BuildHost(), path_);
  if (!errors_.empty()) return;
  const auto variant_of = [&](DType dtype) {
    return toolchain::FindVariant(builder.declaration(), {GraphType(dtype)});
  };
  if (settings_.dtypes.empty()) {
    for (const DType dtype : {DType::kFloat32, DType::kFloat16, DType::kBFloat16}) {
      if (variant_of(dtype)) settings_.dtypes.push_back(dtype);
    }
    if (settings_.dtypes.empty()) ThrowInvalid(path_ + " declares none of f32, f16 and bf16");
  }
  const ascsim::Architecture architecture = ascsim::FindChip(settings_.chip).architecture;
  for (const std::string& note : builder.Notes(architecture)) {
    warnings_.push_back({"project-build", "warning", path_, 0, note});
  }
  std::vector<std::future<toolchain::CompileResult>> builds;
  for (const DType dtype : settings_.dtypes) {
    const std::optional<std::size_t> variant = variant_of(dtype);
    if (!variant) ThrowInvalid(fmt::format("{} does not declare {} input", path_, Name(dtype)));
    const std::string library = folder_ / fmt::format("{}.so", Name(dtype));
    host_command_.insert(host_command_.end(), {std::string(Name(dtype)), library});
    builds.push_back(std::async(std::launch::async, [&, variant, library] {
      return builder.BuildLibrary(*variant, architecture, library);
    }));
  }
  for (auto& build : builds) {
    if (errors_.empty()) errors_ = ErrorsOf(build.get(), path_);
  }
}

}  // namespace ogive::lab
