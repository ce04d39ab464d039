#pragma once

#include "worker/messages.h"

namespace ascsim::worker {

// In the worker: carries out one request, and sends the reply. Throws std::bad_alloc if there is no
// room for the inputs.
void Serve(Channel& channel, const Request& request);

}  // namespace ascsim::worker
