#pragma once

#include "ascsim/kernel_call.h"
#include "model/host_record.h"

namespace ascsim {

// Runs every block before it returns, and gives findings to the calling thread's session. For the
// checks on the host, the launch stays pending on `stream`. False means that a fault, a crash or
// the time limit cut the launch short. It does not throw for anything that a kernel does.
bool RunKernel(const KernelCall& call, StreamId stream);

}  // namespace ascsim
