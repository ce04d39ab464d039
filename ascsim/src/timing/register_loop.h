// On 3510 a LocalTensor call is a loop over registers. This writes out the loop that the compiler
// makes of one call, or of several that it has fused.
#pragma once

#include <span>
#include <vector>

#include "model/instruction.h"

namespace ascsim {

struct TensorCall {
  VectorWork work;
  std::vector<Access> accesses;
};

// Whether `next` goes into the loop that holds `calls`.
bool JoinsLoop(std::span<const TensorCall* const> calls, const TensorCall& next, bool vf_fusion);

std::vector<RegisterOp> TraceOfLoop(std::span<const TensorCall* const> calls);

}  // namespace ascsim
