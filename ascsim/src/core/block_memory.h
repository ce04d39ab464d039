#pragma once

#include <bitset>
#include <cstring>
#include <deque>
#include <memory>

#include "chips/chip.h"
#include "core/guarded_memory.h"
#include "model/observer.h"

namespace ascsim {

struct CubeState;

inline constexpr uint32_t kResultFractalBytes = 1024;

inline uint32_t CapacityOf(const Chip& chip, Space space) {
  if (space == Space::kUnified) return chip.unified_bytes;
  if (space == Space::kL1) return chip.l1_bytes;
  if (space == Space::kBias) return chip.bias_bytes;
  if (space == Space::kFixpipe) return chip.fixpipe_bytes;
  return space == Space::kL0C ? chip.l0c_bytes : chip.l0_operand_bytes;
}

// The on-chip memories of a block that has a cube core. That core writes into the Unified Buffers
// of the others, perhaps before they start, so the block owns them all.
class BlockMemory {
 public:
  explicit BlockMemory(const Launch& launch) {
    for (const Space space :
         {Space::kL1, Space::kL0A, Space::kL0B, Space::kL0C, Space::kBias, Space::kFixpipe}) {
      Add(CapacityOf(*launch.chip, space));
    }
    for (uint32_t core_in_block = 0; core_in_block < launch.mix.size(); ++core_in_block)
      Add(launch.chip->unified_bytes);
  }

  std::byte* OfCube(Space space) const { return memories_[IndexOf(space)].data(); }
  // The cube core, which is the first, has one only so that vector calls have somewhere to do
  // nothing.
  std::byte* Unified(uint32_t core_in_block) const {
    return memories_[IndexOf(Space::kFixpipe) + 1 + core_in_block].data();
  }

  // One for each fractal of L0C: set while it holds a finished result.
  std::bitset<256> unit_flags;
  std::shared_ptr<CubeState> cube_state;  // Null until a call needs it.

 private:
  static size_t IndexOf(Space space) {
    return static_cast<size_t>(space) - static_cast<size_t>(Space::kL1);
  }

  void Add(uint32_t bytes) {
    std::memset(memories_.emplace_back(bytes, 1 << 20).data(), static_cast<int>(kPoison), bytes);
  }

  std::deque<GuardedMemory> memories_;
};

}  // namespace ascsim
