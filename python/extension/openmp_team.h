#pragma once

#include <atomic>
#include <cstdint>

#include "ogive/threads.hpp"

namespace ogive::python {

// While it lives, this thread's calls run on the OpenMP team of a run-time that somebody else has
// loaded. PyTorch's workers spin between its operators, so a second pool would compete with them.
class OpenMpTeam {
 public:
  // `gomp_parallel` is the address of GOMP_parallel, which the GNU, LLVM and Intel run-times all
  // export.
  OpenMpTeam(uintptr_t gomp_parallel, int threads)
      : parallel_(reinterpret_cast<Parallel>(gomp_parallel)),
        executor_{threads, RunTasks, this},
        previous_(SetExecutor(&executor_)) {}
  ~OpenMpTeam() { SetExecutor(previous_); }
  OpenMpTeam(const OpenMpTeam&) = delete;
  OpenMpTeam& operator=(const OpenMpTeam&) = delete;

  const Executor& executor() const { return executor_; }

 private:
  using Parallel = void (*)(void (*body)(void*), void* data, unsigned threads, unsigned flags);

  // The team keeps its full size, since resizing it is slow. It may also turn out smaller than
  // asked, so members take tasks until none is left.
  static void RunTasks(void* context, int tasks, void (*task)(void*, int), void* argument) {
    std::atomic<int> next = 0;
    auto work = [&] {
      for (int index = next++; index < tasks; index = next++) task(argument, index);
    };
    const auto& team = *static_cast<const OpenMpTeam*>(context);
    team.parallel_([](void* body) { (*static_cast<decltype(work)*>(body))(); }, &work,
                   team.executor_.threads, 0);
  }

  Parallel parallel_;
  Executor executor_;
  const Executor* previous_;
};

}  // namespace ogive::python
