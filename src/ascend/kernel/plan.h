// Host tiling: a pure function from an operator, a size and a chip to a launch.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "operator.h"
#include "tiling.h"

namespace ogive::ascend {

struct Chip {
  uint32_t cores;  // Vector cores that the launch may use.
  uint64_t l2_bytes;
};

// For a caller that is told only the number of cores: the L2 of most chips of the family.
constexpr Chip ChipWith(Architecture architecture, uint32_t cores) {
  return {cores, uint64_t{architecture == Architecture::kDav3510 ? 128U : 192U} << 20};
}

struct Plan {
  Path path;
  uint32_t cores;  // 0 for an empty tensor, which must not be launched.
  Tiling tiling;
};

constexpr uint64_t DivideUp(uint64_t a, uint64_t b) { return a / b + (a % b != 0 ? 1 : 0); }
constexpr uint64_t RoundUp(uint64_t a, uint64_t b) { return DivideUp(a, b) * b; }

constexpr uint32_t kLineBytes = 512;  // Cores that share such a line of memory take turns on it.
constexpr uint32_t kDirectCores = 16;

// The costs that a plan trades, in cycles.
struct Costs {
  double core;     // Launching one more core.
  double tile;     // One more tile.
  double copy;     // Moving an element in and out.
  double compute;  // Computing it.
};

inline Costs CostsOf(const Workload& work) {
  const bool is_950 = work.architecture == Architecture::kDav3510;
  const double bytes = work.element_bytes * (work.second == Second::kFactor ? 3.0 : 2.0);
  return {is_950 ? 18.0 : 18.0, work.tile_cycles + 0.0, bytes / (is_950 ? 51 : 70),
          work.cycles_per_k / 1024.0};
}

// Deals whole grains to at most `cores` cores, as evenly as they go.
inline Plan Deal(uint64_t count, uint64_t grain, uint64_t cores) {
  const uint64_t grains = DivideUp(count, grain);
  // The fewest cores that leave the longest share as it is.
  cores = DivideUp(grains, DivideUp(grains, cores));
  Plan plan{};
  plan.cores = static_cast<uint32_t>(cores);
  plan.tiling.count = count;
  plan.tiling.share = grains / cores * grain;
  plan.tiling.grain = static_cast<uint32_t>(grain);
  plan.tiling.longer = static_cast<uint32_t>(grains % cores);
  return plan;
}

inline uint64_t LongestShare(const Tiling& tiling) {
  return std::min(tiling.count, tiling.share + (tiling.longer != 0 ? tiling.grain : 0));
}

// Equal tiles for a share. The first copy in and the last copy out overlap with nothing, which
// asks for short tiles, while each tile has a fixed cost.
inline uint64_t TileFor(const Workload& work, uint64_t share, uint64_t grain, uint64_t capacity) {
  const Costs costs = CostsOf(work);
  const double hidden = std::min(costs.copy, costs.compute) * static_cast<double>(share);
  const auto best = static_cast<uint64_t>(std::sqrt(hidden / costs.tile + 0.25) + 0.5);
  return RoundUp(DivideUp(share, std::max(best, DivideUp(share, capacity))), grain);
}

// `columns` is the length of the last axis; only an operator with a bias reads it.
inline Plan MakePlan(const Workload& work, uint64_t count, uint64_t columns, const Chip& chip) {
  if (count == 0) return {};
  const Costs costs = CostsOf(work);
  const double serial = (costs.copy + costs.compute) * static_cast<double>(count);
  const uint64_t cores = std::clamp<uint64_t>(
      static_cast<uint64_t>(std::sqrt(serial / costs.core + 0.25) + 0.5), 1, chip.cores);

  const uint64_t line = kLineBytes / work.element_bytes;
  Plan plan = Deal(count, line, cores);
  uint64_t tile = TileFor(work, LongestShare(plan.tiling), line, work.capacity);
  bool cuts_rows = work.second == Second::kBias && columns < count;
  if (cuts_rows && columns <= std::min<uint64_t>(LongestShare(plan.tiling), work.capacity)) {
    const uint64_t rows = work.capacity / RoundUp(columns, kBlockBytes / work.element_bytes);
    plan = Deal(count, columns, cores);
    plan.tiling.whole_rows = 1;
    tile = TileFor(work, LongestShare(plan.tiling), columns, rows * columns);
    cuts_rows = false;
  } else if (cuts_rows && columns > tile) {
    tile = RoundUp(DivideUp(columns, DivideUp(columns, tile)), line);
  }

  Tiling& tiling = plan.tiling;
  tiling.columns = columns;
  tiling.tile = static_cast<uint32_t>(tile);
  if (cuts_rows || tile < LongestShare(tiling)) {
    plan.path = Path::kLarge;
    const uint32_t tensors = work.second == Second::kFactor ? 3 : 2;
    tiling.bypass_l2 = count > chip.l2_bytes / (tensors * work.element_bytes) ? 1 : 0;
  } else if (plan.cores > kDirectCores) {
    plan.path = Path::kMedium;
  } else {
    plan.path = Path::kDirect;
    tiling.share = LongestShare(tiling);
    tiling.longer = 0;
  }
  return plan;
}

}  // namespace ogive::ascend
