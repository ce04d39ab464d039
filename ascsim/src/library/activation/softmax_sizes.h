// The scratch of the softmax calls, in floats. dav-2201 takes as many rows at a time as there is
// room for, and dav-3510 takes them all.
#pragma once

#include <cstdint>

#include "ascsim/library/softmax.h"
#include "library/common/host.h"

namespace ascsim::library {

struct SoftmaxScratch {
  // What the host is told.
  ScratchBytes Planned(bool has_registers) const {
    return {sizeof(float) * (has_registers ? in_registers : fewest_rows * for_each_row),
            sizeof(float) * rows * for_each_row};
  }

  uint64_t rows;
  uint64_t for_each_row;
  uint64_t in_registers;
  uint64_t fewest_rows = 1;
};

inline constexpr uint64_t kRepeatFloats = kRepeatBytes / sizeof(float);

inline SoftmaxScratch PlainScratch(uint64_t rows, uint64_t columns, uint32_t element_bytes) {
  const uint64_t block = BlockOf(element_bytes);
  return {rows, block + columns + kRepeatFloats,
          std::max(rows * (8 + columns) + 4 * kRepeatFloats + RoundUp(rows, 8),
                   rows * (block + columns))};
}

inline SoftmaxScratch FlashScratch(uint64_t rows, uint64_t columns, uint32_t element_bytes,
                                   bool updates) {
  const uint64_t block = BlockOf(element_bytes);
  if (!updates) return PlainScratch(rows, columns, element_bytes);
  return {rows, 4 * block + 2 * columns, rows * (block + columns)};
}

inline SoftmaxScratch FlashV2Scratch(uint64_t rows, uint64_t columns, uint32_t element_bytes,
                                     uint32_t sum_bytes, bool updates, bool is_basic_block) {
  sum_bytes = kBlockBytes / BlockOf(sum_bytes);
  is_basic_block &= columns % kRepeatFloats == 0;
  SoftmaxScratch scratch = PlainScratch(rows, columns, sum_bytes);
  scratch.for_each_row = FlashV2Floats(columns, element_bytes, sum_bytes, is_basic_block);
  scratch.fewest_rows = is_basic_block ? 8 : 1;
  if (!updates) return scratch;
  const uint64_t blocks = rows * BlockOf(sum_bytes);
  scratch.in_registers = RoundUp(rows, kRepeatFloats) + 2 * blocks;
  if (element_bytes == 2) {
    scratch.in_registers +=
        RoundUp(rows, kRepeatFloats) + rows * columns + (sum_bytes == 2 ? 0 : blocks);
  }
  return scratch;
}

inline SoftmaxScratch FlashV3Scratch(uint64_t rows, uint64_t columns, uint32_t sum_bytes,
                                     bool updates) {
  const uint64_t block = BlockOf(sum_bytes);
  return {rows, 5 * block + 2 * columns + kRepeatFloats,
          rows * (kRepeatFloats + columns + (updates ? block : 0))};
}

inline SoftmaxScratch GradScratch(uint64_t rows, uint64_t columns, uint32_t element_bytes,
                                  bool is_front) {
  const uint64_t block = BlockOf(element_bytes);
  const uint64_t arrays =
      element_bytes == 2 ? 2 * block + 3 * columns : (is_front ? 1 : 2) * block + columns;
  return {rows, arrays + kRepeatFloats, (is_front ? 1 : 2) * RoundUp(rows, kRepeatFloats)};
}

}  // namespace ascsim::library
