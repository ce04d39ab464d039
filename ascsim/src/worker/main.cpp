// The worker serves requests on the socket that it is given, until the other end hangs up.
#include <fcntl.h>

#include <csignal>
#include <cstdio>
#include <new>
#include <system_error>

#include "acl/acl.h"
#include "system/errors.h"
#include "worker/serve.h"

int main() {
  using namespace ascsim;
  // A program that the user's code starts must not keep the socket open.
  if (fcntl(Command::kSocketDescriptor, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("this program is started by `ascsim op` and by the judge\n", stderr);
    return kExitUsage;
  }
  std::signal(SIGXFSZ, SIG_IGN);  // What the user's code prints past the limit is dropped.
  try {
    WatchHostCode();
    aclInit(nullptr);
    worker::Channel channel(Command::kSocketDescriptor);
    for (;;) worker::Serve(channel, worker::ReceiveRequest(channel));
  } catch (const worker::Channel::Broken&) {
    return kExitFine;
  } catch (const std::bad_alloc&) {
    std::fputs("ascsim: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ascsim: %s\n", error.what());
  }
  return kExitNotModelled;
}
