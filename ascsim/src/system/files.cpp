#include "system/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "system/errors.h"
#include "system/interrupts.h"
#include "system/shortage.h"
#include "tensorio/file.h"
#include "tensorio/overwrite.h"
#include "tensorio/tensor.h"

namespace ascsim {
namespace {

[[noreturn]] void Fail(const char* action, const std::string& path, int error) {
  const std::string message = fmt::format("cannot {} {}: {}", action, path, std::strerror(error));
  if (IsShortage(error)) throw Unavailable(message);
  throw std::invalid_argument(message);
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

std::string ReadSource(const std::string& path) {
  std::string text = ReadFile(path);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw std::invalid_argument(
        path + " is saved as UTF-16, which compilers do not read; save it as UTF-8");
  }
  return text;
}

void WriteFile(const std::string& path, std::string_view content) {
  if (tensorio::IsStream(path)) {
    std::ofstream stream(path, std::ios::binary | std::ios::app);
    if (!(stream << content << std::flush)) Fail("write", path, errno);
    return;
  }
  try {
    tensorio::OutputFile file(path);
    file.Write(content);
    file.Commit();
  } catch (const tensorio::FileError& error) {
    if (error.error_number() != 0) Fail("write", path, error.error_number());
    throw std::invalid_argument(error.what());
  }
}

void RequireWritable(const std::string& path) {
  if (IsDirectory(path)) Fail("write", path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (access(fs::path(AbsolutePath(path)).parent_path().c_str(), W_OK) != 0)
    Fail("write", path, errno);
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
  const LeftoversLock leftovers;
  if (mkdtemp(path_.data()) == nullptr) {
    throw Unavailable(fmt::format("cannot create a temporary folder in {}: {}; see TMPDIR",
                                  fs::path(path_).parent_path().string(), std::strerror(errno)));
  }
  leftovers->folders.insert(path_);
}

TemporaryDirectory::~TemporaryDirectory() {
  const LeftoversLock leftovers;
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  leftovers->folders.erase(path_);
}

}  // namespace ascsim
