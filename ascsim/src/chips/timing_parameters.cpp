// Change a value only on evidence from real cards. The sources are:
//   cNN, xNN    a row of calibration/measured.csv
//   [dump]      the per-pipe counters in the raw profiler dumps behind the queue rows of that file
//   [devkit]    the vendor's documentation, cann/asc-devkit
//   [mskpp]     the vendor's instruction measurements, Ascend/mskpp: csrc/prof_data
//   [msopprof]  the vendor profiler's peak rates, Ascend/msopprof: device_defs.h
//   [pto]       the cost models of hw-native-sys/pto-isa; its 3510 values come from a simulator
//   [guess]     nothing published; see the blind spots in docs/ascsim-timing.md
#include "chips/timing_parameters.h"

#include <algorithm>
#include <numeric>

namespace ascsim {
namespace {

constexpr LaunchParameters kLaunch2201{
    .fixed_ns = 620,           // [dump] Task time less core time: 0.86 us on 12 cores and
    .dispatch_ns = 27,         // 1.08 us on 20, with the means 0.06 us above these medians.
    .core_start_cycles = 520,  // [dump] 1050 cycles of set-up, less TPipe and the tiling read.
    .sync_cores_ns = 400,      // [guess] A write and a read through L2, twice.
    .signal_ns = 200,          // [guess] Half that.
};

constexpr LaunchParameters kLaunch3510{
    .fixed_ns = 890,           // c35 to c39: task time less core time.
    .dispatch_ns = 14.9,       // c42 to c44, x15, x16.
    .core_start_cycles = 520,  // c42 less the fixed part.
    .sync_cores_ns = 400,      // [guess] Both as on 2201.
    .signal_ns = 200,
};

constexpr ScalarParameters kScalar2201{
    .vector_call = 6,  // These four: 44 cycles a tile in c02, for 8 flags, 3 copies and an Add.
    .copy_call = 8,
    .flag = 2,
    .state_change = 1,
    .element_access = 11,    // [devkit] The scalar Add sample: 34 cycles for three.
    .queue_call = 19,        // [dump] 200, 285 and 540 cycles a tile with 2, 3 and 5 queues.
    .pipe_set_up = 400,      // [devkit] "Some hundreds of nanoseconds."
    .buffer_set_up = 20,     // [dump] Set-up time against the number of buffers.
    .tiling_load = 200,      // One read from L2.
    .cache_line_bytes = 64,  // [devkit] A data cache of 32 KB.
    .cache_lines = 512,
};

// What is not measured on 3510 is taken from 2201.
constexpr ScalarParameters Scalar3510() {
  ScalarParameters scalar = kScalar2201;
  scalar.vector_call = 11;     // c35 less c36: 84 cycles for seven more calls and barriers.
  scalar.element_access = 10;  // [devkit] The same sample: 30.
  return scalar;
}

constexpr MemoryParameters kMemory2201{
    .port_in_bytes_per_cycle = 119,   // [msopprof] 214 and 182 GB/s at 1.8 GHz. That the two
    .port_out_bytes_per_cycle = 101,  // share a port shows in the slopes of c17-c23 and x01-x14.
    .core_miss_gb_per_s = 84,         // [mskpp] Where the rate of long copies levels off.
    .copy_issue_cycles = 20.6,        // c07.
    .burst_issue_cycles = 7,          // c08.
    .straddle_bytes = 512,            // c10: one more line for each burst.
    .l2_read_ns = 102,                // [dump] A lone 16 KB read takes 307 cycles,
    .hbm_read_ns = 184,               // c01: 379 ns for 16 KB, less the streaming.
    .write_ns = 108,                  // [dump] and a write 332; c01: 159 ns for 8 KB.
    .saturated_ns = 600,              // c02 against c04.
    .l2_bytes_per_cycle = 3240,       // c12 less c09: 6.0 TB/s at 1.85 GHz, on 48 cores.
    .hbm_read_gb_per_s = 1450,        // c05, c09 and c11.
    .hbm_write_gb_per_s = 1000,       // c04 less c05.
};

constexpr MemoryParameters kMemory3510{
    .port_in_bytes_per_cycle = 99,  // [msopprof] 178 and 144 GB/s at 1.8 GHz.
    .port_out_bytes_per_cycle = 80,
    .core_miss_gb_per_s = 101,   // [mskpp] As above.
    .copy_issue_cycles = 39.4,   // c29.
    .burst_issue_cycles = 8,     // c30.
    .straddle_bytes = 32,        // c32: one more block for each burst.
    .l2_read_ns = 130,           // [mskpp] Short reads.
    .hbm_read_ns = 320,          // c24: 487 ns for 16 KB, less the streaming.
    .write_ns = 155,             // [mskpp] Short writes.
    .saturated_ns = 950,         // c25 against c27.
    .l2_bytes_per_cycle = 3300,  // c34 less c31: 5.4 TB/s at 1.65 GHz, on 64 cores.
    .hbm_read_gb_per_s = 1635,   // c31 and c33.
    .hbm_write_gb_per_s = 1150,  // c27 and c35 to c39, less their reads.
};

// The rows' sources also give the busy time of each of the cube core's pipes. Its way to
// global memory is taken to be a vector core's, which c16 bears out.
constexpr CubeParameters kCube2201{
    .product_cycles = 10,          // c16: 522 cycles of M for 512 fractal products.
    .load_cycles = 21,             // c16: 427 cycles of MTE1 for five calls and 48 KB.
    .left_bytes_per_cycle = 256,   // [devkit]
    .right_bytes_per_cycle = 128,  // [devkit]
    .result_bytes_per_cycle = 0,   // There is no such path.
};

constexpr CubeParameters kCube3510{
    .product_cycles = 3,            // [devkit] The Matmul sample: 1027 cycles for 1024.
    .load_cycles = 37,              // c40: 330 cycles of MTE1 for two calls and 64 KB.
    .left_bytes_per_cycle = 256,    // [devkit]
    .right_bytes_per_cycle = 256,   // [devkit]
    .result_bytes_per_cycle = 128,  // c41: M stalls 1190 cycles a block, past one Mmad's 1024.
};

// A chip's HBM rate against that of the measured chip of its family. No bin but those two has a
// published rate. [guess] It follows the number of stacks, and so the capacity; the 950DT has
// other memory, whose rate the vendor's platform files put at 2.6 times that of the 950PR.
double HbmShare(const Chip& chip) {
  if (chip.name.starts_with("Ascend950DT")) return 2.6;
  const double measured_gib = chip.architecture == Architecture::kDav2201 ? 64 : 128;
  return static_cast<double>(chip.global_bytes >> 30) / measured_gib;
}

constexpr TensorUnitParameters kTensorUnit{
    .bank_groups = 16,            // [devkit]
    .bank_row_bytes = 64 * 1024,  // [devkit]
    .write_clash_cycles = 1.77,   // c15.
};

constexpr RegisterUnitParameters kRegisterUnit{
    .call_cycles = 16,         // c25 and c26: 35 cycles a call, less one load, add and store.
    .trip_cycles = 0.3,        // c36 against c37.
    .bank_groups = 8,          // [devkit]
    .dispatch_width = 5,       // [pto]
    .window = 58,              // [pto]
    .physical_registers = 68,  // [pto]
    .named_registers = 32,     // [devkit]
    .release_cycles = 9,       // c36, c38 and c39; [pto] gives 4, and 3 to reach the window.
};

// [devkit] A dense load or store takes a cycle. One that goes block by block takes two, or longer
// if its blocks must take turns: reads within a bank, writes within a group.
uint32_t MoveCycles(const RegisterOp& op) {
  if (op.block_stride < 0) return 1;
  const auto stride = static_cast<uint32_t>(op.block_stride);
  const uint32_t groups = kRegisterUnit.bank_groups;
  if (op.operation == VectorClass::kStore) return std::max(2U, std::gcd(stride, groups));
  return stride == 0 ? 2 : std::max(2U, std::gcd(stride, 2 * groups) / 2);
}

}  // namespace

TimingParameters ParametersOf(const Chip& chip, double mhz) {
  const bool is_2201 = chip.architecture == Architecture::kDav2201;
  TimingParameters parameters{
      .architecture = chip.architecture,
      .mhz = mhz > 0 ? mhz : chip.mhz,
      .l2_bytes = chip.l2_bytes,
      .launch = is_2201 ? kLaunch2201 : kLaunch3510,
      .scalar = is_2201 ? kScalar2201 : Scalar3510(),
      .memory = is_2201 ? kMemory2201 : kMemory3510,
      .cube = is_2201 ? kCube2201 : kCube3510,
  };
  MemoryParameters& memory = parameters.memory;
  memory.l2_bytes_per_cycle *= chip.vector_cores / (is_2201 ? 48.0 : 64.0);  // [guess]
  memory.hbm_read_gb_per_s *= HbmShare(chip);
  memory.hbm_write_gb_per_s *= HbmShare(chip);
  return parameters;
}

const TensorUnitParameters& TensorUnit() { return kTensorUnit; }

// Start-up is 22 cycles in c01, c03, c06 and c13 to c15; [pto] fits 31 for the long pipelines,
// which c16 bears out. Rates are [mskpp]'s, less its bank clashes, else [devkit]'s.
TensorOpCost TensorCost(VectorClass operation, uint32_t element_bytes) {
  constexpr double kShort = 22;
  constexpr double kLong = 31;
  switch (operation) {
    case VectorClass::kExp:
    case VectorClass::kLn:
    case VectorClass::kSqrt:
      return {kLong, element_bytes == 2 ? 4.0 : 2.0};
    case VectorClass::kDiv:
      return {kLong, 4};
    case VectorClass::kFusedMulAdd:
    case VectorClass::kMulAddDst:
      return {kShort, 6};
    case VectorClass::kReduce:
      return {kLong, 7};
    case VectorClass::kGather:
      return {kLong, element_bytes == 2 ? 24.0 : 12.0};
    case VectorClass::kAdd:
    case VectorClass::kMul:
    case VectorClass::kAxpy:
    case VectorClass::kReciprocal:
    case VectorClass::kCast:
    case VectorClass::kCompare:
    case VectorClass::kSelect:
    case VectorClass::kDuplicate:
    case VectorClass::kMove:
    case VectorClass::kShuffle:
    case VectorClass::kLoad:
    case VectorClass::kStore:
    case VectorClass::kMask:
    case VectorClass::kMemoryBarrier:
      break;
  }
  return {kShort, 1};
}

const RegisterUnitParameters& RegisterUnit() { return kRegisterUnit; }

// Latencies are [pto]'s, less the 3 cycles that forwarding saves. Ports and rates are [devkit]'s,
// but for one load a cycle rather than two, as c25 and c26 show.
RegisterOpCost RegisterCost(const RegisterOp& op) {
  const bool is_16_bit = op.element_bytes == 2;
  const uint32_t slow_cycles = is_16_bit ? 8 : 4;
  const uint32_t multiplier_cycles = op.is_float ? 1 : 2;
  switch (op.operation) {
    case VectorClass::kLoad:
      return {RegisterPort::kLoad, 6, MoveCycles(op)};
    case VectorClass::kStore:
    case VectorClass::kMemoryBarrier:
      return {RegisterPort::kStore, 9, MoveCycles(op)};
    case VectorClass::kMul:
    case VectorClass::kAxpy:  // [guess] The fused forms take as long as a product.
    case VectorClass::kFusedMulAdd:
    case VectorClass::kMulAddDst:
      return {RegisterPort::kEitherLane, 5, multiplier_cycles};
    case VectorClass::kCast:
      return {RegisterPort::kEitherLane, 4, multiplier_cycles};
    case VectorClass::kExp:
    case VectorClass::kLn:
      return {RegisterPort::kEitherLane, is_16_bit ? 18U : 13U, 1, slow_cycles};
    case VectorClass::kDiv:
    case VectorClass::kSqrt:
    case VectorClass::kReciprocal:
      return {RegisterPort::kEitherLane, is_16_bit ? 19U : 14U, 1, slow_cycles};
    case VectorClass::kCompare:
    case VectorClass::kSelect:
    case VectorClass::kDuplicate:
    case VectorClass::kMove:
    case VectorClass::kMask:
      return {RegisterPort::kEitherLane, 3};
    case VectorClass::kShuffle:
      return {RegisterPort::kFirstLane, 8};  // [guess] The latency.
    case VectorClass::kGather:
      return {RegisterPort::kLoad, 20, 2};  // [guess] The latency, and no bank conflict.
    case VectorClass::kReduce:
      return {RegisterPort::kFirstLane, 19};
    case VectorClass::kAdd:
      break;
  }
  return {RegisterPort::kEitherLane, 4};
}

}  // namespace ascsim
