// A snapshot mirrors the file system from its root, so that every relative path means what it did.
// The sources are copies; whatever lies beside them or above them is a link to the original.
// An absolute path would lead out of the mirror, so the compiler is also given an overlay.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

#include "judge/sources.h"
#include "judge/text.h"

namespace ascsim::judge {
namespace {

namespace fs = std::filesystem;

// A link to a file stands for a file of its own, since its includes are looked for beside it.
fs::path Located(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

std::string InYaml(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) quoted.append(letter == '\'' ? 2 : 1, letter);
  return quoted + "'";
}

void LinkTheRest(const fs::path& folder, const std::set<fs::path>& mirrored,
                 const std::string& root) {
  std::error_code ignored;  // A folder may be unreadable, and an entry may be there already.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    fs::path target = entry.path();
    if (entry.is_symlink(ignored) && mirrored.contains(fs::canonical(target, ignored))) {
      target = root + fs::canonical(target).string();
    }
    fs::create_symlink(target, root + entry.path().string(), ignored);
  }
}

}  // namespace

std::shared_ptr<const Sources> Sources::Snapshot() const {
  const auto copy = std::make_shared<Sources>(*this);
  copy->snapshot_ = std::make_shared<TemporaryDirectory>();
  const std::string& root = copy->snapshot_root_ = *copy->snapshot_ / "root";
  const fs::path original = is_project_ ? fs::canonical(path_) : Located(path_);
  copy->build_path_ = root + original.string();

  std::vector<File> copied = files_;
  copied.insert(copied.end(), cmake_files_.begin(), cmake_files_.end());
  std::set<std::string> redirections;
  std::set<fs::path> folders;
  for (const File& file : copied) {
    fs::path place = Located(file.path);
    CreateDirectories(root + place.parent_path().string());
    WriteFile(root + place.string(), file.text);
    const std::string name = fs::absolute(file.path).lexically_normal();
    if (IsUtf8(name + root + place.string())) {
      redirections.insert(fmt::format("{{type: file, name: {}, external-contents: {}}}",
                                      InYaml(name), InYaml(root + place.string())));
    }
    while (place.has_relative_path()) folders.insert(place = place.parent_path());
  }
  for (const fs::path& folder : folders) LinkTheRest(folder, folders, root);
  const std::string overlay = *copy->snapshot_ / "overlay.yaml";
  WriteFile(overlay, fmt::format("{{version: 0, use-external-names: false, roots: [{}]}}\n",
                                 fmt::join(redirections, ",\n")));
  copy->snapshot_flags_ = {"-ivfsoverlay", overlay};
  return copy;
}

}  // namespace ascsim::judge
