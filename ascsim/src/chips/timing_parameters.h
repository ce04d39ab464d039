// The physical quantities behind the timing model. Each architecture's file gives their values
// and sources. Cycles are the vector core's; a gigabyte is 1e9 bytes.
#pragma once

#include <array>
#include <cstdint>

#include "ascsim/code_block.h"
#include "ascsim/session.h"
#include "chips/chip.h"
#include "model/instruction.h"

namespace ascsim {

inline constexpr uint32_t kL2LineBytes = 512;
// [devkit] Copies are cut into pieces of this size, or twice or four times that.
inline constexpr uint32_t kSectorBytes = 128;
// [devkit] Of the scalar unit's data cache.
inline constexpr uint32_t kCacheLineBytes = 64;
// [guess] Instructions that wait for one pipe: enough for the scalar unit to run some tiles ahead.
inline constexpr uint32_t kQueueDepth = 32;
// [guess] Below this mean size, the profile advises longer copies.
inline constexpr double kEfficientCopyBytes = 8192;
inline constexpr uint32_t kInstructionBytes = 4;

struct LaunchParameters {
  double fixed_ns;           // What the task scheduler spends outside the cores.
  uint32_t dispatch_blocks;  // So many blocks start together,
  double dispatch_ns;        // and the next ones this much later.
  double tiling_turn_ns;     // What each further such group adds to everyone's GET_TILING_DATA.
  double core_start_cycles;  // From a block's start to its first statement.
  bool brings_arguments;     // Otherwise a kernel reads them like any other data.
  double sync_cores_ns;      // From the last core's arrival at SyncAll until all go on.
  double signal_ns;          // The same for a flag between the cores of one block.
};

// Cycles that the scalar unit spends on each kind of call.
struct ScalarParameters {
  double vector_call;
  double copy_call;
  double flag;
  double state_change;  // Barriers, masks and modes.
  double unified_load;  // GetValue waits for the Unified Buffer; SetValue does not.
  double unified_store;
  double queue_call;
  double pipe_set_up;
  uint32_t pipe_set_up_misses;  // TPipe lives on the stack, which lives in global memory.
  double buffer_set_up;
  std::array<double, kScalarOpCount> instruction;  // Loads and stores that hit the data cache.
  uint32_t cache_line_bytes;
  uint32_t cache_lines;

  double Of(ScalarOp op) const { return instruction[static_cast<size_t>(op)]; }
};

// A program's size, and how a core fetches it.
struct CodeParameters {
  double bytes_per_instruction;
  double bytes_per_call_cycle;  // The API's calls are inlined, and run straight through,
  double pipe_set_up_bytes;     // but for this one.
  uint32_t fetch_bytes;         // What one miss brings. The first so many come with the launch.
  uint32_t vector_cache_bytes;
  uint32_t cube_cache_bytes;
};

struct MemoryParameters {
  // One core. Both directions take turns on one port.
  double port_in_bytes_per_cycle;
  double port_out_bytes_per_cycle;
  double core_miss_gb_per_s;     // One core's reads from HBM, limited by its requests in flight.
  double copy_issue_cycles;      // Between the starts of two copies on one pipe.
  double burst_issue_cycles;     // Between two bursts of one copy.
  double l1_burst_issue_cycles;  // The same into L1,
  double l1_bytes_per_cycle;     // to which the burst's own bytes add.
  double
      in_step_burst_issue_cycles;  // Between bursts past L2, if other cores read the same in step.
  double least_uncached_bytes;     // What the shortest read past L2 costs the HBM.
  double straddle_bytes;           // Extra traffic for a burst that starts mid-line and leaves it.
  // Latencies of an idle chip, and what a saturated HBM adds to a read.
  double l2_read_ns;
  double hbm_read_ns;
  double write_ns;
  double saturated_ns;
  // How long one core's request keeps a line of L2 from the others.
  double read_turn_ns;
  double write_turn_ns;
  // The whole chip.
  double l2_bytes_per_cycle;
  double hbm_read_gb_per_s;
  double hbm_write_gb_per_s;  // Among reads, so with the bus turn-arounds.
};

struct CubeParameters {
  double product_cycles;         // An Mmad's start-up. It then takes a cycle for each 16 x 16 x 16.
  double load_cycles;            // A LoadData's start-up.
  double left_bytes_per_cycle;   // From L1 to L0A...
  double right_bytes_per_cycle;  // ...and to L0B.
  double result_bytes_per_cycle;  // From L0C to the Unified Buffers.
};

// The memory-to-memory vector unit of 2201.
struct TensorUnitParameters {
  uint32_t bank_groups;
  uint32_t bank_row_bytes;       // Addresses this far apart lie in different banks of a group.
  double write_conflict_cycles;  // A repeat whose write cannot avoid its own reads.
};

struct TensorOpCost {
  double start_up_cycles;
  double cycles_per_repeat;
};

// The register-to-register vector unit of 3510.
struct RegisterUnitParameters {
  double call_cycles;       // Entering and leaving a vector function.
  double iteration_cycles;  // Closing one iteration of a loop that is waiting on latencies.
  uint32_t bank_groups;     // Of two banks each.
  uint32_t dispatch_width;
  uint32_t window;  // Instructions waiting to issue: so many arithmetic, and so many others.
  uint32_t physical_registers;
  uint32_t named_registers;  // More live values than this spill to the Unified Buffer.
  uint32_t release_cycles;   // From a value's last reader until its register is used again.
};

enum class RegisterPort : uint8_t { kLoad, kStore, kEitherLane, kFirstLane };

struct RegisterOpCost {
  RegisterPort port;
  uint32_t latency;          // Until a dependent instruction may issue.
  uint32_t port_cycles = 1;  // How long it holds its port.
  uint32_t slow_cycles = 0;  // How long it holds its lane's slow unit.
};

struct TimingParameters {
  bool has_vector_registers;
  double mhz;
  uint64_t l2_bytes;
  LaunchParameters launch;
  ScalarParameters scalar;
  CodeParameters code;
  MemoryParameters memory;
  CubeParameters cube;

  double Cycles(double ns) const { return ns * mhz / 1000; }
  double Microseconds(double cycles) const { return cycles / mhz; }
  double BytesPerCycle(double gb_per_s) const { return gb_per_s * 1000 / mhz; }
};

// A clock of zero means the chip's own.
TimingParameters ParametersOf(const Chip& chip, double mhz, const TimingScales& scales = {});

const TensorUnitParameters& TensorUnit();
TensorOpCost TensorCost(VectorClass operation, uint32_t element_bytes);

const RegisterUnitParameters& RegisterUnit();
RegisterOpCost RegisterCost(const RegisterOp& op);

}  // namespace ascsim
