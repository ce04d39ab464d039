// What the host tells a kernel: how the elements are dealt to cores and cut into tiles.
#pragma once

#include <cstdint>

namespace ogive::ascend {

enum class Architecture : uint16_t { kDav2201 = 2201, kDav3510 = 3510 };

// The tiling key. Each path is compiled as a kernel of its own.
enum class Path : uint8_t {
  kDirect,  // A few cores, equal shares, one tile each.
  kMedium,  // One tile a core, with the remainder spread over the first cores.
  kLarge,   // Many tiles a core; the next ones load while this one is computed.
};

constexpr uint32_t kBlockBytes = 32;  // On-chip addresses and plain copies come in these.

// All lengths count elements.
struct Tiling {
  uint64_t count;
  uint64_t share;    // What every core takes, as far as `count` goes...
  uint32_t grain;    // ...and this much more...
  uint32_t longer;   // ...on the first so many cores.
  uint64_t columns;  // The length of a bias.
  uint32_t tile;
  uint16_t whole_rows;  // Not 0: a tile is whole rows, and the bias stays on the chip.
  uint16_t bypass_l2;   // Not 0: the data is too large to be found in L2 again.
};

}  // namespace ogive::ascend
