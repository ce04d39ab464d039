#include "system/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <string_view>

#include "system/errors.h"
#include "system/files.h"
#include "system/interrupts.h"
#include "system/shortage.h"

namespace ascsim {
namespace {

constexpr size_t kMaxOutputBytes = 16 << 20;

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

template <class Resource>
void Tighten(Resource resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit = {std::min(limit.rlim_cur, most), std::min(limit.rlim_max, most)};
  setrlimit(resource, &limit);
}

// Runs between fork and exec, so it allocates nothing. Sets errno if it fails.
bool SetUpChild(const Command& command, int output) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    if (std::signal(signal, SIG_DFL) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (command.capture != Command::Capture::kNothing) {
    setpgid(0, 0);
    Tighten(RLIMIT_CORE, 0);
    dup2(output, STDERR_FILENO);
    if (command.capture == Command::Capture::kEverything) dup2(output, STDOUT_FILENO);
    close(STDIN_FILENO);
    if (open("/dev/null", O_RDONLY) < 0) return false;
  }
  if (command.socket >= 0) {
    dup2(command.socket, Command::kSocketDescriptor);
    fcntl(Command::kSocketDescriptor, F_SETFD, 0);
  }
  if (command.limits.file_bytes > 0) Tighten(RLIMIT_FSIZE, command.limits.file_bytes);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // Shadow memory would count.
  if (command.limits.memory_bytes > 0) Tighten(RLIMIT_DATA, command.limits.memory_bytes);
#endif
  return command.directory.empty() || chdir(command.directory.c_str()) == 0;
}

}  // namespace

bool Deadline::HasPassed() {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> gap = now - std::exchange(checked_, now);
  spent_s_ += std::min(gap.count(), 2e-3 * kCheckEveryMs);
  return limit_s_ > 0 && spent_s_ >= limit_s_;
}

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw Unavailable(fmt::format("cannot open a file: {}", std::strerror(errno)));
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Child::Child(const Command& command)
    : output_(memfd_create("output", MFD_CLOEXEC)),
      is_tool_(command.capture != Command::Capture::kNothing),
      has_socket_(command.socket >= 0) {
  fcntl(output_.number(), F_SETFL, O_APPEND);
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = ChildEnvironment(command);
  const std::vector<char*> argv = NullTerminated(arguments);
  const std::vector<char*> envp = NullTerminated(environment);

  // The child writes errno here if it cannot start. Once it has started, the pipe is closed.
  int ends[2] = {-1, -1};
  const Descriptor failure(pipe2(ends, O_CLOEXEC) == 0 ? ends[0] : -1);
  int error = 0;
  {
    const Descriptor childs_end(ends[1]);
    const LeftoversLock leftovers;
    std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the child's status would be lost.
    id_ = fork();
    if (id_ == 0) {
      if (SetUpChild(command, output_.number())) execvpe(argv[0], argv.data(), envp.data());
      error = errno;
      _exit(write(childs_end.number(), &error, sizeof error) > 0 ? 127 : 126);
    }
    if (id_ < 0) error = errno;
    if (id_ > 0 && is_tool_) leftovers->groups.insert(id_);
  }
  if (!is_tool_) LeaveCtrlCToChild();
  while (id_ > 0 && read(failure.number(), &error, sizeof error) < 0 && errno == EINTR) continue;
  if (error == 0) return;
  if (id_ > 0) Reap(true);
  const std::string message = fmt::format("cannot run {}: {}", argv[0], std::strerror(error));
  if (is_tool_ || IsShortage(error)) throw Unavailable(message);
  throw std::invalid_argument(message);
}

Child::~Child() {
  if (id_ > 0) Reap(true);
}

int Child::Reap(bool kills) {
  int status = 0;
  {
    const LeftoversLock leftovers;
    if (kills) kill(is_tool_ ? -id_ : id_, SIGKILL);
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    leftovers->groups.erase(std::exchange(id_, 0));
  }
  if (!is_tool_) {
    TakeCtrlCBack(WIFSIGNALED(status) ? WTERMSIG(status) == SIGINT
                                      : WEXITSTATUS(status) == 128 + SIGINT);
  }
  return status;
}

Outcome Child::Wait(double seconds) {
  Outcome outcome;
  Deadline deadline(seconds);
  while (!outcome.timed_out) {
    siginfo_t ended{};
    const int result = waitid(P_PID, id_, &ended, WEXITED | WNOWAIT | (seconds > 0 ? WNOHANG : 0));
    if (ended.si_pid != 0 || (result != 0 && errno != EINTR)) break;
    usleep(4000);
    outcome.timed_out = deadline.HasPassed();
  }
  // What the user's code in a tool has started goes with it. A compiler's cache may keep a server.
  const int status = Reap(outcome.timed_out || has_socket_);
  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  outcome.status = outcome.signal != 0 ? 128 + outcome.signal : WEXITSTATUS(status);
  outcome.output = TakeOutput(kMaxOutputBytes);
  return outcome;
}

std::string Child::TakeOutput(size_t most_bytes) const {
  struct stat file {};
  if (fstat(output_.number(), &file) != 0 || file.st_size == 0) return "";
  std::string text(std::min<size_t>(file.st_size, most_bytes), '\0');
  text.resize(std::max<ssize_t>(0, pread(output_.number(), text.data(), text.size(), 0)));
  if (ftruncate(output_.number(), 0) != 0) throw Unavailable(std::strerror(errno));
  return text;
}

void RequireNoShortage(const std::string& name, Outcome& outcome, const Limits& limits) {
  if (outcome.status == 0 || outcome.timed_out) return;
  if (outcome.signal == SIGKILL || outcome.signal == SIGTERM || outcome.signal == SIGXFSZ ||
      outcome.signal == SIGXCPU) {
    throw Unavailable(fmt::format("{} {}, from outside or for want of memory or room", name,
                                  HowItEnded(outcome)));
  }
  const std::string shortage = FindShortage(outcome.output);
  outcome.out_of_memory = MentionsMemory(shortage) && limits.memory_bytes > 0 &&
                          !HasLessMemoryThan(limits.memory_bytes);
  if (shortage.empty() || outcome.out_of_memory) return;
  throw Unavailable(fmt::format("{} cannot work on this machine as it is: {}", name, shortage));
}

Outcome Run(const Command& command) {
  Outcome outcome = Child(command).Wait(command.limits.seconds);
  if (command.capture == Command::Capture::kNothing) return outcome;
  const std::string name = std::filesystem::path(command.arguments.front()).filename();
  RequireNoShortage(name, outcome, command.limits);
  // Under `ulimit -v`, a tool that cannot grow its stack just crashes.
  const bool has_crashed =
      outcome.signal == SIGSEGV || outcome.output.find("Segmentation fault") != std::string::npos;
  if (outcome.status != 0 && has_crashed && HasLessMemoryThan(uint64_t{1} << 30)) {
    throw Unavailable(name + " crashed, most likely for want of memory; see ulimit -v");
  }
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

}  // namespace ascsim
