#pragma once

#include <stdexcept>

namespace ascsim {

enum ExitCode : int {
  kExitFine = 0,
  kExitFault = 1,  // A kernel fault, or a source that does not compile.
  kExitUsage = 2,
  kExitNotModelled = 3,  // Or not available on this machine.
};

// Bad usage and bad input are std::invalid_argument. This is for what is right on a card but
// missing here: another architecture, an API call, a tool, memory, or room on the disk.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace ascsim
