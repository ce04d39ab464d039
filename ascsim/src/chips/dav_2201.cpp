// The 910B, and the A3 chips, which have its cores. architecture.h names the sources.
#include "chips/architecture.h"

namespace ascsim {
namespace {

constexpr ChipRow kChips[] = {
    {"Ascend910B1", 24, 48, 1850, 192, 64, 1},
    {"Ascend910B2", 24, 48, 1800, 192, 64, 1},
    {"Ascend910B3", 20, 40, 1800, 192, 64, 1},
    // The platform files say 1500 MHz for this and the 9362, but cards report 1650: S1, S8.
    {"Ascend910B4", 20, 40, 1650, 96, 32, 0.5},
    {"Ascend910_9362", 20, 40, 1650, 168, 32, 0.83},  // The HBM rate: S8-01, 02, 04 and 05.
    {"Ascend910_9372", 20, 40, 1800, 192, 64, 1},
    {"Ascend910_9381", 24, 48, 1800, 192, 64, 1},
    {"Ascend910_9382", 24, 48, 1800, 192, 64, 1},
    {"Ascend910_9391", 24, 48, 1850, 192, 64, 1},
    {"Ascend910_9392", 24, 48, 1850, 192, 64, 1},
};

constexpr Features kFeatures{
    .version = 220,
    .count_form_uses_mask = true,
    .has_coarse_reciprocal = true,
    .compares_whole_repeats = true,
    .select_uses_reserve = true,
    .reduces_through_scratch = true,
    .copies_from_l1_to_global = true,
    .queues_use_flag_ids = true,
    .load_data_takes_gap = true,
    .fills_l0 = true,
    .has_int4_and_sparse_products = true,
    .scales_shift_results = true,
    .hf32_fraction_bits = 11,
    .float_depth_per_pass = 4,
    .bias_copy_bytes = 64,
    .scale_copy_bytes = 128,
    .pads_allocations = true,
    .platform_counts_reserve = true,
};

constexpr CoreMemory kCoreMemory{
    .unified_bytes = 192 * kKiB,
    .reserved_unified_bytes = 8 * kKiB,
    .mixed_kernel_bytes = 256,
    .l1_bytes = 512 * kKiB,
    .l0_operand_bytes = 64 * kKiB,
    .l0c_bytes = 128 * kKiB,
    .fixpipe_bytes = 2 * kKiB,
    .bias_bytes = kKiB,
};

constexpr LaunchParameters kLaunch{
    .fixed_ns = 510,            // S3-01 to 06: task time less core time.
    .dispatch_blocks = 4,       // S1-01 to 09 rise in steps of four blocks,
    .dispatch_ns = 160,         // by 175 ns. [dump] gives 108.
    .tiling_turn_ns = 135,      // S2-08 to 13 rise by 300 ns a step.
    .core_start_cycles = 300,   // S1-01 to 03, less the fixed part.
    .brings_arguments = false,  // [devkit] They lie in global memory.
    .sync_cores_ns = 400,       // [guess] A write and a read through L2, twice.
    .signal_ns = 200,           // [guess] Half that.
};

constexpr ScalarParameters kScalar{
    .vector_call = 6,  // These four: 44 cycles a tile in c02, for 8 flags, 3 copies and an Add.
    .copy_call = 8,
    .flag = 2,
    .state_change = 1,
    .unified_load = 22,    // These two: S3-23 has 26 cycles for one of each, and S4-30 and 31
    .unified_store = 2.5,  // have 64 for a load and eight stores.
    .queue_call = 19,      // [dump] 200, 285 and 540 cycles a tile with 2, 3 and 5 queues.
    .pipe_set_up = 40,  // These two: S2-08 less S1-01 and the tiling is 400 cycles, and S3-01 to 06
    .pipe_set_up_misses = 2,  // take longer when L2 is cold.
    .buffer_set_up = 20,      // [dump] Set-up time against the number of buffers.
    // Integer, floating, division, load, store, branch. S3-09 to 11 fix their sum for one loop, and
    // the scalar unit issues two simple instructions a cycle. [guess] The split, and division.
    .instruction = {0.5, 3, 20, 4, 1, 3},
    .cache_line_bytes = kCacheLineBytes,
    .cache_lines = 512,  // [devkit] A data cache of 32 KB.
};

constexpr CodeParameters kCode{
    .bytes_per_instruction = kInstructionBytes,
    .bytes_per_call_cycle = 6,  // These two: S3-01 to 06, whose whole program has about 3.6 KB.
    .pipe_set_up_bytes = 512,
    .fetch_bytes = 128,  // [devkit] A line. One fetch in eight misses in S3-01 to 06, so all do.
    .vector_cache_bytes = 16 * kKiB,  // [devkit]
    .cube_cache_bytes = 32 * kKiB,
};

constexpr MemoryParameters kMemory{
    .port_in_bytes_per_cycle = 119,   // [msopprof] 214 and 182 GB/s at 1.8 GHz. That the two
    .port_out_bytes_per_cycle = 101,  // share a port shows in the slopes of c17-c23 and x01-x14.
    .core_miss_gb_per_s = 84,         // [mskpp] Where the rate of long copies levels off.
    .copy_issue_cycles = 20.6,        // c07.
    .burst_issue_cycles = 7,          // c08.
    .l1_burst_issue_cycles = 4.8,     // S6-01: 5.3 cycles for 128 bytes. c16: 7 for 512.
    .l1_bytes_per_cycle = 256,        // [devkit] As from L1.
    .in_step_burst_issue_cycles = 9,  // S6-06.
    .least_uncached_bytes = 256,      // S6-07.
    .straddle_bytes = 512,            // c10: one more line for each burst.
    .l2_read_ns = 102,                // [dump] A lone 16 KB read takes 307 cycles.
    .hbm_read_ns = 215,               // S3-19, 20 and 22: 220 to 250 ns for a short read.
    .write_ns = 108,                  // [dump] A lone write takes 332 cycles; c01: 159 ns for 8 KB.
    .saturated_ns = 600,              // c02 against c04.
    .read_turn_ns = 35,               // S4-13 and 14.
    .write_turn_ns = 50,              // S4-09 and 10.
    .l2_bytes_per_cycle = 3240,       // c12 less c09: 6.0 TB/s at 1.85 GHz. S8-03: on 40 cores too.
    .hbm_read_gb_per_s = 1450,        // c05, c09 and c11.
    .hbm_write_gb_per_s = 1000,       // c04 less c05.
};

// The rows' sources also give the busy time of each of the cube core's pipes. Its way to
// global memory is taken to be a vector core's, which c16 bears out.
constexpr CubeParameters kCube{
    .product_cycles = 10,          // c16: 522 cycles of M for 512 fractal products.
    .load_cycles = 21,             // c16: 427 cycles of MTE1 for five calls and 48 KB.
    .left_bytes_per_cycle = 256,   // [devkit]
    .right_bytes_per_cycle = 128,  // [devkit]
    .result_bytes_per_cycle = 0,   // There is no such path.
};

constexpr TensorUnitParameters kTensorUnit{
    .bank_groups = 16,              // [devkit]
    .bank_row_bytes = 64 * 1024,    // [devkit]
    .write_conflict_cycles = 1.77,  // c15.
};

}  // namespace

ArchitectureData Dav2201() {
  return {Architecture::kDav2201,
          "910b",
          "Ascend910B2",
          kChips,
          kFeatures,
          kCoreMemory,
          kLaunch,
          kScalar,
          kCode,
          kMemory,
          kCube};
}

const TensorUnitParameters& TensorUnit() { return kTensorUnit; }

// Start-up is 22 cycles in c01, c03, c06 and c13 to c15; [pto] fits 31 for the long pipelines,
// which c16 bears out. Rates are [mskpp]'s, less its bank conflicts, else [devkit]'s.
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

}  // namespace ascsim
