// SIGINT, SIGTERM, SIGHUP and SIGPIPE end the program quietly, by that signal, once its children
// have gone and its temporary folders are removed. A signal that the program ignores or handles
// itself is left alone.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <set>
#include <string>

namespace ascsim {

// What an interrupt would leave behind.
struct Cleanup {
  std::set<std::string> folders;
  std::set<pid_t> groups;  // Children that lead a process group of their own.
};

// Create or remove a thing while this is held, so that an interrupt never misses it. Once there has
// been an interrupt, the constructor never returns: what the interrupt breaks is then not reported.
class LeftoversLock {
 public:
  LeftoversLock();
  Cleanup* operator->() const;

 private:
  std::unique_lock<std::mutex> lock_;
};

// While a child shares the terminal, Ctrl-C is for it to act on, since gdb, for one, carries on.
void LeaveCtrlCToChild();
// If Ctrl-C has ended that child, this program follows it.
void TakeCtrlCBack(bool child_was_interrupted);

}  // namespace ascsim
