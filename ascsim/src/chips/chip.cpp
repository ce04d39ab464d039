#include "chips/chip.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <string>

namespace ascsim {
namespace {

constexpr uint32_t kKiB = 1024;

constexpr Chip Make(std::string_view name, Architecture architecture, uint32_t cube_cores,
                    uint32_t mhz, uint64_t l2_mib, uint64_t global_gib) {
  const uint32_t unified_bytes = (architecture == Architecture::kDav2201 ? 192 : 256) * kKiB;
  const uint32_t l0c_bytes = (architecture == Architecture::kDav2201 ? 128 : 256) * kKiB;
  return {name,         architecture,     cube_cores,    2 * cube_cores, mhz,
          l2_mib << 20, global_gib << 30, unified_bytes, 8 * kKiB,       l0c_bytes};
}

// Source: the platform configuration files of the vendor's open run-time.
constexpr Chip kChips[] = {
    Make("Ascend910B1", Architecture::kDav2201, 24, 1850, 192, 64),
    Make("Ascend910B2", Architecture::kDav2201, 24, 1800, 192, 64),
    Make("Ascend910B3", Architecture::kDav2201, 20, 1800, 192, 64),
    Make("Ascend910B4", Architecture::kDav2201, 20, 1500, 96, 32),
    Make("Ascend950PR_957b", Architecture::kDav3510, 28, 1650, 112, 112),
    Make("Ascend950PR_9589", Architecture::kDav3510, 32, 1650, 128, 128),
    Make("Ascend950PR_9599", Architecture::kDav3510, 36, 1800, 128, 128),
    Make("Ascend950DT_9582", Architecture::kDav3510, 32, 1650, 128, 96),
};

// Not a model of the 310B: a 910B core with that chip's Unified Buffer, on which its kernels fit.
constexpr Chip kStandInFor310B = {kStandInName, Architecture::kDav2201, 1,          1,       1800,
                                  192 << 20,    uint64_t{64} << 30,     256 * kKiB, 8 * kKiB};

bool SameName(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

}  // namespace

std::span<const Chip> AllChips() { return kChips; }

const Chip& FindChip(std::string_view name) {
  if (SameName(name, "910b")) return DefaultChip(Architecture::kDav2201);
  if (name == "950") return DefaultChip(Architecture::kDav3510);
  if (name == kStandInName) return kStandInFor310B;
  std::string known = "910b, 950";
  for (const Chip& chip : kChips) {
    if (SameName(chip.name, name)) return chip;
    known.append(", ").append(chip.name);
  }
  throw std::invalid_argument("unknown chip '" + std::string(name) + "'; the chips are " + known);
}

const Chip& DefaultChip(Architecture architecture) {
  return FindChip(architecture == Architecture::kDav2201 ? "Ascend910B2" : "Ascend950PR_9589");
}

}  // namespace ascsim
