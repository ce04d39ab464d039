#include "system/interrupts.h"

#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

namespace ascsim {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Never destroyed, since an interrupt may come while the program exits.
std::mutex& mutex = *new std::mutex;
Cleanup& leftovers = *new Cleanup;

sem_t wake_up;
std::atomic<int> received = 0;
std::atomic<bool> has_foreground_child = false;
std::atomic<bool> left_to_child = false;

[[noreturn]] void WaitForTheEnd() {
  for (;;) pause();
}

void OnSignal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGINT && info->si_code == SI_KERNEL && has_foreground_child) {
    left_to_child = true;
    return;
  }
  int none = 0;
  if (received.compare_exchange_strong(none, signal)) sem_post(&wake_up);
  // The write would otherwise return, and its failure be reported.
  if (signal == SIGPIPE) WaitForTheEnd();
}

std::vector<pid_t> Children() {
  std::vector<pid_t> children;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    std::string line;
    if (!std::getline(std::ifstream(entry->path() / "stat"), line)) continue;
    // The program's name may hold anything. Its state and its parent follow it.
    char state = 0;
    pid_t parent = 0;
    std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
    if (parent == getpid()) children.push_back(std::stoi(line));
  }
  return children;
}

// Each descendant gets the signal, so that a compiler can remove its files, and then SIGKILL.
void EndDescendants(int signal) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // The orphans of a child become this program's children.
  for (const pid_t group : leftovers.groups) kill(-group, SIGTERM);
  std::set<pid_t> signalled;
  const auto start = std::chrono::steady_clock::now();
  for (auto now = start; now - start < 5s; now = std::chrono::steady_clock::now()) {
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
    if (ended < 0) return;
    for (const pid_t child : Children()) {
      if (now - start > 1s) kill(child, SIGKILL);
      if (signalled.insert(child).second) kill(child, signal == SIGPIPE ? SIGTERM : signal);
    }
    std::this_thread::sleep_for(5ms);
  }
}

void CleanUpAfterASignal() {
  while (sem_wait(&wake_up) != 0) continue;
  mutex.lock();
  EndDescendants(received);
  for (const std::string& folder : leftovers.folders) {
    // Another thread may still be writing there.
    std::error_code error;
    for (int attempt = 0; attempt < 10 && fs::exists(folder, error); ++attempt) {
      fs::remove_all(folder, error);
    }
  }
  std::signal(received, SIG_DFL);
  std::raise(received);
  _exit(128 + received);
}

void WatchSignals() {
  sem_init(&wake_up, 0, 0);
  std::thread(CleanUpAfterASignal).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = OnSignal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

LeftoversLock::LeftoversLock() : lock_(mutex) {
  static bool is_watching = false;
  if (!is_watching) WatchSignals();
  is_watching = true;
  if (received == 0) return;
  lock_.unlock();
  WaitForTheEnd();
}

Cleanup* LeftoversLock::operator->() const { return &leftovers; }

void LeaveCtrlCToChild() { has_foreground_child = true; }

void TakeCtrlCBack(bool child_was_interrupted) {
  has_foreground_child = false;
  if (!left_to_child.exchange(false) || !child_was_interrupted) return;
  std::raise(SIGINT);
  WaitForTheEnd();
}

}  // namespace ascsim
