#include "core/process_lock.h"

#include <pthread.h>

#include <mutex>

namespace ascsim {
namespace {

// Not a recursive mutex, which only the thread that locked it may unlock: a child's is another.
constinit std::mutex mutex;
thread_local int depth = 0;

void Lock() {
  if (depth++ == 0) mutex.lock();
}

void Unlock() {
  if (--depth == 0) mutex.unlock();
}

[[gnu::constructor]] void HoldAcrossFork() { pthread_atfork(Lock, Unlock, Unlock); }

}  // namespace

ProcessLock::ProcessLock() { Lock(); }
ProcessLock::~ProcessLock() { Unlock(); }

}  // namespace ascsim
