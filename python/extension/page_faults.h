#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "ogive/threads.hpp"

namespace ogive::python {

// Has Linux supply the pages of a new output in one call for each thread. malloc often returns
// memory that it has only just got, and a fault on each page takes longer than filling that page.
// This is advice: if it fails, the pages fault as they would have.
inline void PopulatePages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes,
                          [[maybe_unused]] const Executor& executor) {
#ifdef MADV_POPULATE_WRITE
  constexpr std::size_t kLeastBytes = 256 << 10;
  if (bytes < kLeastBytes) return;
  static const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  const uintptr_t begin = (reinterpret_cast<uintptr_t>(data) + page - 1) / page * page;
  const uintptr_t end = (reinterpret_cast<uintptr_t>(data) + bytes) / page * page;
  // A heap grows upwards, so if any page is new, the last one is.
  unsigned char state = 0;
  if (mincore(reinterpret_cast<void*>(end - page), page, &state) != 0 || (state & 1) != 0) return;

  const auto tasks = static_cast<int>(std::min<std::size_t>(executor.threads, bytes / kLeastBytes));
  const uintptr_t part = ((end - begin) / page + tasks - 1) / tasks * page;
  auto populate = [&](int task) {
    const uintptr_t from = std::min(begin + task * part, end);
    madvise(reinterpret_cast<void*>(from), std::min(part, end - from), MADV_POPULATE_WRITE);
  };
  if (tasks == 1) return populate(0);
  executor.run(
      executor.context, tasks,
      [](void* work, int task) { (*static_cast<decltype(populate)*>(work))(task); }, &populate);
#endif
}

}  // namespace ogive::python
