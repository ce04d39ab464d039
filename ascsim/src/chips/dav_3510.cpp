// The 950. architecture.h names the sources.
#include <algorithm>
#include <numeric>

#include "chips/architecture.h"

namespace ascsim {
namespace {

constexpr ChipRow kChips[] = {
    {"Ascend950PR_957b", 28, 56, 1650, 112, 112, 0.875},
    {"Ascend950PR_9589", 32, 64, 1650, 128, 128, 1},
    {"Ascend950PR_9599", 36, 72, 1800, 128, 128, 1},
    // It has other memory, whose rate the vendor's platform files put at 2.6 times the 950PR's.
    {"Ascend950DT_9582", 32, 64, 1650, 128, 96, 2.6},
};

constexpr Features kFeatures{
    .version = 310,
    .has_vector_registers = true,
    .orders_vector_instructions = true,
    .fuses_multiply_add = true,
    .flushes_subnormals = true,
    .rounding_keeps_negative_zero = true,
    .nan_is_not_equal = true,
    .reductions_write_masked_groups = true,
    .copies_take_negative_gaps = true,
    .cross_core_wait_holds_one_pipe = true,
    .has_flags_for_one_vector_core = true,
    .has_wide_nd2nz_fields = true,
    .can_disable_gemv = true,
    .left_operand_is_nz = true,
    .has_paths_to_unified = true,
    .has_narrow_float_products = true,
    .result_batches_count_rows = true,
    .hf32_fraction_bits = 10,
    .float_depth_per_pass = 1,
    .bias_copy_bytes = 32,
    .scale_copy_bytes = 64,
    .has_newer_profiler_columns = true,
};

constexpr CoreMemory kCoreMemory{
    .unified_bytes = 256 * kKiB,
    .reserved_unified_bytes = 8 * kKiB,
    .vector_stack_bytes = 6 * kKiB,
    .l1_bytes = 512 * kKiB,
    .l0_operand_bytes = 64 * kKiB,
    .l0c_bytes = 256 * kKiB,
    .fixpipe_bytes = 4 * kKiB,
    .bias_bytes = 4 * kKiB,
};

constexpr LaunchParameters kLaunch{
    .fixed_ns = 890,  // c35 to c39: task time less core time.
    .dispatch_blocks = 1,
    .dispatch_ns = 14.9,       // c42 to c44, x15, x16.
    .tiling_turn_ns = 0,       // [guess] The guide warns of shared lines only on 2201.
    .core_start_cycles = 520,  // c42 less the fixed part.
    .brings_arguments = true,  // S6-19: the scalar unit is busy for less than one miss.
    .sync_cores_ns = 400,      // [guess] Both as on 2201.
    .signal_ns = 200,
};

// What is not measured on 3510 is taken from 2201.
ScalarParameters Scalar() {
  ScalarParameters scalar = Dav2201().scalar;
  scalar.vector_call = 11;   // c35 less c36: 84 cycles for seven more calls and barriers.
  scalar.pipe_set_up = 400;  // [devkit] "Some hundreds of nanoseconds."
  scalar.pipe_set_up_misses = 0;
  return scalar;
}

CodeParameters Code() {
  CodeParameters code = Dav2201().code;
  code.fetch_bytes = 2 * kKiB;  // [devkit] And a cold core costs the short kernel of S9-01 nothing.
  return code;
}

constexpr MemoryParameters kMemory{
    .port_in_bytes_per_cycle = 99,  // [msopprof] 178 and 144 GB/s at 1.8 GHz.
    .port_out_bytes_per_cycle = 80,
    .core_miss_gb_per_s = 101,             // [mskpp] As above.
    .copy_issue_cycles = 39.4,             // c29.
    .burst_issue_cycles = 8,               // c30.
    .l1_burst_issue_cycles = 4.5,          // S6-10 and 16: 5.4 and 4.7 cycles for 128 bytes.
    .l1_bytes_per_cycle = 256,             // [devkit] As from L1.
    .in_step_burst_issue_cycles = 9,       // S6-15.
    .least_uncached_bytes = kSectorBytes,  // S6-16.
    .straddle_bytes = 32,                  // c32: one more block for each burst.
    .l2_read_ns = 130,                     // [mskpp] Short reads.
    .hbm_read_ns = 320,                    // c24: 487 ns for 16 KB, less the streaming.
    .write_ns = 155,                       // [mskpp] Short writes.
    .saturated_ns = 950,                   // c25 against c27.
    .read_turn_ns = 0,                     // [guess] As for the tiling.
    .write_turn_ns = 0,
    .l2_bytes_per_cycle = 3300,  // c34 less c31: 5.4 TB/s at 1.65 GHz, on 64 cores.
    .hbm_read_gb_per_s = 1635,   // c31 and c33.
    .hbm_write_gb_per_s = 1150,  // c27 and c35 to c39, less their reads.
};

constexpr CubeParameters kCube{
    .product_cycles = 3,            // [devkit] The Matmul sample: 1027 cycles for 1024.
    .load_cycles = 37,              // c40: 330 cycles of MTE1 for two calls and 64 KB.
    .left_bytes_per_cycle = 256,    // [devkit]
    .right_bytes_per_cycle = 256,   // [devkit]
    .result_bytes_per_cycle = 128,  // c41: M stalls 1190 cycles a block, past one Mmad's 1024.
};

constexpr RegisterUnitParameters kRegisterUnit{
    .call_cycles = 16,         // c25 and c26: 35 cycles a call, less one load, add and store.
    .iteration_cycles = 0.3,   // c36 against c37.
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

// [devkit] Software stands in for it, and keeps both lanes busy.
RegisterOpCost IntegerDivision(const RegisterOp& op) {
  // S6-19 and 20 for 64 bits, S6-21 for 32. [guess] 16 bits are widened, in two halves.
  const uint32_t cycles = op.element_bytes == 8 ? (op.is_pair ? 193 : 289) : 180 / op.element_bytes;
  return {RegisterPort::kFirstLane, cycles, cycles};
}

}  // namespace

ArchitectureData Dav3510() {
  return {Architecture::kDav3510,
          "950",
          "Ascend950PR_9589",
          kChips,
          kFeatures,
          kCoreMemory,
          kLaunch,
          Scalar(),
          Code(),
          kMemory,
          kCube};
}

const RegisterUnitParameters& RegisterUnit() { return kRegisterUnit; }

// Latencies are [pto]'s, less the 3 cycles that forwarding saves. Ports and rates are [devkit]'s,
// but for one load a cycle rather than two, as c25 and c26 show.
RegisterOpCost RegisterCost(const RegisterOp& op) {
  if (op.operation == VectorClass::kDiv && !op.is_float) return IntegerDivision(op);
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
