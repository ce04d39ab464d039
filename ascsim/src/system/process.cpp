#include "system/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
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
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "system/files.h"

namespace ascsim {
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

struct Process {
  pid_t id = 0;
  pid_t parent = 0;
  uint64_t resident_pages = 0;
};

std::optional<Process> ReadProcess(pid_t id) {
  std::ifstream file("/proc/" + std::to_string(id) + "/stat");
  std::string line;
  if (id <= 0 || !std::getline(file, line)) return std::nullopt;
  // The program's name may hold anything. After it come fields 3 and up of proc(5).
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  Process process{id};
  std::string skipped;
  fields >> skipped >> process.parent;
  for (int field = 5; field < 24; ++field) fields >> skipped;
  fields >> process.resident_pages;
  return process;
}

// A process group would be simpler, but would take the child away from the terminal's Ctrl-C.
std::vector<Process> Family(pid_t root) {
  std::vector<Process> all;
  if (DIR* folder = opendir("/proc")) {
    while (const dirent* entry = readdir(folder)) {
      const auto id = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
      if (const std::optional<Process> process = ReadProcess(id)) all.push_back(*process);
    }
    closedir(folder);
  }
  std::vector<Process> family{ReadProcess(root).value_or(Process{root})};
  for (size_t at = 0; at < family.size(); ++at) {
    for (const Process& process : all) {
      if (process.parent == family[at].id) family.push_back(process);
    }
  }
  return family;
}

void Enforce(const Limits& limits, pid_t child, double elapsed_s, Outcome& outcome) {
  outcome.timed_out = limits.seconds > 0 && elapsed_s >= limits.seconds;
  if (!outcome.timed_out && limits.memory_bytes == 0) return;
  const std::vector<Process> family = Family(child);
  uint64_t pages = 0;
  for (const Process& process : family) pages += process.resident_pages;
  outcome.out_of_memory =
      limits.memory_bytes > 0 && pages * sysconf(_SC_PAGESIZE) > limits.memory_bytes;
  if (!outcome.timed_out && !outcome.out_of_memory) return;
  for (const Process& process : family) kill(process.id, SIGKILL);
}

// Waits a while for output. At its end, `pipe` gets a descriptor that poll ignores.
bool ReadSome(pollfd& pipe, int wait_ms, std::string& output) {
  if (poll(&pipe, 1, wait_ms) <= 0) return false;
  char block[1 << 16];
  const ssize_t count = read(pipe.fd, block, sizeof block);
  if (count == 0 || (count < 0 && errno != EINTR)) pipe.fd = -1;
  if (count <= 0 || output.size() >= kMaxOutputBytes) return false;
  output.append(block, count);
  return true;
}

// Collects the child's output until it ends, and returns its wait status.
int Supervise(pid_t child, int descriptor, const Limits& limits, Outcome& outcome) {
  constexpr double kCheckEverySeconds = 0.2;
  const auto start = std::chrono::steady_clock::now();
  pollfd pipe{descriptor, POLLIN, 0};
  bool watches = limits.seconds > 0 || limits.memory_bytes > 0;
  double next_check_s = kCheckEverySeconds;
  int status = 0;
  for (;;) {
    const pid_t ended = waitpid(child, &status, watches || pipe.fd >= 0 ? WNOHANG : 0);
    if (ended == child) break;
    if (ended < 0 && errno != EINTR) throw std::runtime_error("a child process was lost");
    ReadSome(pipe, pipe.fd >= 0 ? 50 : 5, outcome.output);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (watches && elapsed.count() >= next_check_s) {
      Enforce(limits, child, elapsed.count(), outcome);
      watches = !outcome.timed_out && !outcome.out_of_memory;
      next_check_s = elapsed.count() + kCheckEverySeconds;
    }
  }
  while (ReadSome(pipe, 0, outcome.output)) {
  }
  return status;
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
  const int status = Supervise(child, ends[0], command.limits, outcome);
  if (captured) close(ends[0]);
  ReplaceChild(child, 0);
  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  outcome.status = outcome.signal != 0 ? 128 + outcome.signal : WEXITSTATUS(status);
  return outcome;
}

std::string HowItEnded(const Outcome& outcome, const Limits& limits) {
  if (outcome.timed_out) return fmt::format("ran for more than {:g} s", limits.seconds);
  if (outcome.out_of_memory) return fmt::format("used more than {} MiB", limits.memory_bytes >> 20);
  if (outcome.signal == 0) return fmt::format("exited with status {}", outcome.status);
  return fmt::format("was ended by signal {} ({})", outcome.signal, strsignal(outcome.signal));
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

}  // namespace ascsim
