#include "cli/op_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "ascsim/session.h"
#include "cli/compile_command.h"
#include "cli/op_run.h"
#include "host/ophost/data_types.h"
#include "system/errors.h"
#include "system/files.h"
#include "tensorio/overwrite.h"
#include "toolchain/op_builder.h"
#include "toolchain/tokens.h"

namespace ascsim::cli {
namespace {

using namespace toolchain;
using Types = std::vector<ge::DataType>;

// Finds what is wrong with the files before the seconds that a build takes.
Types CheckedInputTypes(const OpRequest& request) {
  Types types;
  for (const std::optional<tensorio::Reader>& file : OpenInputs(request)) {
    types.push_back(file ? OperatorType(*file) : ge::DT_UNDEFINED);
  }
  return types;
}

Types CheckedOutputTypes(const OpRequest& request) {
  Types types;
  std::vector<std::string> paths;
  for (const std::string& path : request.outputs) {
    OutputShape(request, types.size());
    types.push_back(OutputType(request, types.size()));
    if (path == OpRequest::kAbsent) continue;
    tensorio::FormatForWriting(path);
    RequireWritable(path);
    RequireSafeOutput(path, tensorio::FileKind::kTensor, paths);
    paths.push_back(path);
  }
  return types;
}

// One type for each parameter: that of its first file.
Types ByParameter(const Types& files, const std::vector<size_t>& counts) {
  Types types;
  size_t first = 0;
  for (const size_t count : counts) {
    types.push_back(count > 0 ? files[first] : ge::DT_UNDEFINED);
    first += count;
  }
  return types;
}

void RequireCount(const op::Declaration& declaration, const std::vector<op::Parameter>& parameters,
                  size_t given, const char* flag) {
  std::vector<std::string> names;
  size_t needed = 0;
  for (const op::Parameter& parameter : parameters) {
    names.push_back(parameter.name + (parameter.optional ? " (optional)" : "") +
                    (parameter.is_list ? " (a list, as in [ a.npy b.npy ])" : ""));
    if (!parameter.optional) needed = names.size();
  }
  if (given >= needed && given <= names.size()) return;
  throw std::invalid_argument(fmt::format(
      "{} has {} file{}, and {} takes {}", flag, given, given == 1 ? "" : "s", declaration.name,
      names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

std::string TypesText(const Types& inputs, const Types& outputs) {
  const auto list = [](const Types& types) {
    std::vector<std::string_view> names;
    for (const ge::DataType type : types)
      names.push_back(type == ge::DT_UNDEFINED ? "any" : op::CommonName(type));
    return fmt::to_string(fmt::join(names, ", "));
  };
  return list(inputs) + " -> " + list(outputs);
}

size_t ChooseVariant(const op::Declaration& declaration, const Types& inputs,
                     const Types& outputs) {
  RequireCount(declaration, declaration.inputs, inputs.size(), "--input");
  RequireCount(declaration, op::ResultsOf(declaration), outputs.size(), "--output");
  const bool has_outputs = !declaration.outputs.empty();
  if (!has_outputs && std::ranges::count(outputs, ge::DT_UNDEFINED) != std::ssize(outputs)) {
    throw std::invalid_argument(declaration.name +
                                " changes its inputs in place, so --output-dtype has no effect");
  }
  if (const auto variant = FindVariant(declaration, inputs, has_outputs ? outputs : Types()))
    return *variant;
  std::string message = fmt::format("{} is not declared for {}; it takes", declaration.name,
                                    TypesText(inputs, outputs));
  for (size_t variant = 0; variant < op::VariantsOf(declaration); ++variant) {
    const auto types_of = [&](const std::vector<op::Parameter>& parameters) {
      Types types;
      for (const op::Parameter& parameter : parameters) types.push_back(parameter.types[variant]);
      return types;
    };
    message += "\n  " + TypesText(types_of(declaration.inputs), types_of(declaration.outputs));
  }
  throw std::invalid_argument(message);
}

// An operator with no output changes its inputs, so each file of --output stands for one of them.
void RequireFilesOfInputs(const op::Declaration& declaration, const OpRequest& request) {
  bool fits = request.output_counts == request.input_counts && request.output_shapes.empty();
  for (size_t file = 0; fits && file < request.inputs.size(); ++file) {
    fits =
        request.inputs[file] != OpRequest::kAbsent || request.outputs[file] == OpRequest::kAbsent;
  }
  if (fits) return;
  throw std::invalid_argument(
      declaration.name +
      " changes its inputs in place: give --output a file, or none, for each of --input, and no "
      "--output-shape");
}

// Completes `model`, and says so if the chip is not one that the project was written for.
const Chip& ChooseChip(const op::Declaration& declaration, ModelFlags& model) {
  const std::string declared =
      declaration.chips.empty() ? "no chip" : fmt::to_string(fmt::join(declaration.chips, ", "));
  const bool has_2201 = Declares(declaration, Architecture::kDav2201);
  const bool has_3510 = Declares(declaration, Architecture::kDav3510);
  const bool only_310b = DeclaresOnly310B(declaration);
  if (model.chip.empty() && !has_2201 && !has_3510 && !only_310b) {
    throw Unavailable(
        fmt::format("{} is declared for {}, which is not modelled; --chip runs it on another",
                    declaration.name, declared));
  }
  if (only_310b && model.chip.empty()) model.chip = kStandInName;
  const Chip& chip =
      !model.chip.empty()
          ? FindChip(model.chip)
          : DefaultChip(has_3510 && !has_2201 ? Architecture::kDav3510 : Architecture::kDav2201);
  model.chip = chip.name;
  if (only_310b) {
    if (model.vector_cores == 0) model.vector_cores = 1;  // As many as the 310B has.
    fmt::print(
        stderr,
        "ascsim: note: {} is declared for the 310B, which is not modelled. It runs on a dav-2201 "
        "core for its values; times are not the 310B's.\n",
        declaration.name);
  } else if (!Declares(declaration, chip.architecture)) {
    fmt::print(stderr, "ascsim: note: {} is declared for {}, and runs on the {} as you asked.\n",
               declaration.name, declared, chip.name);
  }
  return chip;
}

}  // namespace

int OpCommand(const OpFlags& flags, ModelFlags model) {
  OpBuilder builder(flags.directory, flags.compiler_flags, {}, flags.op_name);
  const OpRequest request = WithListsCounted(flags.request);
  const Types inputs = ByParameter(CheckedInputTypes(request), request.input_counts);
  const Types outputs = ByParameter(CheckedOutputTypes(request), request.output_counts);
  SplitAttributes(request);
  const char* inherited = std::getenv("ASCSIM_CHIP");
  if (model.chip.empty() && inherited != nullptr) model.chip = inherited;
  std::optional<Architecture> asked;
  if (!model.chip.empty()) asked = FindChip(model.chip).architecture;
  if (!OptionsFromEnvironment().compute_values && model.profile_directory.empty()) {
    throw std::invalid_argument(
        "ASCSIM_VALUES=0 leaves no result to write; unset it, or ask for times with --profile");
  }

  const auto show = [&](const CompileResult& result) {
    if (result.status != kExitFine) {
      ReportFailure(model, "the project does not build", result.Findings());
    }
    return ShowResult(result);
  };
  if (const int status = show(builder.BuildHost(asked))) return status;
  const size_t variant = ChooseVariant(builder.declaration(), inputs, outputs);
  if (builder.declaration().outputs.empty()) RequireFilesOfInputs(builder.declaration(), request);
  const Chip& chip = ChooseChip(builder.declaration(), model);
  for (const std::string& note : builder.Notes(chip.architecture)) {
    fmt::print(stderr, "ascsim: note: {}\n", note);
  }
  const TemporaryDirectory scratch;
  const std::string library = scratch / "operator.so";
  if (const int status = show(builder.BuildLibrary(variant, chip.architecture, library)))
    return status;
  return RunOperator({builder.declaration(), variant, library}, request, model);
}

}  // namespace ascsim::cli
