#include "core/crash_guard.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/global_memory.h"
#include "core/process_lock.h"
#include "model/debugger.h"

namespace ascsim {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};
constexpr long kGraceNanoseconds = 250'000'000;
constexpr size_t kSignalStackBytes = 128 << 10;

int handler_users = 0;
struct sigaction previous_actions[NSIG];
thread_local CrashGuard* current_guard = nullptr;

void PassOn(int signal, siginfo_t* info, void* context) {
  const struct sigaction& previous = previous_actions[signal];
  if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(signal, info, context);
  } else if (previous.sa_handler == SIG_DFL) {
    sigaction(signal, &previous, nullptr);
    raise(signal);
  } else if (previous.sa_handler != SIG_IGN) {
    previous.sa_handler(signal);
  }
}

}  // namespace

CrashGuard::CrashGuard(double cpu_seconds) {
  current_guard = this;

  // A stack of its own lets the handler run after the kernel has used up the thread's.
  thread_local std::vector<std::byte> signal_stack(kSignalStackBytes);
  stack_t stack{};
  stack.ss_sp = signal_stack.data();
  stack.ss_size = signal_stack.size();
  sigaltstack(&stack, &previous_stack_);

  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : kSignals) sigaddset(&signals, signal);
  if (const ProcessLock lock; handler_users++ == 0) {
    struct sigaction action {};
    action.sa_sigaction = OnSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    for (const int signal : kSignals) sigaction(signal, &action, &previous_actions[signal]);
  }
  pthread_sigmask(SIG_UNBLOCK, &signals, &previous_mask_);

  // CPU time, so that neither a busy machine nor a pause in a debugger counts.
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGXCPU;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  has_timer_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  if (has_timer_) {
    const auto nanoseconds = static_cast<int64_t>(std::clamp(cpu_seconds, 1e-3, 1e9) * 1e9);
    itimerspec limit{};
    limit.it_value = {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    limit.it_interval = {0, kGraceNanoseconds};
    timer_settime(timer_, 0, &limit, nullptr);
  }
}

CrashGuard::~CrashGuard() {
  if (has_timer_) timer_delete(timer_);
  pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
  if (const ProcessLock lock; --handler_users == 0) {
    for (const int signal : kSignals) sigaction(signal, &previous_actions[signal], nullptr);
  }
  sigaltstack(&previous_stack_, nullptr);
  current_guard = nullptr;
}

std::optional<Crash> CrashGuard::Run(const std::function<void()>& body) {
  stack_top_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (sigsetjmp(landing_, 0) != 0) {
    if (kept_) std::rethrow_exception(std::exchange(kept_, nullptr));
    return crash_;
  }
  is_running_ = 1;
  try {
    body();
  } catch (...) {
    is_running_ = 0;
    throw;
  }
  is_running_ = 0;
  return std::nullopt;
}

void CrashGuard::KeepException() { current_guard->kept_ = std::current_exception(); }

void CrashGuard::Escape() {
  current_guard->is_running_ = 0;
  siglongjmp(current_guard->landing_, 1);
}

uintptr_t CrashGuard::StackTop() { return current_guard->stack_top_; }

void CrashGuard::OnSignal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSEGV && GlobalMemory::OpenAfterFault(info->si_addr)) return;
  CrashGuard* self = current_guard;
  const bool is_running = self != nullptr && self->is_running_ != 0;
  if (signal == SIGXCPU) {
    if (self == nullptr || info->si_code != SI_TIMER || info->si_value.sival_ptr != self) {
      return PassOn(signal, info, context);
    }
    self->expiries_ = self->expiries_ + 1;
    if (self->expiries_ == 1 || !is_running) return;
  } else if (!is_running || (info->si_code <= 0 && info->si_pid != getpid())) {
    return PassOn(signal, info, context);  // Not a kernel's doing, or sent by another process.
  }
  self->is_running_ = 0;
  self->crash_ = {signal, info->si_addr, info->si_code != SI_KERNEL};
  debugger::OnCrash();
  siglongjmp(self->landing_, 1);
}

}  // namespace ascsim
