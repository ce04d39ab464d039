// Host tiling: a pure function from an operator, a size and a chip to a launch.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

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
constexpr uint32_t kEfficientCopyBytes = 16384;
constexpr double kL2BytesPerCycle = 3300;  // These two are for all cores together.
constexpr double kHbmBytesPerCycle = 1000;

// The choices behind a plan. Any values give a valid one.
struct Settings {
  uint32_t cores;            // At most so many.
  uint64_t tiles;            // At least so many for each core, as far as its share can be cut.
  uint32_t bypassing_cores;  // So many at a time read past L2.
  bool staggers;             // Cores that start sooner take more, on the large path too.
};

// Cycles, as the timing model has them.
struct Costs {
  double next_core;         // Cores are launched one after another, this far apart.
  double in, compute, out;  // For each element.
  double tile;
};

inline uint32_t SourcesOf(const Workload& work) { return work.second == Second::kFactor ? 2 : 1; }

inline Costs CostsOf(const Workload& work) {
  const bool is_950 = work.architecture == Architecture::kDav3510;
  const double in = SourcesOf(work) * work.element_bytes / (is_950 ? 99.0 : 119.0);
  const double out = work.element_bytes / (is_950 ? 80.0 : 101.0);
  const double compute = work.cycles_per_k / 1024.0;
  // Where the copies set the pace, a tile costs part of their latency.
  const uint32_t least_tile = compute > 1.5 * (in + out) ? 1 : 150;
  return {is_950 ? 24.6 : 48.6, in, compute, out, 1.0 * std::max(work.tile_cycles, least_tile)};
}

// The elements that a core gets through before the next one is launched.
inline double HeadStart(const Workload& work) {
  const Costs cost = CostsOf(work);
  return cost.next_core / (cost.in + cost.compute + cost.out);
}

// Deals whole grains, as evenly as they go, to the fewest cores that do as well as `cores`.
inline Plan Deal(uint64_t count, uint64_t grain, uint64_t cores) {
  const uint64_t grains = DivideUp(count, grain);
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

// Cuts `length` into at least `pieces` equal tiles of whole grains, none longer than `capacity`.
inline uint64_t Cut(uint64_t length, uint64_t pieces, uint64_t grain, uint64_t capacity) {
  return RoundUp(DivideUp(length, std::max(pieces, DivideUp(length, capacity))), grain);
}

// Shares that fall by `taper` from core to core. All but `cores` count 256ths of a grain.
struct Slope {
  uint64_t total, taper, cores;

  uint64_t Lead() const { return DivideUp(total + cores * (cores - 1) / 2 * taper, cores); }

  // When the last core ends, once the shares are rounded to whole grains.
  uint64_t End() const {
    const uint64_t whole = 1U << kFractionBits;
    uint64_t end = 0;
    for (uint64_t core = 0, start = 0; core < cores; ++core) {
      const uint64_t exact = (core + 1) * Lead() - core * (core + 1) / 2 * taper;
      const uint64_t next = (exact + whole / 2) / whole * whole;
      end = std::max(end, core * taper + next - start);
      start = next;
    }
    return end;
  }
};

// Turns even shares of one tile into shares that all end together, on fewer cores if the last
// would come too late to help. Returns false, and changes nothing, if the first would not fit.
inline bool Taper(Plan& plan, double head_start, uint64_t largest_tile) {
  Tiling& tiling = plan.tiling;
  constexpr uint64_t kWhole = 1U << kFractionBits;
  const uint64_t total = DivideUp(tiling.count, tiling.grain) * kWhole;
  const auto taper =
      static_cast<uint64_t>(std::min<double>(head_start * kWhole / tiling.grain, total));
  Slope best = {total, taper, plan.cores};
  while (best.cores * kWhole + best.cores * (best.cores - 1) / 2 * taper > total) --best.cores;
  for (Slope fewer = best; --fewer.cores > 0;) {
    if (fewer.End() <= best.End()) best = fewer;
  }
  const uint64_t tile = DivideUp(best.Lead(), kWhole) * tiling.grain;
  if (tile > largest_tile) return false;
  plan.cores = static_cast<uint32_t>(best.cores);
  tiling.lead = static_cast<uint32_t>(best.Lead());
  tiling.taper = static_cast<uint32_t>(taper);
  tiling.tile = static_cast<uint32_t>(tile);
  return true;
}

// Tilts long even shares so that they all end together. Returns what the first one gains.
inline uint64_t Stagger(Plan& plan, const Costs& cost) {
  Tiling& tiling = plan.tiling;
  constexpr uint64_t kWhole = 1U << kFractionBits;
  const double head_start = cost.next_core / std::max(cost.in + cost.out, cost.compute);
  const uint64_t grains = tiling.share / tiling.grain;
  if (grains < 8 || plan.cores < 2) return 0;
  // The last core keeps half of its share.
  const uint64_t half_taper =
      std::min(static_cast<uint64_t>(head_start * kWhole / tiling.grain / 2),
               grains / 2 * kWhole / (plan.cores - 1));
  tiling.lead = static_cast<uint32_t>(half_taper * (plan.cores - 1));
  tiling.taper = static_cast<uint32_t>(2 * half_taper);
  return (tiling.lead / kWhole + 2) * uint64_t{tiling.grain};
}

// `columns` is the length of the last axis; only an operator with a bias reads it.
inline Plan PlanWith(const Workload& work, uint64_t count, uint64_t columns,
                     const Settings& settings) {
  if (count == 0) return {};
  const uint64_t line = kLineBytes / work.element_bytes;
  Plan plan = Deal(count, line, settings.cores);
  Tiling& tiling = plan.tiling;
  uint64_t largest_tile = work.capacity;
  bool cuts_rows = work.second == Second::kBias && columns < count;
  if (cuts_rows && columns <= std::min(LongestShare(tiling), largest_tile)) {
    plan = Deal(count, columns, settings.cores);
    tiling.whole_rows = 1;
    largest_tile = work.capacity / RoundUp(columns, kBlockBytes / work.element_bytes) * columns;
    cuts_rows = false;
  }
  uint64_t tile = Cut(LongestShare(tiling), settings.tiles, tiling.grain, largest_tile);
  const bool is_large = cuts_rows || tile < LongestShare(tiling);
  if (is_large && settings.staggers) {
    const uint64_t longest = LongestShare(tiling) + Stagger(plan, CostsOf(work));
    tile = Cut(longest, settings.tiles, tiling.grain, largest_tile);
  }
  if (cuts_rows) tile = Cut(columns, 1, line, tile);
  tiling.columns = columns;
  tiling.tile = static_cast<uint32_t>(tile);

  if (is_large) {
    plan.path = Path::kLarge;
    tiling.bypassing_cores = static_cast<uint16_t>(std::min(settings.bypassing_cores, plan.cores));
  } else if (plan.cores <= kDirectCores && Taper(plan, HeadStart(work), largest_tile)) {
    plan.path = Path::kDirect;
  } else {
    plan.path = Path::kMedium;
  }
  return plan;
}

// The whole number n that minimises work / n + overhead * n.
inline uint64_t BestSplit(double work, double overhead) {
  return static_cast<uint64_t>(std::llround(std::sqrt(work / overhead + 0.25)));
}

// L2 keeps the result and as much of the sources as fits beside it. The rest would only push
// those out, so it is read past L2.
inline uint32_t BypassingCores(const Workload& work, double count, double cores, const Chip& chip) {
  const double result = count * work.element_bytes;
  const double sources = result * SourcesOf(work);
  const double excess = result + sources - static_cast<double>(chip.l2_bytes);
  return excess <= 0 ? 0
                     : static_cast<uint32_t>(std::ceil(cores * std::min(1.0, excess / sources)));
}

inline Settings ChooseSettings(const Workload& work, uint64_t count, const Chip& chip) {
  const Costs cost = CostsOf(work);
  const auto n = static_cast<double>(count);
  const double serial = (cost.in + cost.compute + cost.out) * n;
  const double direct_cores = std::min(kDirectCores, chip.cores);
  const double direct = serial / direct_cores + cost.next_core * (direct_cores + 1) / 2;
  const auto cores =
      static_cast<double>(std::min<uint64_t>(BestSplit(serial, cost.next_core), chip.cores));

  // With more tiles, less of the other stages sticks out before and after the slowest.
  const double slowest = std::max(cost.in + cost.out, cost.compute) * n;
  const double through_l2 = (SourcesOf(work) + 1) * work.element_bytes * cores / kL2BytesPerCycle;
  const double hidden = std::min(cost.compute, std::max(cost.in + cost.out, through_l2)) * n;
  const uint64_t many = std::max<uint64_t>(2, BestSplit(hidden / cores, cost.tile));
  const double staggering = std::min(cost.next_core * (cores - 1), slowest / cores) / 2;
  const double medium = serial / cores;
  const double large =
      (slowest + (serial - slowest) / many) / cores + cost.tile * (many - 1) - staggering;
  const uint64_t tiles = large < medium ? many : 1;
  const double even = std::min(medium, large) + cost.next_core * cores;
  const bool direct_fits = n / direct_cores + HeadStart(work) * direct_cores / 2 < work.capacity;
  if (direct_fits && (cores <= direct_cores || direct < even)) {
    return {static_cast<uint32_t>(direct_cores), 1, 0, false};
  }
  // Cores that wait for HBM end together in any case.
  const uint32_t bypassing = BypassingCores(work, n, cores, chip);
  // While the 950 waits for HBM, its three slots are best kept to the shortest efficient copy.
  const double hbm = SourcesOf(work) * work.element_bytes * bypassing / kHbmBytesPerCycle;
  const bool waits = work.architecture == Architecture::kDav3510 && hbm > cost.compute;
  const auto short_tiles =
      static_cast<uint64_t>(n * work.element_bytes / cores / kEfficientCopyBytes);
  return {static_cast<uint32_t>(cores), waits ? std::max(tiles, short_tiles) : tiles, bypassing,
          bypassing == 0};
}

inline Plan MakePlan(const Workload& work, uint64_t count, uint64_t columns, const Chip& chip) {
  return PlanWith(work, count, columns, ChooseSettings(work, count, chip));
}

}  // namespace ogive::ascend
