// A system call that meets a protected page fails with EFAULT, and raises no signal. So
// libascsim.so stands in front of the calls that programs load and save their tensors with.
#undef _FORTIFY_SOURCE  // It would define them inline.

#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "runtime/device.h"

namespace {

using ascsim::UseKind;

template <class Function>
Function* Next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void Announce(const char* name, const void* data, size_t bytes, UseKind kind) {
  if (!ascsim::PinnedMemory::IsAnyProtected()) return;
  const int saved_errno = errno;
  ascsim::TheDevice().OnHostTransfer(name, data, bytes, kind);
  errno = saved_errno;
}

// Device memory fails such a call on a card too, so it is not tried again.
void ExplainFailure(const void* data) {
  if (errno != EFAULT) return;
  ascsim::TheDevice().OnHostFault(data);
  errno = EFAULT;
}

}  // namespace

extern "C" ssize_t read(int file, void* data, size_t bytes) {
  static auto* const next = Next<ssize_t(int, void*, size_t)>("read");
  Announce("read", data, bytes, UseKind::kWrite);
  const ssize_t moved = next(file, data, bytes);
  if (moved < 0) ExplainFailure(data);
  return moved;
}

extern "C" ssize_t write(int file, const void* data, size_t bytes) {
  static auto* const next = Next<ssize_t(int, const void*, size_t)>("write");
  Announce("write", data, bytes, UseKind::kRead);
  const ssize_t moved = next(file, data, bytes);
  if (moved < 0) ExplainFailure(data);
  return moved;
}

// A std::ofstream gives its own buffer first, and the program's last.
extern "C" ssize_t writev(int file, const iovec* parts, int count) {
  static auto* const next = Next<ssize_t(int, const iovec*, int)>("writev");
  for (int index = 0; index < count; ++index) {
    Announce("write", parts[index].iov_base, parts[index].iov_len, UseKind::kRead);
  }
  const ssize_t moved = next(file, parts, count);
  if (moved < 0 && count > 0) ExplainFailure(parts[count - 1].iov_base);
  return moved;
}

extern "C" size_t fread(void* data, size_t size, size_t count, FILE* file) {
  static auto* const next = Next<size_t(void*, size_t, size_t, FILE*)>("fread");
  Announce("fread", data, size * count, UseKind::kWrite);
  const size_t moved = next(data, size, count, file);
  if (moved < count && std::ferror(file) != 0) ExplainFailure(data);
  return moved;
}

extern "C" size_t fwrite(const void* data, size_t size, size_t count, FILE* file) {
  static auto* const next = Next<size_t(const void*, size_t, size_t, FILE*)>("fwrite");
  Announce("fwrite", data, size * count, UseKind::kRead);
  const size_t moved = next(data, size, count, file);
  if (moved < count && size > 0) ExplainFailure(data);
  return moved;
}
