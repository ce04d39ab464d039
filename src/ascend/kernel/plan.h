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

// The choices behind a plan. Any values give a valid one.
struct Settings {
  uint32_t cores;  // At most so many.
  uint64_t tiles;  // At least so many for each core, as far as its share can be cut.
  bool bypass_l2;
};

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

// `columns` is the length of the last axis; only an operator with a bias reads it.
inline Plan PlanWith(const Workload& work, uint64_t count, uint64_t columns,
                     const Settings& settings) {
  if (count == 0) return {};
  const uint64_t line = kLineBytes / work.element_bytes;
  Plan plan = Deal(count, line, settings.cores);
  Tiling& tiling = plan.tiling;
  uint64_t tile = Cut(LongestShare(tiling), settings.tiles, line, work.capacity);
  bool cuts_rows = work.second == Second::kBias && columns < count;
  if (cuts_rows && columns <= std::min<uint64_t>(LongestShare(tiling), work.capacity)) {
    const uint64_t rows = work.capacity / RoundUp(columns, kBlockBytes / work.element_bytes);
    plan = Deal(count, columns, settings.cores);
    tiling.whole_rows = 1;
    tile = Cut(LongestShare(tiling), settings.tiles, columns, rows * columns);
    cuts_rows = false;
  } else if (cuts_rows) {
    tile = Cut(columns, 1, line, tile);
  }
  tiling.columns = columns;
  tiling.tile = static_cast<uint32_t>(tile);

  if (cuts_rows || tile < LongestShare(tiling)) {
    plan.path = Path::kLarge;
    tiling.bypass_l2 = settings.bypass_l2 ? 1 : 0;
  } else if (plan.cores > kDirectCores) {
    plan.path = Path::kMedium;
  } else {
    plan.path = Path::kDirect;
    tiling.share = LongestShare(tiling);
    tiling.longer = 0;
  }
  return plan;
}

// The whole number n that minimises work / n + overhead * n.
inline uint64_t BestSplit(double work, double overhead) {
  return static_cast<uint64_t>(std::sqrt(work / overhead + 0.25) + 0.5);
}

inline Settings ChooseSettings(const Workload& work, uint64_t count, const Chip& chip) {
  // Cycles: to launch one more core, and for an element to come in, be computed and go out.
  const bool is_950 = work.architecture == Architecture::kDav3510;
  const double core_cycles = 18;
  const uint32_t sources = work.second == Second::kFactor ? 2 : 1;
  const double out = work.element_bytes / (is_950 ? 51.0 : 70.0);
  const double in = sources * out;
  const double compute = work.cycles_per_k / 1024.0;
  const double serial = (in + compute + out) * static_cast<double>(count);
  const uint64_t cores = std::clamp<uint64_t>(BestSplit(serial, core_cycles), 1, chip.cores);

  // With more tiles, less of the faster two stages sticks out before and after the slowest.
  const double overlapped = serial - std::max(in, compute) * static_cast<double>(count);
  const double tile_cycles = std::max(work.tile_cycles, 150U);
  return {static_cast<uint32_t>(cores),
          BestSplit(overlapped / static_cast<double>(cores), tile_cycles),
          count > chip.l2_bytes / ((sources + 1) * work.element_bytes)};
}

inline Plan MakePlan(const Workload& work, uint64_t count, uint64_t columns, const Chip& chip) {
  return PlanWith(work, count, columns, ChooseSettings(work, count, chip));
}

}  // namespace ogive::ascend
