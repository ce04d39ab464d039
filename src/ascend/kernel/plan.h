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

// The choices behind a plan. Any values give a valid one.
struct Settings {
  uint32_t cores;  // At most so many.
  uint64_t tiles;  // At least so many for each core, as far as its share can be cut.
  bool bypass_l2;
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
  return {is_950 ? 24.6 : 48.6, SourcesOf(work) * work.element_bytes / (is_950 ? 99.0 : 119.0),
          work.cycles_per_k / 1024.0, work.element_bytes / (is_950 ? 80.0 : 101.0),
          std::max(work.tile_cycles, 150U) * 1.0};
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

// Turns even shares of one tile into shares that all end together, on fewer cores if the last
// would come too late to help. Returns false, and changes nothing, if the first would not fit.
inline bool Taper(Plan& plan, double head_start, uint64_t largest_tile) {
  Tiling& tiling = plan.tiling;
  constexpr uint64_t kWhole = 1U << kFractionBits;
  const uint64_t total = DivideUp(tiling.count, tiling.grain) * kWhole;
  const auto taper =
      static_cast<uint64_t>(std::min<double>(head_start * kWhole / tiling.grain, total));
  uint64_t cores = plan.cores;
  while (cores * kWhole + cores * (cores - 1) / 2 * taper > total) --cores;
  const uint64_t lead = DivideUp(total + cores * (cores - 1) / 2 * taper, cores);
  const uint64_t tile = DivideUp(lead, kWhole) * tiling.grain;
  if (tile > largest_tile) return false;
  plan.cores = static_cast<uint32_t>(cores);
  tiling.lead = static_cast<uint32_t>(lead);
  tiling.taper = static_cast<uint32_t>(taper);
  tiling.tile = static_cast<uint32_t>(tile);
  return true;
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
  if (cuts_rows) tile = Cut(columns, 1, line, tile);
  tiling.columns = columns;
  tiling.tile = static_cast<uint32_t>(tile);

  if (cuts_rows || tile < LongestShare(tiling)) {
    plan.path = Path::kLarge;
    tiling.bypass_l2 = settings.bypass_l2 ? 1 : 0;
  } else if (plan.cores <= kDirectCores && Taper(plan, HeadStart(work), largest_tile)) {
    plan.path = Path::kDirect;
  } else {
    plan.path = Path::kMedium;
  }
  return plan;
}

// The whole number n that minimises work / n + overhead * n.
inline uint64_t BestSplit(double work, double overhead) {
  return static_cast<uint64_t>(std::sqrt(work / overhead + 0.25) + 0.5);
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
  const uint64_t tiles = BestSplit((serial - slowest) / cores, cost.tile);
  const double even = (slowest + (serial - slowest) / tiles) / cores + cost.next_core * cores +
                      cost.tile * (tiles - 1);
  if (cores <= direct_cores || direct < even)
    return {static_cast<uint32_t>(direct_cores), 1, false};
  return {static_cast<uint32_t>(cores), tiles,
          count > chip.l2_bytes / ((SourcesOf(work) + 1) * work.element_bytes)};
}

inline Plan MakePlan(const Workload& work, uint64_t count, uint64_t columns, const Chip& chip) {
  return PlanWith(work, count, columns, ChooseSettings(work, count, chip));
}

}  // namespace ogive::ascend
