// How the cpu device uses threads. Results never depend on any of this.
#pragma once

#include "ogive/export.h"

namespace ogive {

// The most threads that one call may use, the caller included, from 1 to 1024. With 0, the default,
// that is one for each CPU in the calling thread's affinity mask. Throws Error for other values.
OGIVE_API void SetNumThreads(int count);

// The most threads that a call from this thread would use now.
OGIVE_API int NumThreads() noexcept;

// A parallel-for to use in place of Ogive's own pool, such as a framework's.
struct Executor {
  int threads = 1;  // The most tasks that `run` is given.
  // Must call task(argument, i) once for each i in [0, tasks), on any threads and in any order, and
  // return when all have returned. Tasks never throw, and never wait for each other.
  void (*run)(void* context, int tasks, void (*task)(void* argument, int index),
              void* argument) = nullptr;
  void* context = nullptr;
};

// Makes calls from this thread use `executor`, which must outlive that use; null restores the pool.
// Returns the previous one.
OGIVE_API const Executor* SetExecutor(const Executor* executor) noexcept;

}  // namespace ogive
