// A core's walk through its share of a Tiling.
#pragma once

#include <cstdint>

#include "qualifiers.h"
#include "tiling.h"

namespace ogive::ascend {

// `rows` runs of `width` elements. They adjoin in global memory, and lie `pitch` apart on the chip.
struct Tile {
  uint64_t offset;
  uint32_t rows;
  uint32_t width;
  uint32_t pitch;
};

// The elements that a core has yet to take.
struct Slice {
  uint64_t begin;
  uint64_t end;
};

template <Path kPath>
OGIVE_SCALAR uint64_t StartOf(const Tiling& tiling, uint32_t core) {
  uint64_t start = 0;
  if constexpr (kPath != Path::kMedium) {
    const uint32_t fractions = core * tiling.lead - core * (core - 1) / 2 * tiling.taper;
    start = ((fractions + (1U << kFractionBits) / 2) >> kFractionBits) * tiling.grain;
  }
  if constexpr (kPath != Path::kDirect) {
    const uint64_t longer_before = core < tiling.longer ? core : tiling.longer;
    start += core * tiling.share + longer_before * tiling.grain;
  }
  return start;
}

template <Path kPath>
OGIVE_SCALAR Slice SliceOf(const Tiling& tiling, uint32_t core) {
  const uint64_t next = StartOf<kPath>(tiling, core + 1);
  return {StartOf<kPath>(tiling, core), next < tiling.count ? next : tiling.count};
}

template <uint32_t kElementBytes>
OGIVE_SCALAR uint32_t PitchOf(uint32_t width) {
  constexpr uint32_t kBlock = kBlockBytes / kElementBytes;
  return (width + kBlock - 1) / kBlock * kBlock;
}

// Takes the next tile off the front of a slice that is not empty.
template <uint32_t kElementBytes, bool kHasBias>
OGIVE_SCALAR Tile TakeTile(const Tiling& tiling, Slice& slice) {
  const uint64_t offset = slice.begin;
  uint64_t length = slice.end - offset < tiling.tile ? slice.end - offset : tiling.tile;
  if (kHasBias && tiling.whole_rows == 0) {
    const uint64_t rest_of_row = tiling.columns - offset % tiling.columns;
    length = length < rest_of_row ? length : rest_of_row;
  }
  slice.begin += length;
  const auto width = static_cast<uint32_t>(length);
  if (kHasBias && tiling.whole_rows != 0) {
    const auto columns = static_cast<uint32_t>(tiling.columns);
    const uint32_t pitch = PitchOf<kElementBytes>(columns);
    if (pitch != columns) return {offset, width / columns, columns, pitch};
  }
  return {offset, 1, width, width};
}

}  // namespace ogive::ascend
