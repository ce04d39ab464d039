// Where a core's range and its tiles start and end.
#pragma once

#include <cstdint>

#include "qualifiers.h"
#include "tiling.h"

namespace ogive::ascend {

OGIVE_SCALAR uint64_t RangeStart(const Tiling& tiling, uint32_t core) {
  const uint32_t group = core >> tiling.group_bits;
  const uint32_t lag = group * core - (group * (group + 1) / 2 << tiling.group_bits);
  const uint32_t uneven = core * tiling.first - lag * tiling.step;  // Of all the earlier cores.
  const uint32_t longer = core < tiling.longer ? core : tiling.longer;
  const uint64_t units = (uneven + kWholeUnit / 2) / kWholeUnit + longer;
  const uint64_t start = core * tiling.even + units * tiling.unit;
  return start < tiling.count ? start : tiling.count;
}

OGIVE_SCALAR uint32_t TileLength(const Tiling& tiling, uint64_t start, uint64_t end) {
  if (tiling.cuts_rows != 0) {
    const uint64_t row_end = (start / tiling.columns + 1) * tiling.columns;
    end = end < row_end ? end : row_end;
  }
  return end - start < tiling.tile ? static_cast<uint32_t>(end - start) : tiling.tile;
}

// What a tile takes up on the chip, where each of its rows starts a new block.
template <uint32_t kElementBytes>
OGIVE_SCALAR uint32_t PaddedLength(const Tiling& tiling, uint32_t length) {
  constexpr uint32_t kBlock = kBlockBytes / kElementBytes;
  if (tiling.whole_rows == 0) return length;
  const auto columns = static_cast<uint32_t>(tiling.columns);
  return length / columns * ((columns + kBlock - 1) / kBlock * kBlock);
}

}  // namespace ogive::ascend
