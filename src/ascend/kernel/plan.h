// Host tiling. Cores start one after another, so a short tensor is fastest on a few of them, and
// those that start sooner can take more. CANN builds host code as C++11.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "tiling.h"

namespace ogive::ascend {

constexpr uint32_t kLineBytes = 512;  // Cores that share such a line of memory take turns on it.
constexpr uint32_t kDirectCores = 16;
constexpr uint32_t kEfficientCopyBytes = 16384;

// What the planner knows of an operator on a chip. Costs are in modelled cycles.
struct Workload {
  uint32_t element_bytes;
  uint32_t sources, results;  // The tensors that are read and written in full.
  uint32_t capacity;          // The elements that fit in a tile.
  float core_start;           // From one core's start to the next one's.
  float tile;                 // For each tile, whatever its length.
  float copy, compute;        // For each element, on one core.
  float l2_rate;              // The elements that L2 serves in a cycle, for all cores together.
  float hbm_rate;             // The same for reads past L2. 0: shorter tiles do not help those.
  bool has_bias;
};

enum class Path : uint8_t {
  kDirect,  // One tile a core, on a few cores, split unevenly.
  kMedium,  // One tile a core, split evenly.
  kLarge,   // Many tiles a core. The next ones load while this one is computed.
};

struct Plan {
  Path path;
  uint32_t cores;  // 0 for an empty tensor, which must not be launched.
  Tiling tiling;
};

// The choices behind a plan. Any values give a valid one.
struct Settings {
  uint32_t cores;            // At most so many.
  uint64_t tiles;            // At least so many for each core, as far as its range can be cut.
  uint32_t bypassing_cores;  // So many at a time read past L2.
  bool is_uneven;            // Splits unevenly on the large path too.
};

inline uint64_t DivideUp(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

// Splits whole units as evenly as they go, over the fewest cores that do as well as `cores`.
inline Plan SplitEvenly(uint64_t count, uint32_t unit, uint32_t cores) {
  const uint64_t units = DivideUp(count, unit);
  Plan plan = {Path::kMedium, static_cast<uint32_t>(DivideUp(units, DivideUp(units, cores))), {}};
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

// Each core gets `step` less of `total` than the one before, so that all finish together.
struct UnevenSplit {
  uint64_t total, step, cores;

  uint64_t First() const { return DivideUp(total + cores * (cores - 1) / 2 * step, cores); }

  // When the last core finishes, once each range is rounded to whole units.
  uint64_t Finish() const {
    uint64_t finish = 0;
    for (uint64_t core = 0, start = kWholeUnit / 2; core < cores; ++core) {
      const uint64_t end = start + First() - core * step;
      finish = std::max(finish, core * step + (end / kWholeUnit - start / kWholeUnit) * kWholeUnit);
      start = end;
    }
    return finish;
  }
};

// Turns a medium plan into a direct one, unless the first core's tile would not fit.
inline void TryDirect(Plan& plan, const Workload& work, uint32_t capacity) {
  Tiling& tiling = plan.tiling;
  const uint64_t total = DivideUp(tiling.count, tiling.unit) * kWholeUnit;
  const double head_start = work.core_start / (work.copy + work.compute) / tiling.unit;
  const uint64_t step = std::min<double>(head_start * kWholeUnit, total);
  UnevenSplit best = {total, step, 1};
  for (uint64_t n = 2; n <= plan.cores && n * kWholeUnit + n * (n - 1) / 2 * step <= total; ++n) {
    const UnevenSplit more = {total, step, n};
    if (more.Finish() < best.Finish()) best = more;
  }
  const uint64_t tile = DivideUp(best.First(), kWholeUnit) * tiling.unit;
  if (tile > capacity) return;
  plan.path = Path::kDirect;
  plan.cores = best.cores;
  tiling.even = tiling.longer = 0;
  tiling.first = best.First();
  tiling.step = step;
  tiling.tile = tile;
}

// Moves work from late cores to early ones, but leaves the last one half of its range. Returns the
// most that the first core gains.
inline uint64_t FavourEarlyCores(Plan& plan, const Workload& work) {
  Tiling& tiling = plan.tiling;
  const uint64_t units = tiling.even / tiling.unit;
  if (units < 8 || plan.cores < 2) return 0;
  const double head_start = work.core_start / std::max(work.copy, work.compute) / tiling.unit;
  const uint64_t most = units / 2 * kWholeUnit / (plan.cores - 1);
  tiling.step = 2 * std::min<uint64_t>(head_start * kWholeUnit / 2, most);
  tiling.first = tiling.step / 2 * (plan.cores - 1);
  return (tiling.first / kWholeUnit + 2) * uint64_t{tiling.unit};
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
  if (plan.path == Path::kLarge && settings.is_uneven) longest += FavourEarlyCores(plan, work);
  tiling.tile = EqualTile(longest, settings.tiles, tiling.unit, capacity);
  if (tiling.cuts_rows != 0) tiling.tile = EqualTile(columns, 1, tiling.unit, tiling.tile);
  tiling.bypassing_cores = std::min(settings.bypassing_cores, plan.cores);
  if (plan.path == Path::kMedium && plan.cores <= kDirectCores) TryDirect(plan, work, capacity);
  return plan;
}

// The whole number n that minimises work / n + overhead * n.
inline double BestSplit(double work, double overhead) {
  return std::round(std::sqrt(work / overhead + 0.25));
}

// Estimates the time of each path, and takes the fastest.
inline Settings ChooseSettings(const Workload& work, double n, uint32_t cores, double l2_bytes) {
  const double serial = (work.copy + work.compute) * n;
  const uint32_t few = std::min(kDirectCores, cores);
  const double direct = serial / few + work.core_start * (few + 1) / 2;
  cores = std::min<double>(BestSplit(serial, work.core_start), cores);
  const double medium = serial / cores + work.core_start * cores;

  // Smaller tiles shorten the pipeline's fill and drain, when copies and arithmetic cannot overlap.
  const double slowest = std::max(work.copy, work.compute) * n / cores;
  const double hidden = std::min(work.compute, std::max(work.copy, cores / work.l2_rate)) * n;
  const double many = std::max(2.0, BestSplit(hidden / cores, work.tile));
  const double uneven_gain = std::min<double>(work.core_start * (cores - 1), slowest) / 2;
  const double large = slowest + (serial / cores - slowest) / many + work.tile * (many - 1) +
                       work.core_start * cores - uneven_gain;

  const double head_start = work.core_start / (work.copy + work.compute);  // In elements.
  const bool fits = n / few + head_start * few / 2 < work.capacity;
  if (fits && (cores <= few || direct < std::min(medium, large))) return {few, 1, 0, false};

  // L2 keeps the results, and as much of the sources as fits. The rest would only push those out.
  const double bytes = n * work.element_bytes;
  const double excess = std::max(bytes * (work.sources + work.results) - l2_bytes, 0.0);
  const uint32_t bypassing = std::ceil(cores * std::min(excess / (bytes * work.sources), 1.0));
  uint64_t tiles = large < medium ? many : 1;
  // While cores wait for HBM, tiles are best kept to the shortest efficient copy.
  if (work.hbm_rate != 0) {
    const uint64_t short_tiles = bytes / cores / kEfficientCopyBytes;
    if (bypassing / work.hbm_rate > work.compute) tiles = std::max(tiles, short_tiles);
  }
  return {cores, tiles, bypassing, bypassing == 0};  // Cores that wait for HBM finish together.
}

}  // namespace ogive::ascend
