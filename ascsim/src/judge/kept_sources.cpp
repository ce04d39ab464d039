// Compares and restores the sources that a trial log has kept.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "ascsim/judge.h"
#include "system/errors.h"
#include "system/files.h"
#include "system/process.h"

namespace ascsim::judge {

void RestoreSources(const NamedValues& files, const std::string& folder) {
  for (const auto& [name, bytes] : files) {
    const fs::path relative = name;
    if (relative.empty() || relative.is_absolute() || name.find('\0') != name.npos ||
        std::ranges::count(relative, fs::path("..")) > 0) {
      throw std::invalid_argument(fmt::format("the log names a file outside the folder: {}", name));
    }
    const fs::path path = folder / relative;
    if (fs::exists(fs::symlink_status(path)) && (!IsFile(path) || ReadFile(path) != bytes)) {
      throw std::invalid_argument(
          fmt::format("{} is there and differs; restore into another folder", path.string()));
    }
  }
  for (const auto& [name, bytes] : files) {
    const fs::path path = fs::path(folder) / name;
    CreateDirectories(path.parent_path());
    if (!fs::exists(path)) WriteFile(path, bytes);
  }
}

std::string DiffSources(const NamedValues& before, const NamedValues& after) {
  const TemporaryDirectory folder;
  // A lone source is the same source under any name.
  const bool is_lone = before.size() == 1 && after.size() == 1;
  RestoreSources(is_lone ? NamedValues{{after.begin()->first, before.begin()->second}} : before,
                 folder / "a");
  RestoreSources(after, folder / "b");
  const Outcome outcome = Child({.arguments = {"diff", "-ruN", "a", "b"},
                                 .capture = Command::Capture::kEverything,
                                 .directory = folder.path()})
                              .Wait(0);
  if (outcome.status > 1) throw Unavailable("diff failed: " + outcome.output);
  return outcome.output;
}

}  // namespace ascsim::judge
