// Commands with which a plain Clang, such as an editor's, reads an entry as ascsim does.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "judge/build.h"
#include "judge/text.h"
#include "toolchain/compile_options.h"
#include "toolchain/installation.h"
#include "toolchain/op_builder.h"
#include "toolchain/op_glue.h"
#include "toolchain/project_layout.h"

namespace ascsim::judge {
namespace {

using Words = std::vector<std::string>;

// It marks a file as ours, and so as one that may be replaced.
constexpr const char* kEditorMacro = "-DASCSIM_EDITOR";

class Database {
 public:
  Database(std::string folder, const Settings& settings)
      : folder_(std::move(folder)),
        flags_(CompilerFlags(settings)),
        architecture_(FindChip(settings.model.chip).architecture) {
    flags_.push_back("--npu-arch=" + toolchain::ArchitectureName(architecture_));
  }

  Architecture architecture() const { return architecture_; }
  const Words& flags() const { return flags_; }

  // `own` is for `ascsim cc`, and `direct` for Clang.
  void Add(const std::string& file, Words own, const Words& direct) {
    own.insert(own.end(), flags_.begin(), flags_.end());
    own.insert(own.end(), {"-x", "c++", "-c", file});
    const toolchain::CompileOptions options = toolchain::ParseCompileOptions(own);
    Words command = {"clang++",
                     "-std=gnu++17",
                     kEditorMacro,
                     "-Wno-unknown-pragmas",
                     "-Wno-pragma-once-outside-header",
                     "-isystem",
                     toolchain::FindInstallation().include_directory,
                     "-idirafter",
                     toolchain::FindInstallation().alias_directory(),
                     fmt::format("-DASC_DEVKIT_MAJOR={}", options.release.major),
                     fmt::format("-DASC_DEVKIT_MINOR={}", options.release.minor)};
    command.insert(command.end(), options.preprocessor_flags.begin(),
                   options.preprocessor_flags.end());
    command.insert(command.end(), direct.begin(), direct.end());
    command.insert(command.end(), {"-c", AbsolutePath(file)});
    if (!std::ranges::all_of(command, IsUtf8)) {
      throw std::invalid_argument(file + ": JSON cannot hold a path that is not UTF-8");
    }
    entries_.push_back({{"directory", folder_}, {"file", command.back()}, {"arguments", command}});
  }

  Words ForDevice(Words more) const {
    more.insert(more.begin(), fmt::format("-D__NPU_ARCH__={}", static_cast<int>(architecture_)));
    return more;
  }

  std::string Text() const { return entries_.dump(2) + "\n"; }

 private:
  std::string folder_;
  Words flags_;
  Architecture architecture_;
  nlohmann::json entries_ = nlohmann::json::array();
};

void AddEntry(const Sources& sources, Database& database) {
  const std::string direct = toolchain::FindInstallation().library_directory + "/ascsim/direct";
  for (const Sources::File& file : sources.files()) {
    database.Add(
        file.path, {},
        database.ForDevice({"-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-Xclang",
                            "-fcuda-allow-variadic-functions", "-include", direct + "/editor.h"}));
  }
}

// A kernel's types and tiling struct come from the host side, so that is built.
void AddProject(const Sources& sources, const std::string& folder, Database& database) {
  toolchain::OpBuilder builder(folder, database.flags());
  const toolchain::CompileResult built = builder.BuildHost(database.architecture());
  if (built.status != 0) {
    throw LoadFailure("the host side must compile first, since it gives the kernel's types:\n" +
                      built.diagnostics);
  }
  const std::string generated = folder + "/.ascsim";
  CreateDirectories(generated);
  WriteFile(generated + "/empty.h", "");
  WriteFile(generated + "/kernel_prelude.h",
            "#include \"ascsim/host/prelude.h\"\n" +
                toolchain::UnitToScan(builder.description(), generated + "/empty.h", 0));

  const toolchain::ProjectLayout layout(folder);
  const Words host = layout.Host("", database.architecture()).flags;
  const Words kernel = layout.Kernel(builder.declaration().name, database.architecture()).flags;
  for (const Sources::File& file : sources.files()) {
    if (AbsolutePath(file.path).starts_with(folder + "/op_host/")) {
      database.Add(file.path, host,
                   {"-x", "c++", "-Wno-c++11-narrowing", "-I", folder + "/op_host", "-I",
                    folder + "/op_kernel", "-I", folder});
    } else {
      database.Add(file.path, kernel,
                   database.ForDevice({"-x", "c++", "-I", folder + "/op_kernel", "-include",
                                       generated + "/kernel_prelude.h"}));
    }
  }
}

}  // namespace

std::string Submission::WriteCompileCommands(const Settings& settings) const {
  const std::string folder = sources->is_project()
                                 ? AbsolutePath(path())
                                 : fs::path(AbsolutePath(path())).parent_path().string();
  std::string output = folder + "/compile_commands.json";
  if (std::filesystem::exists(output) && ReadFile(output).find(kEditorMacro) == std::string::npos) {
    throw std::invalid_argument(output + " is not from this command, so it is not replaced");
  }
  Database database(folder, Completed(settings));
  if (sources->is_project()) {
    AddProject(*sources, folder, database);
  } else {
    AddEntry(*sources, database);
  }
  WriteFile(output, database.Text());
  return output;
}

}  // namespace ascsim::judge
