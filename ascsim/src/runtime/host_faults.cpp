#include "runtime/host_faults.h"

#include <cerrno>
#include <csignal>

#include "core/process_lock.h"
#include "runtime/device.h"

namespace ascsim {
namespace {

struct sigaction previous_action;

void OnFault(int signal, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  const bool goes_on = info->si_code == SEGV_ACCERR && TheDevice().OnHostFault(info->si_addr);
  errno = saved_errno;
  if (goes_on) return;
  if ((previous_action.sa_flags & SA_SIGINFO) != 0) {
    previous_action.sa_sigaction(signal, info, context);
  } else if (previous_action.sa_handler == SIG_DFL || previous_action.sa_handler == SIG_IGN) {
    sigaction(signal, &previous_action, nullptr);
    if (info->si_code <= 0) raise(signal);  // A real fault comes again by itself.
  } else {
    previous_action.sa_handler(signal);
  }
}

}  // namespace

void CatchHostFaults() {
  static bool is_installed = false;
  const ProcessLock lock;
  if (is_installed) return;
  is_installed = true;
  struct sigaction action {};
  action.sa_sigaction = OnFault;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  sigaction(SIGSEGV, &action, &previous_action);
}

}  // namespace ascsim
