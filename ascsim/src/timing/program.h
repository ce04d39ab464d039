// A launch as the replay needs it. Kernels repeat a few distinct instructions many times, so each
// is costed once as a Step, and what a core does for one block is a list of them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/instruction.h"
#include "timing/vector_cost.h"

namespace ascsim {

enum class StepKind : uint8_t {
  kScalarWork,  // Costs the scalar unit some cycles and nothing else.
  kVector,
  kCubeWork,  // What a cube core does on the chip: `cycles` of its pipe.
  kTransfer,  // To or from global memory. On the scalar pipe it is a cache miss.
  kSetFlag,
  kWaitFlag,
  kDrainPipe,
  kDrainAll,  // The scalar unit waits for every pipe.
  kSignal,
  kAwaitSignal,
};

// What a transfer moves. The addresses of all but data are made up.
enum class Cargo : uint8_t { kData, kFrame /* Arguments, tiling and stack. */, kCode };

inline constexpr uint64_t kCodeAddress = uint64_t{1} << 62;

struct Step {
  StepKind kind = StepKind::kScalarWork;
  Pipe pipe = Pipe::kScalar;
  Pipe awaited = Pipe::kScalar;  // Which sets the flag.
  uint32_t flag = 0;             // Counted from zero within the launch.
  uint32_t line = 0;             // An index into Program::lines.
  double scalar_cycles = 0;
  double cycles = 0;
  double code_bytes = 0;
  uint64_t runs = 0;  // On all cores.
  VectorCost vector;
  Access global;  // Of a transfer, with its address left to the block.
  Cargo cargo = Cargo::kData;
  bool bypasses_l2 = false;
  bool fills_l1 = false;
  bool precedes_signal = false;       // The drain of a SyncAll, which is not to be avoided.
  bool is_implied = false;            // Not a call of its own.
  std::vector<uint32_t> fused_lines;  // If several calls make up this step, the line of each.
};

// A step in a core's list. Scalar work is merged into the next step, or into one kScalarWork.
struct Issue {
  uint32_t step;
  float scalar_cycles;

  bool operator==(const Issue&) const = default;
};

struct TimedTransfer {
  uint64_t address;
  uint32_t step;
  bool is_in_step = false;  // A neighbouring core reads the same at the same point of its list.
};

struct BlockProgram {
  std::shared_ptr<const std::vector<Issue>> steps;  // Most blocks share one list.
  std::vector<TimedTransfer> transfers;
  std::vector<uint32_t> signals;  // The serial of each that it sends or awaits.
  double code_bytes = 0;          // Of the code that it runs.
};

struct Program {
  std::vector<Step> steps;
  std::vector<BlockProgram> blocks;  // One for each core of the launch.
  std::vector<Signal> signals;
  std::vector<LineProfile> lines;  // Named, but not yet counted.
  uint32_t flags = 0;
};

}  // namespace ascsim
