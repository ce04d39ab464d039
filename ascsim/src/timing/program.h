// A launch as the replay needs it. Kernels repeat a few distinct instructions many times, so each
// is costed once as a Step, and what a core does for one block is a list of step numbers.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/instruction.h"
#include "timing/vector_cost.h"

namespace ascsim {

enum class StepKind : uint8_t {
  kIssueOnly,   // Costs the scalar unit a few cycles and nothing else.
  kScalarWork,  // The same, but long enough to show in a timeline.
  kVector,
  kCubeWork,  // What a cube core does on the chip: `cycles` of its pipe.
  kTransfer,  // To or from global memory. On the scalar pipe it is a data cache miss.
  kSetFlag,
  kWaitFlag,
  kDrainPipe,
  kDrainAll,  // The scalar unit waits for every pipe.
  kSignal,
  kAwaitSignal,
};

struct Step {
  StepKind kind = StepKind::kIssueOnly;
  Pipe pipe = Pipe::kScalar;
  uint32_t flag = 0;  // Counted from zero within the launch.
  uint32_t line = 0;  // An index into Program::lines.
  double scalar_cycles = 0;
  double cycles = 0;
  VectorCost vector;
  Access global;  // Of a transfer, with its address left to the block.
  bool bypasses_l2 = false;
  bool precedes_signal = false;       // The drain of a SyncAll, which is not to be avoided.
  bool is_implied = false;            // Not a call of its own.
  std::vector<uint32_t> fused_lines;  // If several calls make up this step, the line of each.
};

struct Transfer {
  uint64_t address;
  uint32_t step;
};

struct BlockProgram {
  std::shared_ptr<const std::vector<uint32_t>> steps;  // Most blocks share one list.
  std::vector<Transfer> transfers;
  std::vector<uint32_t> signals;  // The serial of each that it sends or awaits.
};

struct Program {
  std::vector<Step> steps;
  std::vector<BlockProgram> blocks;  // One for each core of the launch.
  std::vector<Signal> signals;
  std::vector<LineProfile> lines;  // Named, but not yet counted.
  uint32_t flags = 0;
};

}  // namespace ascsim
