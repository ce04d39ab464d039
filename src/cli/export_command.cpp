#include <fmt/format.h>

#include <filesystem>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/names.h"
#include "export/export.h"
#include "tensorio/file.h"

namespace ogive::cli {
namespace {

// The model knows which chips exist, and says so even for an empty tensor.
void RequireChip(const std::string& chip) {
  const std::string device = "sim:" + chip;
  const View nothing(nullptr, DType::kFloat32, 0);
  Erf(nothing, nothing, {.device = device});
}

std::string AscsimBesideThisProgram() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename("ascsim");
}

// An export is there to be edited, so a file that differs is never replaced.
void RequireNothingLost(const std::filesystem::path& path, const std::string& text) {
  std::error_code absent;
  if (!std::filesystem::exists(path, absent)) return;
  const tensorio::InputFile old(path);
  if (old.size() == text.size() && old.ReadText(0, old.size()) == text) return;
  ThrowInvalid(path.string() + " exists and differs; move it away, or choose another folder");
}

void WriteExported(const std::filesystem::path& path, const exporter::File& file) {
  using std::filesystem::perms;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) ThrowInvalid("cannot make " + path.parent_path().string() + ": " + error.message());
  tensorio::OutputFile output(path);
  output.Write(file.text);
  output.Commit();
  if (!file.is_executable) return;
  std::filesystem::permissions(path, perms::owner_exec | perms::group_exec | perms::others_exec,
                               std::filesystem::perm_options::add);
}

}  // namespace

int ExportCommand(const Arguments& arguments) {
  const OperatorInfo& info = ParseElementwiseOperator(arguments.op);
  const Options options = OptionsOf(arguments);
  if (arguments.output.empty()) ThrowInvalid("-o needs the name of a folder");
  RequireChip(arguments.chip);
  const exporter::Request request = {
      info,           CurveOf(info, options.approximate), options.accuracy, DTypesOf(arguments),
      arguments.chip, AscsimBesideThisProgram()};
  const bool is_direct = arguments.form == "direct";
  const std::vector<exporter::File> files =
      is_direct ? exporter::DirectForm(request) : exporter::ProjectForm(request);

  const std::filesystem::path folder = arguments.output;
  for (const exporter::File& file : files) RequireNothingLost(folder / file.path, file.text);
  Json paths = Json::array();
  std::string text = fmt::format("{} for the {} at {} accuracy, in {}:\n", info.name,
                                 arguments.chip, arguments.accuracy, arguments.output);
  for (const exporter::File& file : files) {
    WriteExported(folder / file.path, file);
    paths.push_back(file.path);
    text += "  " + file.path + "\n";
  }
  text += is_direct ? "run.sh there builds, runs and verifies it; kernel.asc is what to submit.\n"
                    : "README.md there says how to build it with CANN, or run it on the model.\n";
  Print(arguments,
        {{"op", info.name},
         {"form", arguments.form},
         {"chip", arguments.chip},
         {"accuracy", arguments.accuracy},
         {"folder", arguments.output},
         {"files", paths}},
        text);
  return kFine;
}

}  // namespace ogive::cli
