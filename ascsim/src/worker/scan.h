#pragma once

#include <vector>

#include "worker/messages.h"

namespace ascsim::worker {

// Carries out request.scan. It ends early once it has taken a few seconds of CPU time.
std::vector<HostPath> RunScan(const Request& request, Operands operands,
                              const std::vector<void*>& addresses, void* stream);

}  // namespace ascsim::worker
