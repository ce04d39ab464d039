#include "tensorio/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "formats.h"

namespace tensorio {

namespace fs = std::filesystem;

fs::path FollowLinks(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code not_a_link;
  for (int i = 0; i < kMostLinks; ++i) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

// O_NONBLOCK, or opening a named pipe would wait for its writer before it could be refused.
InputFile::InputFile(const std::string& path)
    : path_(path), descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw FileError(path, fmt::format("cannot open: {}", strerror(errno)));
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    throw FileError(path, S_ISDIR(status.st_mode)
                              ? "is a folder, not a file"
                              : "is a pipe or device; save the data to a file first");
  }
  size_ = status.st_size;
}

InputFile::~InputFile() {
  if (mapping_ != nullptr) munmap(mapping_, size_);
  close(descriptor_);
}

void InputFile::Read(uint64_t offset, uint64_t bytes, void* out) const {
  for (uint64_t done = 0; done < bytes;) {
    const ssize_t got = pread(descriptor_, static_cast<char*>(out) + done, bytes - done,
                              static_cast<off_t>(offset + done));
    if (got == 0) throw FileError(path_, fmt::format("is cut short at byte {}", offset + done));
    if (got < 0 && errno != EINTR) {
      throw FileError(path_, fmt::format("cannot read: {}", strerror(errno)));
    }
    if (got > 0) done += got;
  }
}

std::string InputFile::ReadText(uint64_t offset, uint64_t bytes) const {
  std::string text(bytes, '\0');
  Read(offset, bytes, text.data());
  return text;
}

bool InputFile::LockIfCurrent() const {
  // On a file system with no locks, a lone writer must still succeed.
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

const std::byte* InputFile::Map() {
  if (mapping_ == nullptr) {
    void* mapping = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (mapping == MAP_FAILED)
      throw FileError(path_, fmt::format("cannot map: {}", strerror(errno)));
    mapping_ = mapping;
  }
  return static_cast<const std::byte*>(mapping_);
}

OutputFile::OutputFile(const std::string& path) : path_(path), target_(FollowLinks(path)) {
  struct stat existing {};
  replaces_ = stat(target_.c_str(), &existing) == 0;
  if (!replaces_ && errno != ENOENT) Fail("write");
  if (replaces_ && !S_ISREG(existing.st_mode)) throw FileError(path, "is not a regular file");
  if (replaces_ && access(target_.c_str(), W_OK) != 0) Fail("write");

  const fs::path folder = fs::absolute(target_).parent_path();
  temporary_ = folder / fmt::format(".partial-{}-{:08x}", getpid(), std::random_device()());
  // Naming an unnamed file goes through /proc, and some file systems have no such files.
  if (access("/proc/self/fd", F_OK) == 0) {
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) {
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0) Fail(fmt::format("write in {}", folder.string()));
    is_named_ = true;
  }
  if (replaces_) fchmod(descriptor_, existing.st_mode & 07777);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (is_named_) unlink(temporary_.c_str());
}

void OutputFile::RequireRoom(uint64_t bytes) const {
  struct statvfs disk {};
  if (fstatvfs(descriptor_, &disk) != 0 || disk.f_blocks == 0) return;
  const uint64_t free_bytes = uint64_t{disk.f_bfree} * disk.f_frsize;
  if (bytes > free_bytes) {
    throw FileError(path_,
                    fmt::format("needs {} bytes, but its disk has {} free", bytes, free_bytes));
  }
}

void OutputFile::Write(const void* data, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes;) {
    const ssize_t put = write(descriptor_, static_cast<const char*>(data) + done, bytes - done);
    if (put < 0 && errno != EINTR) Fail("write");
    if (put > 0) done += put;
  }
}

void OutputFile::Commit() {
  // A power cut must not leave a hollow file where a good one was.
  if (replaces_ && fdatasync(descriptor_) != 0) Fail("write");
  if (!is_named_) {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      Fail("create");
    }
    is_named_ = true;
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0) Fail("create");
  is_named_ = false;
}

void OutputFile::Fail(std::string_view action) const {
  const int error = errno;
  throw FileError(path_, fmt::format("cannot {}: {}", action, strerror(error)), error);
}

}  // namespace tensorio
