// What the host and a kernel share: how the elements are dealt to cores and cut into tiles.
#pragma once

#include <cstdint>

namespace ogive::ascend {

enum class Architecture : uint16_t { kDav2201 = 2201, kDav3510 = 3510 };

enum class Second : uint8_t {
  kNone,    // y = f(x)
  kBias,    // y = f(x + bias), with the bias along the last axis
  kFactor,  // y = f(x) * factor
};

// What the host must know of an operator to plan its tiling.
struct Workload {
  Architecture architecture;
  Second second;
  uint32_t element_bytes;
  uint32_t capacity;      // Elements that fit in a tile.
  uint32_t tile_cycles;   // Vector cycles for a tile of any length...
  uint32_t cycles_per_k;  // ...and for each 1024 elements.
};

// The tiling key. Each path is compiled as a kernel of its own.
enum class Path : uint8_t {
  kDirect,  // A few cores, one tile each. Those that start sooner take more.
  kMedium,  // One tile a core, with the remainder spread over the first cores.
  kLarge,   // Many tiles a core; the next ones load while this one is computed.
};

constexpr uint32_t kBlockBytes = 32;  // On-chip addresses and plain copies come in these.

constexpr uint32_t kFractionBits = 8;

// Lengths count elements unless they say otherwise.
struct Tiling {
  uint64_t count;
  uint64_t columns;  // The length of a bias.
  uint64_t share;    // What every core takes, as far as `count` goes...
  uint32_t grain;    // ...and this much more...
  uint32_t longer;   // ...on the first so many cores.
  uint32_t lead;     // The first core takes so many 256ths of a grain (direct) or more (large)...
  uint32_t taper;    // ...and each next one so many fewer.
  uint32_t tile;     // No tile is longer.
  uint16_t whole_rows;       // Not 0: a tile is whole rows, and the bias stays on the chip.
  uint16_t bypassing_cores;  // So many at a time read past L2, which has no room for all.
};

}  // namespace ogive::ascend
