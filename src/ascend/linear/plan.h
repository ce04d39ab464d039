// How y = gelu(x * weight^T + bias) is cut up. The host plans, and every core walks the plan.
//
// y is cut into patches of 128 x 128. A job is a run of patches in one row, which share their rows
// of x. Along k the operands come in pieces, through a ring of slots in L1 for each.
#pragma once

#include <cstdint>

#include "ascend/kernel/qualifiers.h"
#include "ascend/kernel/tiling.h"

namespace ogive::ascend::linear {

constexpr uint32_t kPatch = 128;
constexpr uint32_t kPatchElements = kPatch * kPatch;
// Patches on their way from a cube core to its vector cores.
constexpr uint32_t kHandOverSlots = 2;
// Rows of patches that are finished together, so that their part of x stays in L2.
constexpr uint32_t kBandRows = 16;

// Patches that L0C holds.
constexpr uint32_t SumBuffersOf(Architecture architecture) {
  return architecture == Architecture::kDav3510 ? 4 : 2;
}

struct Tiling {
  uint32_t m, n, k;
  uint32_t blocks;  // Of one cube core and two vector cores.
  uint32_t width;   // Patches in a job. 0: each block takes one stretch of all the patches.
  uint32_t piece;   // Elements along k.
  uint32_t slots;
};

struct Job {
  uint32_t row, rows;
  uint32_t column, patches;  // No patches: there is no such job.
};

// A macro, since a function belongs either to the host or to the device.
#define OGIVE_CEILING(a, b) (((a) + (b)-1) / (b))

OGIVE_SCALAR uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }

// A block's stretch, row by row.
OGIVE_SCALAR Job JobOfStretch(const Tiling& tiling, uint32_t block, uint32_t turn) {
  const uint64_t across = OGIVE_CEILING(tiling.n, kPatch);
  const uint64_t patches = OGIVE_CEILING(tiling.m, kPatch) * across;
  const uint64_t begin = patches * block / tiling.blocks;
  const uint64_t end = patches * (block + 1) / tiling.blocks;
  const uint64_t row = begin / across + turn;
  const uint64_t first = turn == 0 ? begin : row * across;
  if (first >= end) return {0, 0, 0, 0};
  const uint64_t last = end < (row + 1) * across ? end : (row + 1) * across;
  const auto top = static_cast<uint32_t>(row * kPatch);
  return {top, Least(kPatch, tiling.m - top), static_cast<uint32_t>(first % across * kPatch),
          static_cast<uint32_t>(last - first)};
}

// Jobs of one width go down each band, then across it, and the blocks take them in turn.
OGIVE_SCALAR Job JobOf(const Tiling& tiling, uint32_t block, uint32_t turn) {
  if (tiling.width == 0) return JobOfStretch(tiling, block, turn);
  const uint64_t index = uint64_t{turn} * tiling.blocks + block;
  const uint32_t down = OGIVE_CEILING(tiling.m, kPatch);
  const uint32_t across = OGIVE_CEILING(tiling.n, kPatch);
  const uint64_t jobs_in_row = OGIVE_CEILING(across, tiling.width);
  if (index >= down * jobs_in_row) return {0, 0, 0, 0};
  const auto top = static_cast<uint32_t>(index / (kBandRows * jobs_in_row)) * kBandRows;
  const uint32_t height = Least(kBandRows, down - top);
  const auto in_band = static_cast<uint32_t>(index - top * jobs_in_row);
  const uint32_t row = (top + in_band % height) * kPatch;
  const uint32_t first = in_band / height * tiling.width;
  return {row, Least(kPatch, tiling.m - row), first * kPatch, Least(tiling.width, across - first)};
}

// m and n are at least 1, and all three are below 2^31.
inline Tiling MakeTiling(Architecture architecture, uint32_t cube_cores, uint32_t m, uint32_t n,
                         uint32_t k) {
  // Rows of 1024 bytes load at full speed. Shorter ones do well enough while x is loaded once.
  Tiling tiling = {m, n, k, 1, 0, k <= 768 ? 256U : 512U, k <= 768 ? 3U : 2U};
  const uint32_t across = OGIVE_CEILING(n, kPatch);
  const uint64_t down = OGIVE_CEILING(m, kPatch);
  const auto blocks_for = [&](uint64_t jobs) {
    return jobs < cube_cores ? static_cast<uint32_t>(jobs) : cube_cores;
  };
  // Long jobs are best if x's rows fit in L1, and the weight in the smallest chip's L2.
  if (k <= tiling.piece * tiling.slots && uint64_t{n} * k <= (1 << 25)) {
    tiling.blocks = blocks_for(down * across);
    return tiling;
  }

  // Otherwise all of a job's patches may be unfinished at once, and need a place in L0C.
  uint64_t least_cost = UINT64_MAX;
  for (uint32_t width = 1; width <= SumBuffersOf(architecture) && width <= across; ++width) {
    const uint64_t jobs = down * OGIVE_CEILING(across, width);
    const uint64_t cost = OGIVE_CEILING(jobs, cube_cores) * (2 * width + 1);  // The 1 loads x.
    if (cost >= least_cost) continue;
    least_cost = cost;
    tiling.width = width;
    tiling.blocks = blocks_for(jobs);
  }
  return tiling;
}

// The 910B's cube cores hand patches over through global memory.
inline uint64_t WorkspaceBytes(Architecture architecture, const Tiling& tiling) {
  if (architecture == Architecture::kDav3510) return 0;
  return uint64_t{tiling.blocks} * kHandOverSlots * kPatchElements * sizeof(float);
}

}  // namespace ogive::ascend::linear
