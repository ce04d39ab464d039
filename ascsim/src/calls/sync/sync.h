#pragma once

#include <cstdint>

#include "ascsim/membase/sync.h"
#include "core/core.h"

namespace ascsim {

// Takes a pipe_t.
Pipe PipeOf(int pipe);

// Sets the flag if `sets`, else waits for it.
void IssueFlag(Core& core, Call call, uint8_t event, int32_t id, bool sets, bool from_queue);

// For the calls that keep their flags in a workspace in global memory.
inline constexpr int32_t kPoisonWord = -1;
[[noreturn]] void FailAsUncleared(const Core& core, Call call);

// Stalls the scalar unit until the vector pipe is idle, as calls that read its registers do.
void AwaitVectorPipe(Core& core, Call call);

}  // namespace ascsim
