// What a chip is. chips/ has the data.
#pragma once

#include <cstdint>
#include <string_view>

namespace ascsim {

// The vector unit's operands are made of blocks, and an instruction's repeat takes eight of them.
inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kRepeatBytes = 256;

// The value is what `__NPU_ARCH__` expands to.
enum class Architecture : uint16_t { kDav2201 = 2201, kDav3510 = 3510 };

// Where architectures behave differently. Code asks these, and never for the architecture.
struct Features {
  uint32_t version = 0;  // What GetArchVersion gives.

  // The vector unit.
  bool has_vector_registers = false;  // RegBase; calls on LocalTensors become loops over them.
  bool orders_vector_instructions = false;
  bool count_form_uses_mask = false;  // It goes through the mask register, and resets it.
  bool fuses_multiply_add = false;
  bool flushes_subnormals = false;
  bool has_coarse_reciprocal = false;
  bool rounding_keeps_negative_zero = false;
  bool compares_whole_repeats = false;
  bool nan_is_not_equal = false;
  bool select_uses_reserve = false;
  bool reduces_through_scratch = false;
  bool reductions_write_masked_groups = false;

  // Copies and synchronisation.
  bool copies_take_negative_gaps = false;
  bool copies_from_l1_to_global = false;
  bool queues_use_flag_ids = false;
  bool cross_core_wait_holds_one_pipe = false;
  bool has_flags_for_one_vector_core = false;  // Mode 4 of CrossCoreSetFlag.

  // The cube core.
  bool has_wide_nd2nz_fields = false;
  bool load_data_takes_gap = false;
  bool can_disable_gemv = false;
  bool left_operand_is_nz = false;    // In L0A; otherwise ZZ.
  bool fills_l0 = false;              // With a constant, or from global memory.
  bool has_paths_to_unified = false;  // From L0C, and to L1.
  bool has_int4_and_sparse_products = false;
  bool has_narrow_float_products = false;  // Of 8 and 4 bits.
  bool scales_shift_results = false;       // Bits 32 to 36 of Fixpipe's scales count.
  bool result_batches_count_rows = false;  // In srcNdStride; otherwise fractals.
  uint8_t hf32_fraction_bits = 0;
  uint8_t float_depth_per_pass = 0;  // How much of k the cube takes in a cycle.
  uint8_t bias_copy_bytes = 0;       // The unit of blockLen, into the bias table...
  uint8_t scale_copy_bytes = 0;      // ...and into the Fixpipe buffer.

  // What the vendor's tools say.
  bool pads_allocations = false;  // aclrtMalloc adds a block, after rounding up to whole ones.
  bool platform_counts_reserve = false;  // In the size of the Unified Buffer that it states.
  bool has_newer_profiler_columns = false;
};

// The on-chip memories of one core.
struct CoreMemory {
  uint32_t unified_bytes = 0;           // The whole Unified Buffer.
  uint32_t reserved_unified_bytes = 0;  // Its top, which the compiler keeps by default.
  uint32_t vector_stack_bytes = 0;      // The part of that reserve which vector functions spill to.
  uint32_t mixed_kernel_bytes = 0;      // What the platform keeps of the Unified Buffer and of L1.
  uint32_t l1_bytes = 0;
  uint32_t l0_operand_bytes = 0;  // L0A and L0B each.
  uint32_t l0c_bytes = 0;
  uint32_t fixpipe_bytes = 0;
  uint32_t bias_bytes = 0;
};

struct Chip : CoreMemory {
  std::string_view name;
  Architecture architecture;
  Features features;
  uint32_t cube_cores;
  uint32_t vector_cores;
  uint32_t mhz;
  uint64_t l2_bytes;
  uint64_t global_bytes;
  double hbm_share;  // Its HBM rate against that of the measured chip of its architecture.
};

}  // namespace ascsim
