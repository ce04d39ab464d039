#include "lab/kernel/protocol.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace ogive::lab {

void Channel::SetTimeLimit(double seconds) {
  deadline_ = std::chrono::steady_clock::now() +
              std::chrono::milliseconds(static_cast<int64_t>(seconds * 1000));
}

void Channel::Move(Direction direction, void* data, std::size_t bytes) {
  const bool is_in = direction == Direction::kIn;
  for (auto* at = static_cast<char*>(data); bytes > 0;) {
    const ssize_t moved = is_in ? recv(descriptor_, at, bytes, MSG_DONTWAIT)
                                : send(descriptor_, at, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (moved > 0) {
      at += moved;
      bytes -= moved;
      continue;
    }
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) throw Broken(false);
    if (deadline_ && std::chrono::steady_clock::now() > *deadline_) throw Broken(true);
    pollfd ready{descriptor_, static_cast<short>(is_in ? POLLIN : POLLOUT), 0};
    poll(&ready, 1, 100);
  }
}

}  // namespace ogive::lab
