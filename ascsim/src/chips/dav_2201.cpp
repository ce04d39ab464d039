// The 910B. architecture.h names the sources.
#include "chips/architecture.h"

namespace ascsim {
namespace {

constexpr ChipRow kChips[] = {
    {"Ascend910B1", 24, 48, 1850, 192, 64, 1},
    {"Ascend910B2", 24, 48, 1800, 192, 64, 1},
    {"Ascend910B3", 20, 40, 1800, 192, 64, 1},
    {"Ascend910B4", 20, 40, 1500, 96, 32, 0.5},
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
    .loads_image_windows = true,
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
    .fixed_ns = 620,           // [dump] Task time less core time: 0.86 us on 12 cores and
    .dispatch_ns = 27,         // 1.08 us on 20, with the means 0.06 us above these medians.
    .core_start_cycles = 520,  // [dump] 1050 cycles of set-up, less TPipe and the tiling read.
    .sync_cores_ns = 400,      // [guess] A write and a read through L2, twice.
    .signal_ns = 200,          // [guess] Half that.
};

constexpr ScalarParameters kScalar{
    .vector_call = 6,  // These four: 44 cycles a tile in c02, for 8 flags, 3 copies and an Add.
    .copy_call = 8,
    .flag = 2,
    .state_change = 1,
    .element_access = 11,  // [devkit] The scalar Add sample: 34 cycles for three.
    .queue_call = 19,      // [dump] 200, 285 and 540 cycles a tile with 2, 3 and 5 queues.
    .pipe_set_up = 400,    // [devkit] "Some hundreds of nanoseconds."
    .buffer_set_up = 20,   // [dump] Set-up time against the number of buffers.
    .tiling_load = 200,    // One read from L2.
    .cache_line_bytes = kCacheLineBytes,
    .cache_lines = 512,  // [devkit] A data cache of 32 KB.
};

constexpr MemoryParameters kMemory{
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
          kMemory,
          kCube,
          48};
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
