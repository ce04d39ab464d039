#include "system/files.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>

namespace ascsim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void Fail(const char* action, const std::string& path, int error) {
  throw std::invalid_argument(std::string("cannot ") + action + " " + path + ": " +
                              std::strerror(error));
}

}  // namespace

std::string ReadFile(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) Fail("read", path, errno);
  std::string content;
  char block[1 << 16];
  while (const size_t count = std::fread(block, 1, sizeof block, file)) {
    content.append(block, count);
  }
  const int error = std::ferror(file) != 0 ? errno : 0;
  std::fclose(file);
  if (error != 0) Fail("read", path, error);
  return content;
}

void WriteFile(const std::string& path, std::string_view content) {
  // A device or pipe, such as /dev/stdout, cannot be replaced by renaming.
  std::error_code ignored;
  const bool in_place = fs::is_other(path, ignored) || fs::is_symlink(path, ignored);
  const std::string written = in_place ? path : path + ".part" + std::to_string(getpid());
  std::FILE* file = std::fopen(written.c_str(), "wbe");
  if (file == nullptr) Fail("write", path, errno);
  const bool complete =
      content.empty() || std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) != 0 || !complete ||
      (!in_place && std::rename(written.c_str(), path.c_str()) != 0)) {
    const int error = errno;
    if (!in_place) std::remove(written.c_str());
    Fail("write", path, error);
  }
}

void RequireWritable(const std::string& path) {
  if (IsDirectory(path)) Fail("write", path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (access(ParentPath(AbsolutePath(path)).c_str(), W_OK) != 0) Fail("write", path, errno);
}

bool IsDirectory(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool IsFile(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

void CreateDirectories(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) Fail("create the folder", path, error.value());
}

std::string AbsolutePath(const std::string& path) {
  std::string absolute = fs::absolute(path.empty() ? "." : path).lexically_normal().string();
  if (absolute.size() > 1 && absolute.back() == '/') absolute.pop_back();
  return absolute;
}

std::string ParentPath(const std::string& path) { return fs::path(path).parent_path().string(); }

std::string FileName(const std::string& path) { return fs::path(path).filename().string(); }

std::string Extension(const std::string& path) { return fs::path(path).extension().string(); }

std::string ReplaceExtension(const std::string& path, std::string_view extension) {
  return fs::path(path).replace_extension(extension).string();
}

std::vector<std::string> ListFiles(const std::string& directory) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    if (IsFile(entry->path().string())) files.push_back(entry->path().string());
  }
  if (error) Fail("list", directory, error.value());
  std::sort(files.begin(), files.end());
  return files;
}

TemporaryDirectory::TemporaryDirectory() {
  const char* parent = std::getenv("TMPDIR");
  path_ = AbsolutePath(parent != nullptr && *parent != '\0' ? parent : "/tmp") + "/ascsim-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr) Fail("create the folder", path_, errno);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace ascsim
