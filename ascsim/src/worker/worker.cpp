#include "worker/worker.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include <cstring>

#include "system/errors.h"
#include "system/shortage.h"

namespace ascsim::worker {

Worker::Worker(Command command) : limits_(command.limits) {
  int ends[2] = {-1, -1};
  socket_.emplace(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? ends[0] : -1);
  const Descriptor far_end(ends[1]);
  command.socket = far_end.number();
  child_.emplace(command);
}

Reply Worker::Ask(const Request& request, double seconds,
                  const std::function<void(Channel&)>& send_inputs,
                  const std::function<void(Channel&, const Reply&)>& receive_outputs) {
  using Cause = Channel::Broken::Cause;
  Cause cause{};
  try {
    Channel channel(socket_->number(), seconds);
    Send(channel, request);
    if (send_inputs && request.has_values()) send_inputs(channel);
    Reply reply = ReceiveReply(channel);
    if (reply.refusal == Reply::Refusal::kOutOfMemory) {
      if (limits_.memory_bytes == 0 || HasLessMemoryThan(limits_.memory_bytes)) {
        throw Unavailable("out of memory");
      }
      reply.message = fmt::format("the host code passed the memory limit of {} GiB",
                                  limits_.memory_bytes >> 30);
    }
    // As when the loader has no room for the library.
    if (!FindShortage(reply.message).empty() && HasLessMemoryThan(limits_.memory_bytes)) {
      throw Unavailable(reply.message);
    }
    if (reply.finished && request.has_values()) receive_outputs(channel, reply);
    return reply;
  } catch (const Channel::Broken& broken) {
    cause = broken.cause;
  }

  // One that has closed its end is on its way out, and its status says why.
  Outcome outcome = child_->Wait(cause == Cause::kClosed ? 10 : 1e-3);
  if (cause == Cause::kClosed) RequireNoShortage("the kernel's process", outcome, limits_);
  const std::string how =
      cause == Cause::kTimedOut ? fmt::format("did not return within {:.3g} s", seconds)
      : cause == Cause::kGarbled || outcome.timed_out ? "broke the connection to its process"
      : outcome.out_of_memory                         ? HowItEnded(outcome, limits_)
      : outcome.signal != 0 ? fmt::format("crashed ({})", strsignal(outcome.signal))
                            : fmt::format("ended the process with status {}", outcome.status);
  throw WorkerDied(how, std::move(outcome), cause == Cause::kTimedOut);
}

Outcome Worker::Finish() {
  socket_.reset();
  return child_->Wait(0);
}

}  // namespace ascsim::worker
