// Turns a kernel's crash or endless loop into a finding instead of the end of the process.
#pragma once

#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <exception>
#include <functional>
#include <optional>

namespace ascsim {

struct Crash {
  int signal = 0;  // SIGXCPU: the time limit passed.
  const void* address = nullptr;
  bool has_address = false;  // x86-64 gives none for a pointer outside its address space.
};

// Guards the thread that made it. Signal handlers are in place only while some CrashGuard lives,
// and pass whatever happens outside a kernel on to the handlers that the process had before.
class CrashGuard {
 public:
  explicit CrashGuard(double cpu_seconds);
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

  // Exceptions pass through. A crash abandons the frames of `body` without unwinding them.
  std::optional<Crash> Run(const std::function<void()>& body);

  // For code that `body` calls and that cannot throw. Escape abandons the frames of `body`, and Run
  // then throws what was being handled when KeepException was called.
  static void KeepException();
  [[noreturn]] static void Escape();
  // The frames of `body` lie below this address.
  static uintptr_t StackTop();

  // Once true, API calls should throw. A kernel that makes none is torn down a moment later, when
  // it cannot be inside the run-time, holding a lock.
  bool IsOutOfTime() const { return expiries_ > 0; }

 private:
  static void OnSignal(int signal, siginfo_t* info, void* context);

  sigjmp_buf landing_;
  volatile sig_atomic_t is_running_ = 0;
  volatile sig_atomic_t expiries_ = 0;
  Crash crash_;
  std::exception_ptr kept_;
  uintptr_t stack_top_ = 0;
  timer_t timer_{};
  bool has_timer_ = false;
  stack_t previous_stack_{};
  sigset_t previous_mask_{};
};

}  // namespace ascsim
