// What the cube core's calls share.
#pragma once

#include <cstdint>

#include "calls/common/memory_rules.h"
#include "core/guarded_memory.h"

namespace ascsim {

inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalBytes = kFractalRows * kBlockBytes;

constexpr uint32_t FractalsFor(uint32_t rows) { return (rows + kFractalRows - 1) / kFractalRows; }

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
