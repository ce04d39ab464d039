#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

namespace fs = std::filesystem;

// These name the file and the cause, in Unavailable if the machine has run short of something, and
// else in std::invalid_argument.
std::string ReadFile(const std::string& path);
std::string ReadSource(const std::string& path);  // Refuses an encoding that no compiler reads.
// Writes beside `path` and renames, so a failure leaves an existing file as it was.
void WriteFile(const std::string& path, std::string_view content);

// Throws unless WriteFile could succeed; for finding out before a long run.
void RequireWritable(const std::string& path);

bool IsDirectory(const std::string& path);
bool IsFile(const std::string& path);
void CreateDirectories(const std::string& path);
std::string AbsolutePath(const std::string& path);

// Every regular file below `directory`, sorted.
std::vector<std::string> ListFiles(const std::string& directory);

// A private folder under $TMPDIR that goes with its contents when the object does, or with an
// interrupt.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  std::string path_;
};

}  // namespace ascsim
