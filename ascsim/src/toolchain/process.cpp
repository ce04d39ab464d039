#include "toolchain/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string_view>

#include "toolchain/files.h"

namespace ascsim::toolchain {
namespace {

constexpr size_t kMaxOutputBytes = 16 << 20;

// Read by the signal handler, hence fixed slots and no lock.
std::atomic<pid_t> running_children[16];

void Forward(int signal) {
  bool forwarded = false;
  for (const auto& slot : running_children) {
    const pid_t child = slot.load();
    if (child != 0 && kill(child, signal) == 0) forwarded = true;
  }
  if (forwarded) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void ReplaceChild(pid_t from, pid_t to) {
  for (auto& slot : running_children) {
    pid_t expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

std::vector<std::string> ChildEnvironment(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment) {
    const std::string prefix = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(prefix + value);
  }
  return entries;
}

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::transform(strings.begin(), strings.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

// Reads until the child closes the pipe. Returns false if the time limit comes first.
bool Drain(int descriptor, double limit_s, std::string& output) {
  const auto start = std::chrono::steady_clock::now();
  for (;;) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (limit_s > 0 && elapsed.count() >= limit_s) return false;
    pollfd readable{descriptor, POLLIN, 0};
    if (poll(&readable, 1, limit_s > 0 ? 200 : -1) <= 0) continue;
    char block[1 << 14];
    const ssize_t count = read(descriptor, block, sizeof block);
    if (count == 0 || (count < 0 && errno != EINTR)) return true;
    if (count > 0 && output.size() < kMaxOutputBytes) output.append(block, count);
  }
}

}  // namespace

Outcome Run(const Command& command) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = ChildEnvironment(command);
  const bool captured = command.capture != Command::Capture::kNothing;
  int ends[2] = {-1, -1};
  if (captured && pipe2(ends, O_CLOEXEC) != 0) {
    throw std::runtime_error(std::string("cannot open a pipe: ") + std::strerror(errno));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (captured) posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  if (command.capture == Command::Capture::kEverything) {
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  }
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments.front().c_str(), &actions, nullptr,
                   NullTerminated(arguments).data(), NullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (captured) close(ends[1]);
  if (error != 0) {
    if (captured) close(ends[0]);
    throw std::invalid_argument("cannot run " + arguments.front() + ": " + std::strerror(error));
  }

  ReplaceChild(0, child);
  Outcome outcome;
  if (captured) {
    outcome.timed_out = !Drain(ends[0], command.time_limit_s, outcome.output);
    if (outcome.timed_out) kill(child, SIGKILL);
    close(ends[0]);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  ReplaceChild(child, 0);
  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  outcome.status = outcome.signal != 0 ? 128 + outcome.signal : WEXITSTATUS(status);
  return outcome;
}

std::string FindOnPath(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (std::string_view rest = path != nullptr ? path : ""; !rest.empty();) {
    const size_t length = std::min(rest.find(':'), rest.size());
    std::string candidate = std::string(length == 0 ? "." : rest.substr(0, length)) + "/" + name;
    if (IsFile(candidate) && access(candidate.c_str(), X_OK) == 0) return candidate;
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  return "";
}

void ForwardSignalsToChildren() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, Forward) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace ascsim::toolchain
