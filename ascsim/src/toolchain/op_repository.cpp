#include "toolchain/op_repository.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "host/ophost/description.h"
#include "system/files.h"
#include "toolchain/project_layout.h"

namespace ascsim::toolchain {
namespace {

std::vector<std::string> Subfolders(const std::string& folder) {
  std::vector<std::string> folders;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (entry.is_directory(absent)) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  return folders;
}

// A setting is one value, or an object with one for each chip.
nlohmann::json SettingFor(const nlohmann::json& entry, const char* name, const std::string& chip) {
  const nlohmann::json setting = entry.value(name, nlohmann::json());
  return setting.is_object() ? setting.value(chip, nlohmann::json()) : setting;
}

}  // namespace

std::optional<OpRepository> OpRepository::Around(const std::string& directory) {
  for (std::string root = fs::path(directory).parent_path(); root.size() > 1;
       root = fs::path(root).parent_path()) {
    const bool has_headers =
        IsDirectory(root + "/common/inc") || IsDirectory(root + "/common/include");
    if (has_headers && IsFile(root + "/cmake/func.cmake")) return OpRepository(root, directory);
  }
  return std::nullopt;
}

OpRepository::OpRepository(std::string root, std::string directory)
    : root_(std::move(root)),
      directory_(std::move(directory)),
      families_{fs::path(directory_).parent_path().string()} {
  // An experimental operator takes the place of the released one with its name.
  const std::string experimental = root_ + "/experimental";
  if (directory_.starts_with(experimental + "/"))
    std::ranges::copy(Subfolders(experimental), std::back_inserter(families_));
  std::ranges::copy(Subfolders(root_), std::back_inserter(families_));
}

std::vector<std::string> OpRepository::HostFlags() const {
  std::vector<std::string> flags;
  for (const std::string& folder :
       {root_, root_ + "/common/inc", root_ + "/common/include", root_ + "/common/inc/op_host",
        root_ + "/common/inc/op_api", families_[0], root_ + "/matmul", root_ + "/conv"}) {
    if (IsDirectory(folder)) flags.push_back("-I" + folder);
  }
  return flags;
}

std::vector<std::string> OpRepository::KernelFlags(const std::string& op_name,
                                                   Architecture architecture) const {
  const std::string path = root_ + "/scripts/kernel/binary_config/ascendc_config.json";
  // Its rows are of the released kernels, whose names experimental ones may share.
  if (!IsFile(path) || directory_.starts_with(root_ + "/experimental/")) return {};
  std::vector<std::string> flags;
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(ReadFile(path))) {
      if (entry.value("name", "") != op_name) continue;
      for (const std::string& chip : entry.value("compute_units", std::vector<std::string>())) {
        if (!op::IsChipOf(chip, static_cast<int>(architecture))) continue;
        if (SettingFor(entry, "auto_sync", chip) == false)
          flags.emplace_back("--cce-auto-sync=off");
        for (const nlohmann::json& flag : SettingFor(entry, "compile_options", chip))
          flags.push_back(flag);
        return flags;
      }
    }
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
  return flags;
}

std::vector<std::string> OpRepository::GatherKernels(const std::string& scratch) const {
  nlohmann::json folders = nlohmann::json::array();
  std::set<std::string> names;
  const auto gather = [&](const std::string& name, const std::string& folder) {
    if (!IsDirectory(folder) || !names.insert(name).second) return;
    folders.push_back({{"type", "directory-remap"}, {"name", name}, {"external-contents", folder}});
  };
  gather("inc", root_ + "/common/inc/op_kernel");
  for (const std::string& family : families_) {
    for (const std::string& each : Subfolders(family))
      gather(fs::path(each).filename().string(), each + "/op_kernel");
  }
  const nlohmann::json overlay = {
      {"version", 0},
      {"roots", {{{"type", "directory"}, {"name", scratch + "/gathered"}, {"contents", folders}}}}};
  WriteFile(scratch + "/gathered.json",
            overlay.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  std::vector<std::string> flags = {"-ivfsoverlay", scratch + "/gathered.json"};
  // An empty folder stands for each depth at which a kernel's file may lie.
  std::string depth = scratch + "/gathered";
  for (int level = 0; level < 4; ++level) {
    CreateDirectories(depth += "/.below");
    flags.insert(flags.end(), {"-idirafter", depth});
  }
  return flags;
}

std::string OpRepository::FindOperator(const std::string& name) const {
  for (const std::string& family : families_) {
    std::string folder = (std::filesystem::path(family) / name).string();
    if (IsDirectory(folder + "/op_host")) return folder;
  }
  return "";
}

std::vector<std::string> OpRepository::CommonSources() const {
  std::vector<std::string> sources;
  for (const std::string& folder : {root_ + "/common/src", families_[0] + "/common/op_host"}) {
    if (IsDirectory(folder)) std::ranges::copy(ListCode(folder), std::back_inserter(sources));
  }
  std::erase_if(sources, [&](const std::string& path) {
    return !IsSourceFile(path) || path.starts_with(root_ + "/common/src/framework/") ||
           path.starts_with(families_[0] + "/common/op_host/op_api/");
  });
  return sources;
}

}  // namespace ascsim::toolchain
