#include "lab/kernel/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>

#include "core/layout.h"
#include "core/names.h"

namespace ogive::lab {
namespace {

int Checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// In a process group of its own, so that whatever it starts can be ended with it.
pid_t SpawnHost(const BuiltKernel& kernel, int socket, int printed) {
  std::vector<std::string> words = kernel.host_command();
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, printed, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, printed, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket, Channel::kChildDescriptor);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&files, kernel.folder().c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = -1;
  const int error =
      posix_spawn(&child, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) ThrowUnavailable(fmt::format("cannot start {}: {}", words[0], strerror(error)));
  return child;
}

}  // namespace

bool LaunchOutcome::HasError() const {
  return std::ranges::any_of(findings, [](const Finding& f) { return f.severity == "error"; });
}

KernelProcess::KernelProcess(const BuiltKernel& kernel, const OperatorInfo& info)
    : kernel_(kernel), info_(info) {
  printed_ = Checked(memfd_create("kernel-output", MFD_CLOEXEC), "memfd_create");
  try {
    Checked(fcntl(printed_, F_SETFL, O_APPEND), "fcntl");
    Start();
    if (!interface_.failure.empty()) ThrowInvalid(interface_.failure);
    if (interface_.operands != static_cast<int>(info.input_count) + 1) {
      ThrowInvalid(fmt::format("{} has {} input(s) and an output, but {} takes {} tensor(s) in all",
                               info.name, info.input_count, kernel.path(), interface_.operands));
    }
  } catch (...) {
    Stop(true, 0);
    close(printed_);
    throw;
  }
}

KernelProcess::~KernelProcess() {
  Stop(true, 0);
  close(printed_);
}

void KernelProcess::Start() {
  int ends[2];
  Checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
  socket_ = ends[0];
  try {
    child_ = SpawnHost(kernel_, ends[1], printed_);
  } catch (...) {
    close(ends[1]);
    throw;
  }
  close(ends[1]);
  const double limit_s = kernel_.settings().time_limit_s + 20;
  try {
    Channel channel(socket_);
    channel.SetTimeLimit(limit_s);
    interface_ = channel.Receive<KernelInterface>();
  } catch (const Channel::Broken& broken) {
    const Finding end = Stop(broken.timed_out, limit_s);
    throw Error(ErrorCode::kKernelFault, fmt::format("while {} was being loaded, {}\n{}", end.file,
                                                     end.message, TakePrinted()));
  }
}

Finding KernelProcess::Stop(bool hung, double limit_s) {
  int status = 0;
  if (child_ > 0) {
    kill(-child_, SIGKILL);  // A child that is already ending keeps its own status.
    while (waitpid(child_, &status, 0) < 0 && errno == EINTR) continue;
  }
  if (socket_ >= 0) close(socket_);
  child_ = socket_ = -1;
  const std::string how =
      hung                  ? fmt::format("did not return within {:.3g} s", limit_s)
      : WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                            : fmt::format("ended the process with status {}", WEXITSTATUS(status));
  return {hung ? "deadlock" : "crash", "error", kernel_.path(), 0, "the host code " + how};
}

std::string KernelProcess::TakePrinted() const {
  std::string text(2000, '\0');
  text.resize(std::max<ssize_t>(0, pread(printed_, text.data(), text.size(), 0)));
  if (!text.empty()) Checked(ftruncate(printed_, 0), "ftruncate");
  return text;
}

LaunchRequest KernelProcess::Request(DType dtype, const std::vector<int64_t>& shape) const {
  LaunchRequest request{.dtype = dtype, .shapes = {info_.input_count + 1, shape}};
  for (std::size_t i = 0; i < info_.input_count; ++i) {
    if (info_.inputs[i].is_row) request.shapes[i] = {shape.empty() ? 1 : shape.back()};
  }
  request.worst_case = kernel_.settings().worst_case;
  const double millions = static_cast<double>(CountOf(shape)) / (1 << 20);
  request.time_limit_s = kernel_.settings().time_limit_s * (1 + millions / 4);
  return request;
}

LaunchOutcome KernelProcess::Launch(const LaunchRequest& request,
                                    std::span<const void* const> inputs, void* output) {
  if (child_ < 0) Start();
  const auto bytes_of = [&](std::size_t operand) {
    return request.values ? CountOf(request.shapes[operand]) * SizeOf(request.dtype) : 0;
  };
  // The child counts CPU time, and says where a kernel hangs. This is for code that sleeps.
  const double limit_s = 4 * request.time_limit_s;
  LaunchOutcome outcome;
  try {
    Channel channel(socket_);
    channel.SetTimeLimit(limit_s);
    channel.Send(request);
    for (std::size_t i = 0; i < inputs.size(); ++i) channel.SendBytes(inputs[i], bytes_of(i));
    static_cast<LaunchReply&>(outcome) = channel.Receive<LaunchReply>();
    if (outcome.finished) channel.ReceiveBytes(output, bytes_of(info_.input_count));
  } catch (const Channel::Broken& broken) {
    outcome = {};
    outcome.findings = {Stop(broken.timed_out, limit_s)};
    outcome.hung = broken.timed_out;
  }
  outcome.printed = TakePrinted();
  return outcome;
}

}  // namespace ogive::lab
