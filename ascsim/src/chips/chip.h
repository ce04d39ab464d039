#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ascsim {

// The value is what `__NPU_ARCH__` expands to.
enum class Architecture : uint16_t { kDav2201 = 2201, kDav3510 = 3510 };

struct Chip {
  std::string_view name;
  Architecture architecture;
  uint32_t cube_cores;
  uint32_t vector_cores;
  uint32_t mhz;
  uint64_t l2_bytes;
  uint64_t global_bytes;
  uint32_t unified_bytes;           // The whole Unified Buffer of one vector core.
  uint32_t reserved_unified_bytes;  // Its top, which the compiler keeps by default.
  // Of one cube core.
  uint32_t l0c_bytes = 128 << 10;
  uint32_t l1_bytes = 512 << 10;
  uint32_t l0_operand_bytes = 64 << 10;  // L0A and L0B each.
};

// FindChip knows this one too, for projects that declare only the 310B.
inline constexpr std::string_view kStandInName = "the stand-in for the 310B";

std::span<const Chip> AllChips();

// Takes a SoC name in any case, "910b" or "950". Throws std::invalid_argument, listing the names.
const Chip& FindChip(std::string_view name);

const Chip& DefaultChip(Architecture architecture);

}  // namespace ascsim
