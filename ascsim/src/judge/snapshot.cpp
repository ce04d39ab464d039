// A snapshot mirrors the file system from its root, so that every relative path means what it did.
// The sources are copies; whatever lies beside them or above them is a link to the original.
#include <filesystem>
#include <set>

#include "judge/sources.h"

namespace ascsim::judge {
namespace {

namespace fs = std::filesystem;

// A link to a file stands for a file of its own, since its includes are looked for beside it.
fs::path Located(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

bool IsCmakeFile(const fs::path& path) {
  return path.filename() == "CMakeLists.txt" || path.filename() == "CMakePresets.json" ||
         path.extension() == ".cmake";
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
  const std::string& root = copy->snapshot_->path();
  const fs::path original = is_project_ ? fs::canonical(path_) : Located(path_);
  copy->build_path_ = root + original.string();

  std::vector<File> copied = files_;
  for (const char* part : {"", "op_host", "op_kernel", "cmake"}) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(original / part, absent)) {
      const fs::path& file = entry.path();
      if (IsCmakeFile(file) && IsFile(file)) copied.push_back({file, ReadFile(file)});
    }
  }
  std::set<fs::path> folders;
  for (const File& file : copied) {
    fs::path place = Located(file.path);
    CreateDirectories(root + place.parent_path().string());
    WriteFile(root + place.string(), file.text);
    while (place.has_relative_path()) folders.insert(place = place.parent_path());
  }
  for (const fs::path& folder : folders) LinkTheRest(folder, folders, root);
  return copy;
}

Finding Sources::Relocated(Finding finding) const {
  if (!snapshot_) return finding;
  if (finding.file == build_path_) finding.file = path_;
  const std::string& root = snapshot_->path();
  for (std::string* text : {&finding.file, &finding.message}) {
    for (size_t at = text->find(root); at != std::string::npos; at = text->find(root, at)) {
      text->erase(at, root.size());
    }
  }
  return finding;
}

}  // namespace ascsim::judge
