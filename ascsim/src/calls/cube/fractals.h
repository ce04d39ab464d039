// What the cube core's calls share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "ascsim/cube/types.h"
#include "calls/common/memory_rules.h"
#include "core/guarded_memory.h"

namespace ascsim {

inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalBytes = kFractalRows * kBlockBytes;

constexpr uint32_t FractalsFor(uint32_t rows) { return (rows + kFractalRows - 1) / kFractalRows; }

// The elements in a row of a fractal: C0.
constexpr uint32_t ColumnsOfFractal(uint32_t bits) { return kBlockBytes * 8 / bits; }
constexpr uint32_t StripsFor(uint32_t columns, uint32_t bits) {
  return (columns + ColumnsOfFractal(bits) - 1) / ColumnsOfFractal(bits);
}
// Of the least square that whole fractals make, which is what the loads transpose.
constexpr uint32_t SideOfSquare(uint32_t bits) {
  return std::max(kFractalRows, ColumnsOfFractal(bits));
}

std::string_view Name(CubeType type);  // As a kernel spells it.

struct Axis {
  uint32_t count;
  int64_t stride;  // In bytes.
};

// A grid of runs that starts `offset` bytes into `view`, which must hold it and lie in `space`.
Access GridIn(Core& core, Call call, const char* operand, bool is_write, Space space,
              const LocalView& view, uint64_t offset, uint64_t run_bytes, Axis a, Axis b = {1, 0});

// Ends the launch if the value is outside what the chip's instruction can hold.
void RequireRange(Call call, const char* field, uint64_t value, uint64_t least, uint64_t most);

// Waits for the unit flags of the fractals that Mmad writes or Fixpipe reads, and flips them if the
// call's unitFlag is 3.
void PassUnitFlags(Core& core, Call call, const Access& results, uint8_t unit_flag);

}  // namespace ascsim
