// How y = gelu(x * weight^T + bias) is cut up. The host plans, and every core walks the plan.
//
// y is cut into output tiles of 128 x 128. A run is some tiles side by side in one row, which use
// the same rows of x. The operands come in steps along k, through a ring of slots in L1 for each.
#pragma once

#include <cstdint>

#include "ascend/kernel/qualifiers.h"
#include "ascend/kernel/tiling.h"

namespace ogive::ascend::linear {

constexpr uint32_t kTileSide = 128;
constexpr uint32_t kTileElements = kTileSide * kTileSide;
// Tiles on their way from a cube core to its vector cores.
constexpr uint32_t kHandOverSlots = 2;
// Rows of tiles that are finished together, so that their part of x stays in L2.
constexpr uint32_t kRowsInGroup = 16;

// Tiles that L0C holds.
constexpr uint32_t kSumBuffers910B = 2;
constexpr uint32_t kSumBuffers950 = 4;

struct Tiling {
  uint32_t m, n, k;
  uint32_t blocks;  // Of one cube core and two vector cores.
  uint32_t width;   // Tiles in a run. 0: each block takes one range of all the tiles.
  uint32_t k_step;  // Elements along k.
  uint32_t slots;
};

struct TileRun {
  uint32_t row, rows;
  uint32_t column, tiles;  // No tiles: there is no such run.
};

// A macro, since a function belongs either to the host or to the device.
#define OGIVE_CEILING(a, b) (((a) + (b)-1) / (b))

OGIVE_SCALAR uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }

// A block's range, row by row.
OGIVE_SCALAR TileRun RunInRange(const Tiling& tiling, uint32_t block, uint32_t turn) {
  const uint64_t across = OGIVE_CEILING(tiling.n, kTileSide);
  const uint64_t tiles = OGIVE_CEILING(tiling.m, kTileSide) * across;
  const uint64_t begin = tiles * block / tiling.blocks;
  const uint64_t end = tiles * (block + 1) / tiling.blocks;
  const uint64_t row = begin / across + turn;
  const uint64_t first = turn == 0 ? begin : row * across;
  if (first >= end) return {0, 0, 0, 0};
  const uint64_t last = end < (row + 1) * across ? end : (row + 1) * across;
  const auto top = static_cast<uint32_t>(row * kTileSide);
  return {top, Least(kTileSide, tiling.m - top), static_cast<uint32_t>(first % across * kTileSide),
          static_cast<uint32_t>(last - first)};
}

// Runs of one width go down each group of rows, then across it, and the blocks take them in turn.
OGIVE_SCALAR TileRun RunOf(const Tiling& tiling, uint32_t block, uint32_t turn) {
  if (tiling.width == 0) return RunInRange(tiling, block, turn);
  const uint64_t index = uint64_t{turn} * tiling.blocks + block;
  const uint32_t down = OGIVE_CEILING(tiling.m, kTileSide);
  const uint32_t across = OGIVE_CEILING(tiling.n, kTileSide);
  const uint64_t runs_in_row = OGIVE_CEILING(across, tiling.width);
  if (index >= down * runs_in_row) return {0, 0, 0, 0};
  const auto top = static_cast<uint32_t>(index / (kRowsInGroup * runs_in_row)) * kRowsInGroup;
  const uint32_t height = Least(kRowsInGroup, down - top);
  const auto in_group = static_cast<uint32_t>(index - top * runs_in_row);
  const uint32_t row = (top + in_group % height) * kTileSide;
  const uint32_t first = in_group / height * tiling.width;
  return {row, Least(kTileSide, tiling.m - row), first * kTileSide,
          Least(tiling.width, across - first)};
}

// m and n are at least 1, and all three are below 2^31.
inline Tiling MakeTiling(Architecture architecture, uint32_t cube_cores, uint32_t m, uint32_t n,
                         uint32_t k) {
  // Rows of 1024 bytes load at full speed. Shorter ones do well enough while x is loaded once.
  Tiling tiling = {m, n, k, 1, 0, k <= 768 ? 256U : 512U, k <= 768 ? 3U : 2U};
  const uint32_t across = OGIVE_CEILING(n, kTileSide);
  const uint64_t down = OGIVE_CEILING(m, kTileSide);
  const auto blocks_for = [&](uint64_t runs) {
    return runs < cube_cores ? static_cast<uint32_t>(runs) : cube_cores;
  };
  // Long runs are best if x's rows fit in L1, and the weight in the smallest chip's L2.
  if (k <= tiling.k_step * tiling.slots && uint64_t{n} * k <= (1 << 25)) {
    tiling.blocks = blocks_for(down * across);
    return tiling;
  }

  // Otherwise all of a run's tiles may be unfinished at once, and need a place in L0C.
  const uint32_t sum_buffers =
      architecture == Architecture::kDav3510 ? kSumBuffers950 : kSumBuffers910B;
  uint64_t least_cost = UINT64_MAX;
  for (uint32_t width = 1; width <= sum_buffers && width <= across; ++width) {
    const uint64_t runs = down * OGIVE_CEILING(across, width);
    const uint64_t cost = OGIVE_CEILING(runs, cube_cores) * (2 * width + 1);  // The 1 loads x.
    if (cost >= least_cost) continue;
    least_cost = cost;
    tiling.width = width;
    tiling.blocks = blocks_for(runs);
  }
  return tiling;
}

// The 910B's cube cores hand tiles over through global memory.
inline uint64_t WorkspaceBytes(Architecture architecture, const Tiling& tiling) {
  if (architecture == Architecture::kDav3510) return 0;
  return uint64_t{tiling.blocks} * kHandOverSlots * kTileElements * sizeof(float);
}

}  // namespace ogive::ascend::linear
