#include "cpu/parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "core/names.h"
#include "cpu/float_mode.h"
#include "ogive/threads.hpp"

namespace ogive::cpu {
namespace {

constexpr int kMaxThreads = 1024;

std::atomic<int> thread_limit{0};
thread_local const Executor* thread_executor = nullptr;

// The CPUs that a thread may run on.
class Affinity {
 public:
#ifdef __linux__
  static Affinity OfThisThread() {
    Affinity affinity;
    sched_getaffinity(0, sizeof affinity.cpus_, &affinity.cpus_);
    return affinity;
  }

  // The mask is empty if the machine has more CPUs than a cpu_set_t holds.
  int Count() const { return CPU_COUNT(&cpus_) > 0 ? CPU_COUNT(&cpus_) : kMaxThreads; }

  void MoveThisThreadTo(const Affinity& wanted) {
    if (CPU_EQUAL(&cpus_, &wanted.cpus_)) return;
    cpus_ = wanted.cpus_;
    sched_setaffinity(0, sizeof cpus_, &cpus_);
  }

 private:
  cpu_set_t cpus_{};
#else
  static Affinity OfThisThread() { return {}; }
  int Count() const { return std::clamp<int>(std::thread::hardware_concurrency(), 1, kMaxThreads); }
  void MoveThisThreadTo(const Affinity& /*wanted*/) {}
#endif
};

int ThreadsFor(const Affinity& affinity) {
  if (thread_executor != nullptr) return std::max(thread_executor->threads, 1);
  const int limit = thread_limit.load(std::memory_order_relaxed);
  return limit > 0 ? limit : affinity.Count();
}

struct Job {
  int64_t count;
  void (*body)(const void*, int64_t);
  const void* context;
  Affinity affinity;
  std::atomic<int64_t> next{0};

  void Drain() {
    const FloatMode mode(Subnormals::kKept);
    for (int64_t i = next++; i < count; i = next++) body(context, i);
  }
};

// Threads that sleep until a caller offers places in a job. A pool is never destroyed, so a call
// is safe even while the process exits.
class Pool {
 public:
  // A forked child has none of its parent's threads, and perhaps a locked mutex. It abandons that
  // pool, and starts another when it needs one.
  static Pool& OfThisProcess() {
    Pool* pool = current_.load();
    if (pool != nullptr) return *pool;
    Pool* const fresh = new Pool;
    if (current_.compare_exchange_strong(pool, fresh)) return *fresh;
    delete fresh;
    return *pool;
  }

  // The pool serves one job at a time. While it is taken the CPUs are in use, so other callers do
  // their work alone.
  void Run(Job& job, int helpers) {
    std::unique_lock lock(mutex_);
    if (job_ != nullptr) {
      lock.unlock();
      return job.Drain();
    }
    Grow(helpers);
    job_ = &job;
    places_ = helpers;
    const bool needs_all = helpers >= threads_;
    lock.unlock();
    if (needs_all) offered_.notify_all();
    for (int i = 0; !needs_all && i < helpers; ++i) offered_.notify_one();
    job.Drain();
    lock.lock();
    places_ = 0;
    left_.wait(lock, [this] { return working_ == 0; });
    job_ = nullptr;
  }

 private:
  void Grow(int wanted) {
    if (threads_ >= wanted) return;
    // The program's signals are not meant for these threads. Faults still reach their handlers.
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    try {
      for (; threads_ < wanted; ++threads_) std::thread([this] { Serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system allows no more threads; those that there are will do the work.
    }
    pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  }

  [[noreturn]] void Serve() {
    Affinity affinity = Affinity::OfThisThread();
    std::unique_lock lock(mutex_);
    while (true) {
      offered_.wait(lock, [this] { return places_ > 0; });
      --places_;
      ++working_;
      Job& job = *job_;
      lock.unlock();
      affinity.MoveThisThreadTo(job.affinity);
      job.Drain();
      lock.lock();
      if (--working_ == 0) left_.notify_one();
    }
  }

  static inline std::atomic<Pool*> current_{nullptr};
  static inline const int fork_handler_ =
      pthread_atfork(nullptr, nullptr, [] { current_ = nullptr; });

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable left_;
  Job* job_ = nullptr;
  int places_ = 0;
  int working_ = 0;
  int threads_ = 0;
};

}  // namespace

void ParallelFor(int64_t count, void (*body)(const void*, int64_t), const void* context) {
  Job job{count, body, context, {}};
  // Asking for the mask is a system call, which work for one thread can do without.
  if (count <= 1 || (thread_executor == nullptr && thread_limit == 1)) return job.Drain();
  if (thread_executor == nullptr) job.affinity = Affinity::OfThisThread();
  const auto threads = static_cast<int>(std::min<int64_t>(ThreadsFor(job.affinity), count));
  if (threads == 1) return job.Drain();
  if (thread_executor == nullptr) return Pool::OfThisProcess().Run(job, threads - 1);
  const auto task = [](void* argument, int /*index*/) { static_cast<Job*>(argument)->Drain(); };
  thread_executor->run(thread_executor->context, threads, task, &job);
}

}  // namespace ogive::cpu

namespace ogive {

void SetNumThreads(int count) {
  if (count < 0 || count > cpu::kMaxThreads) {
    ThrowInvalid("the thread count must be from 1 to " + std::to_string(cpu::kMaxThreads) +
                 ", or 0 for one for each CPU, not " + std::to_string(count));
  }
  cpu::thread_limit = count;
}

int NumThreads() noexcept { return cpu::ThreadsFor(cpu::Affinity::OfThisThread()); }

const Executor* SetExecutor(const Executor* executor) noexcept {
  const bool is_usable = executor != nullptr && executor->run != nullptr;
  return std::exchange(cpu::thread_executor, is_usable ? executor : nullptr);
}

}  // namespace ogive
