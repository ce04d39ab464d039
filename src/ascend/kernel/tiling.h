// What the host tells a kernel: each core's range of the elements, and how to cut it into tiles.
#pragma once

#include <cstdint>

namespace ogive::ascend {

enum class Architecture : uint16_t { kDav2201 = 2201, kDav3510 = 3510 };

constexpr uint32_t kBlockBytes = 32;  // On-chip addresses and plain copies come in these.
constexpr uint32_t kWholeUnit = 256;  // An uneven split is in fixed point, in 1/256 of a unit.

// A core's range is the sum of an even and an uneven part. Lengths are in elements.
struct Tiling {
  uint64_t count;
  uint64_t even;             // Every core takes this many.
  uint32_t unit;             // Ranges start at multiples of this.
  uint32_t first;            // The uneven part of the cores that start first, in fixed point.
  uint32_t step;             // That of each later group is this much less.
  uint32_t tile;             // The longest tile.
  uint16_t cores;            // Blocks beyond these have no work.
  uint16_t group_bits;       // 2^group_bits cores start together.
  uint16_t longer;           // The first so many cores take one unit more.
  uint16_t bypassing_cores;  // So many at a time read past L2, when it cannot hold the tensors.
  uint64_t columns;          // The length of a row, and of the bias.
  uint32_t whole_rows;       // Not 0: a tile is whole rows, and the bias stays on the chip.
  uint32_t cuts_rows;        // Not 0: a tile is part of one row.
};

}  // namespace ogive::ascend
