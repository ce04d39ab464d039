// The process in which a user's own code runs, so that a crash or a hang ends only that. It
// contains accidents; it is not a sandbox.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "system/process.h"
#include "worker/messages.h"

namespace ascsim::worker {

// The message follows "the host code": "crashed (Aborted)".
struct WorkerDied : std::runtime_error {
  WorkerDied(const std::string& how, Outcome ending, bool is_hang)
      : std::runtime_error(how), outcome(std::move(ending)), hung(is_hang) {}

  Outcome outcome;
  bool hung;
};

class Worker {
 public:
  // `command` runs Installation::worker. Its limit on time is not used: each request has its own.
  explicit Worker(Command command);

  // The two functions move the tensors' bytes. Throws WorkerDied, after which this object is of no
  // use, or Unavailable if the machine is to blame.
  Reply Ask(const Request& request, double seconds,
            const std::function<void(Channel&)>& send_inputs = {},
            const std::function<void(Channel&, const Reply&)>& receive_outputs = {});

  // The start of what the user's code has printed since the last call, if that is captured.
  static constexpr size_t kMostPrinted = 2000;
  std::string TakePrinted(size_t most = kMostPrinted) const { return child_->TakeOutput(most); }

  // Hangs up, and waits for it to exit, as a program does that has run to its end.
  Outcome Finish();

 private:
  Limits limits_;
  std::optional<Descriptor> socket_;
  std::optional<Child> child_;
};

}  // namespace ascsim::worker
