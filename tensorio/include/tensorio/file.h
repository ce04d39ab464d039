// Plain files whose every failure is a FileError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tensorio {

class InputFile {
 public:
  explicit InputFile(const std::string& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }

  void Read(uint64_t offset, uint64_t bytes, void* out) const;
  std::string ReadText(uint64_t offset, uint64_t bytes) const;

  // Waits for an exclusive lock, which lasts as long as this object. Returns false if by then
  // another file has taken the path.
  bool LockIfCurrent() const;

  // The whole file, mapped on first use.
  const std::byte* Map();

 private:
  std::string path_;
  int descriptor_;
  uint64_t size_ = 0;
  void* mapping_ = nullptr;
};

// A file that appears whole or not at all. An existing file keeps its permissions, and a symbolic
// link keeps pointing at it.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // Refuses at once a size that the disk cannot take.
  void RequireRoom(uint64_t bytes) const;
  void Write(const void* data, uint64_t bytes);
  void Write(std::string_view text) { Write(text.data(), text.size()); }
  void Commit();

 private:
  [[noreturn]] void Fail(std::string_view action) const;

  std::string path_;
  std::string target_;     // With links resolved.
  std::string temporary_;  // Beside the target.
  int descriptor_ = -1;
  bool is_named_ = false;  // An unnamed file vanishes by itself when the process is killed.
  bool replaces_ = false;
};

}  // namespace tensorio
