#include "chips/chip.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>
#include <string>
#include <vector>

#include "chips/architecture.h"

namespace ascsim {
namespace {

Chip MakeChip(const ArchitectureData& data, const ChipRow& row) {
  return {data.core_memory, row.name, data.architecture, data.features,        row.cube_cores,
          row.vector_cores, row.mhz,  row.l2_mib << 20,  row.global_gib << 30, row.hbm_share};
}

struct Catalogue {
  Catalogue() {
    for (const ArchitectureData& data : architectures) {
      for (const ChipRow& row : data.chips) chips.push_back(MakeChip(data, row));
    }
    stand_in.unified_bytes = 256 * kKiB;
    stand_in.features.platform_counts_reserve = false;
  }

  std::array<ArchitectureData, 2> architectures{Dav2201(), Dav3510()};
  std::vector<Chip> chips;
  // Not a model of the 310B: a 910B core with that chip's Unified Buffer, on which its kernels fit.
  Chip stand_in = MakeChip(Dav2201(), {kStandInName, 1, 1, 1800, 192, 64, 1});
};

// Never destroyed: static destructors may launch kernels.
const Catalogue& TheCatalogue() {
  static const auto* const catalogue = new Catalogue;
  return *catalogue;
}

// Made while the library loads, so that no fork can catch another thread making it.
[[gnu::constructor]] void MakeCatalogue() { TheCatalogue(); }

const ArchitectureData& DataOf(Architecture architecture) {
  for (const ArchitectureData& data : TheCatalogue().architectures) {
    if (data.architecture == architecture) return data;
  }
  throw std::invalid_argument("dav-" + std::to_string(static_cast<int>(architecture)) +
                              " is not modelled");
}

bool SameName(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

void Apply(const TimingScales& scales, TimingParameters& parameters) {
  const auto scale = [](double factor, auto&... values) { ((values *= factor), ...); };
  scale(scales.dispatch, parameters.launch.dispatch_ns, parameters.launch.tiling_turn_ns);
  CodeParameters& code = parameters.code;
  scale(scales.code_fetch, code.bytes_per_instruction, code.bytes_per_call_cycle,
        code.pipe_set_up_bytes);
  MemoryParameters& memory = parameters.memory;
  scale(scales.memory_latency, memory.l2_read_ns, memory.hbm_read_ns, memory.write_ns);
  ScalarParameters& scalar = parameters.scalar;
  scale(scales.scalar, scalar.vector_call, scalar.copy_call, scalar.flag, scalar.state_change,
        scalar.unified_load, scalar.unified_store, scalar.queue_call, scalar.pipe_set_up,
        scalar.buffer_set_up);
  for (double& cycles : scalar.instruction) scale(scales.scalar, cycles);
}

}  // namespace

std::span<const Chip> AllChips() { return TheCatalogue().chips; }

const Chip& FindChip(std::string_view name) {
  if (name == kStandInName) return TheCatalogue().stand_in;
  std::string known;
  for (const ArchitectureData& data : TheCatalogue().architectures) {
    if (SameName(name, data.short_name)) name = data.default_chip;
    known.append(known.empty() ? "" : ", ").append(data.short_name);
  }
  for (const Chip& chip : AllChips()) {
    if (SameName(chip.name, name)) return chip;
    known.append(", ").append(chip.name);
  }
  throw std::invalid_argument("unknown chip '" + std::string(name) + "'; the chips are " + known);
}

const Chip& DefaultChip(Architecture architecture) {
  return FindChip(DataOf(architecture).default_chip);
}

TimingParameters ParametersOf(const Chip& chip, double mhz, const TimingScales& scales) {
  const ArchitectureData& data = DataOf(chip.architecture);
  TimingParameters parameters{
      .has_vector_registers = chip.features.has_vector_registers,
      .mhz = mhz > 0 ? mhz : chip.mhz,
      .l2_bytes = chip.l2_bytes,
      .launch = data.launch,
      .scalar = data.scalar,
      .code = data.code,
      .memory = data.memory,
      .cube = data.cube,
  };
  MemoryParameters& memory = parameters.memory;
  memory.hbm_read_gb_per_s *= chip.hbm_share;
  memory.hbm_write_gb_per_s *= chip.hbm_share;
  Apply(scales, parameters);
  return parameters;
}

}  // namespace ascsim
