#include "worker/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace ascsim::worker {

void Channel::Move(bool is_incoming, char* data, size_t bytes) {
  while (bytes > 0) {
    const ssize_t moved = is_incoming ? recv(descriptor_, data, bytes, MSG_DONTWAIT)
                                      : send(descriptor_, data, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (moved > 0) {
      data += moved;
      bytes -= moved;
      continue;
    }
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) throw Broken(Broken::Cause::kClosed);
    if (deadline_.HasPassed()) throw Broken(Broken::Cause::kTimedOut);
    pollfd ready{descriptor_, static_cast<short>(is_incoming ? POLLIN : POLLOUT), 0};
    poll(&ready, 1, Deadline::kCheckEveryMs);
  }
}

void Channel::SendBytes(const void* data, size_t bytes) {
  Move(false, static_cast<char*>(const_cast<void*>(data)), bytes);
}

void Channel::ReceiveBytes(void* data, size_t bytes) {
  Move(true, static_cast<char*>(data), bytes);
}

void Channel::SendText(std::string_view text) {
  const uint64_t length = text.size();
  SendBytes(&length, sizeof length);
  SendBytes(text.data(), length);
}

std::string Channel::ReceiveText() {
  uint64_t length = 0;
  ReceiveBytes(&length, sizeof length);
  // The user's code could scribble on the socket.
  if (length > kLongestText) throw Broken(Broken::Cause::kGarbled);
  std::string text(length, '\0');
  ReceiveBytes(text.data(), length);
  return text;
}

}  // namespace ascsim::worker
