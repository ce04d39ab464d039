// Host tiling. Cores start a few at a time, so a short tensor is fastest on a few of them, and
// those that start sooner can take more. CANN builds host code as C++11.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "tiling.h"

namespace ogive::ascend {

constexpr uint32_t kLineBytes = 512;  // Cores that share such a line of memory take turns on it.
constexpr uint32_t kEfficientCopyBytes = 16384;

// What the planner knows of an operator on a chip. Costs are in modelled cycles.
struct Workload {
  uint32_t element_bytes;
  uint32_t sources, results;  // The tensors that are read and written in full.
  uint32_t capacity;          // The elements that fit in a tile.
  uint32_t group_bits;        // 2^group_bits cores start together.
  float group_cost;           // What one more group must save to be worth starting.
  float head_start;           // The work that a group can do before the next one starts.
  float tile;                 // For each tile, whatever its length.
  float copy, compute;        // For each element, on one core.
  float l2_rate;              // The elements that L2 serves in a cycle, for all cores together.
  float hbm_rate;             // The same for reads past L2. 0: shorter tiles do not help those.
  bool has_bias;
};

enum class Path : uint8_t {
  kDirect,  // One tile a core, split unevenly.
  kMedium,  // One tile a core, split evenly.
  kLarge,   // Many tiles a core. The next ones load while this one is computed.
};

struct Plan {
  Path path;
  uint32_t cores;   // Those with work.
  uint32_t blocks;  // 0 for an empty tensor, which must not be launched.
  Tiling tiling;
};

// The choices behind a plan. Any values give a valid one.
struct Settings {
  uint32_t cores;            // At most so many.
  uint64_t tiles;            // At least so many for each core, as far as its range can be cut.
  uint32_t bypassing_cores;  // So many at a time read past L2.
  bool is_uneven;            // Favours the cores that start early.
  uint32_t blocks;           // At least so many are launched, with work or without.
};

inline uint64_t DivideUp(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

// Splits whole units as evenly as they go, over the fewest cores that do as well as `cores`.
inline Plan SplitEvenly(uint64_t count, uint32_t unit, uint32_t cores) {
  const uint64_t units = DivideUp(count, unit);
  Plan plan = {
      Path::kMedium, static_cast<uint32_t>(DivideUp(units, DivideUp(units, cores))), 0, {}};
  plan.tiling.cores = plan.cores;
  plan.tiling.count = count;
  plan.tiling.even = units / plan.cores * unit;
  plan.tiling.longer = units % plan.cores;
  plan.tiling.unit = unit;
  return plan;
}

inline uint64_t LongestRange(const Tiling& tiling) {
  return std::min(tiling.count, tiling.even + (tiling.longer != 0 ? tiling.unit : 0));
}

// The length of `tiles` or more equal tiles of whole units that cover `length` and fit `capacity`.
inline uint32_t EqualTile(uint64_t length, uint64_t tiles, uint32_t unit, uint32_t capacity) {
  return DivideUp(length, std::max(tiles, DivideUp(length, capacity)) * unit) * unit;
}

// Moves work from late cores to early ones, so that all finish together, as far as the first can
// gain `room` elements and the last keeps some. Returns what the first gains.
inline uint64_t FavourEarlyCores(Plan& plan, const Workload& work, uint64_t room) {
  Tiling& tiling = plan.tiling;
  const uint64_t units = tiling.even / tiling.unit;
  const uint32_t last_group = (plan.cores - 1) >> work.group_bits;
  if (units < 2 || last_group == 0) return 0;
  double mean_group = 0;
  for (uint32_t core = 0; core < plan.cores; ++core) mean_group += core >> work.group_bits;
  mean_group /= plan.cores;
  // With many tiles, copies and arithmetic overlap.
  const bool is_large = plan.path == Path::kLarge;
  const double cycles = is_large ? std::max(work.copy, work.compute) : work.copy + work.compute;
  const uint64_t spare = is_large ? units / 2 : units - 1;
  const double most_lost = spare / (last_group - mean_group);
  const uint64_t most_gained = room / tiling.unit;
  const double most = std::min(most_gained / mean_group, most_lost);
  tiling.step = kWholeUnit * std::min(work.head_start / cycles / tiling.unit, most);
  tiling.first = std::min<uint64_t>(std::ceil(tiling.step * mean_group), most_gained * kWholeUnit);
  tiling.group_bits = work.group_bits;
  if (!is_large && tiling.step != 0) plan.path = Path::kDirect;
  return DivideUp(tiling.first, kWholeUnit) * tiling.unit;
}

// Makes a row the unit if it fits a tile, and otherwise has tiles end where rows do. Returns the
// elements that then fit a tile.
inline uint32_t FollowRows(Plan& plan, const Workload& work, uint64_t columns, uint32_t cores) {
  const uint64_t count = plan.tiling.count;
  const uint32_t block = kBlockBytes / work.element_bytes;
  uint32_t capacity = work.capacity;
  if (columns < count && columns <= std::min<uint64_t>(LongestRange(plan.tiling), capacity)) {
    plan = SplitEvenly(count, columns, cores);
    plan.tiling.whole_rows = 1;
    capacity = capacity / (DivideUp(columns, block) * block) * columns;
  } else if (columns < count) {
    plan.path = Path::kLarge;
    plan.tiling.cuts_rows = 1;
  }
  plan.tiling.columns = columns;
  return capacity;
}

inline Plan PlanWith(const Workload& work, uint64_t count, uint64_t columns, Settings settings) {
  if (count == 0) return {};
  Plan plan = SplitEvenly(count, kLineBytes / work.element_bytes, settings.cores);
  Tiling& tiling = plan.tiling;
  uint32_t capacity = work.capacity;
  if (work.has_bias) capacity = FollowRows(plan, work, columns, settings.cores);
  uint64_t longest = LongestRange(tiling);
  if (EqualTile(longest, settings.tiles, tiling.unit, capacity) < longest) plan.path = Path::kLarge;
  const uint64_t room = plan.path == Path::kLarge ? longest : capacity - longest;
  if (settings.is_uneven) longest += FavourEarlyCores(plan, work, room);
  tiling.tile =
      EqualTile(longest, plan.path == Path::kLarge ? settings.tiles : 1, tiling.unit, capacity);
  if (tiling.cuts_rows != 0) tiling.tile = EqualTile(columns, 1, tiling.unit, tiling.tile);
  tiling.bypassing_cores = std::min(settings.bypassing_cores, plan.cores);
  plan.blocks = std::max(plan.cores, settings.blocks);
  return plan;
}

// The whole number n that minimises work / n + overhead * n.
inline double BestSplit(double work, double overhead) {
  return std::round(std::sqrt(work / overhead + 0.25));
}

// Estimates the time of each path, and takes the fastest.
inline Settings ChooseSettings(const Workload& work, double n, uint32_t cores, double l2_bytes) {
  // The contest's profiler warms up with five launches, each on the cores after the last. With so
  // many blocks they reach every core, and each core meets the same block, and code, every time.
  const uint32_t blocks = cores % 5 == 0 ? cores / 5 : cores / 4;
  const double serial = (work.copy + work.compute) * n;
  const uint32_t group = 1U << work.group_bits;
  cores = std::min<double>(group * BestSplit(serial / group, work.group_cost), cores);

  // Smaller tiles shorten the pipeline's fill and drain, when copies and arithmetic cannot overlap.
  const double slowest = std::max(work.copy, work.compute) * n / cores;
  const double hidden = std::min(work.compute, std::max(work.copy, cores / work.l2_rate)) * n;
  const double many = std::max(2.0, BestSplit(hidden / cores, work.tile));
  const double large = slowest + (serial / cores - slowest) / many + work.tile * (many - 1);
  // Either path gains from an uneven split, as far as its tiles let it.
  const double lead = work.head_start * (1.0 * cores / group - 1) / 2;
  const double single = serial / cores - std::min(lead, (work.capacity - n / cores) * serial / n);
  uint64_t tiles = large - std::min(lead, slowest / 2) < single ? many : 1;

  // L2 keeps the results, and as much of the sources as fits. The rest would only push those out.
  const double bytes = n * work.element_bytes;
  const double excess = std::max(bytes * (work.sources + work.results) - l2_bytes, 0.0);
  const uint32_t bypassing = std::ceil(cores * std::min(excess / (bytes * work.sources), 1.0));
  // While cores wait for HBM, tiles are best kept to the shortest efficient copy.
  if (work.hbm_rate != 0) {
    const uint64_t short_tiles = bytes / cores / kEfficientCopyBytes;
    if (bypassing / work.hbm_rate > work.compute) tiles = std::max(tiles, short_tiles);
  }
  // Cores that wait for HBM finish together, whenever they start.
  return {cores, tiles, bypassing, bypassing == 0, blocks};
}

}  // namespace ogive::ascend
