// The parts of a copy that the cube core's calls use too.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/core.h"

namespace ascsim {

Access CopySide(Space space, bool is_write, uint64_t address, uint32_t runs, uint64_t run_bytes,
                int64_t gap);

// True if the values are to be moved as well.
bool IssueCopy(Core& core, Call call, Pipe pipe, const Access& dst, const Access& src,
               CopyWork work);

// How many of `bytes` at `address` lie below `limit`.
inline uint64_t BytesBelow(uint64_t limit, uint64_t address, uint64_t bytes) {
  return address < limit ? std::min(bytes, limit - address) : 0;
}

// Combines with what is there if the core's copies are atomic.
void StoreToGlobal(Core& core, uint64_t address, const std::byte* from, uint64_t bytes);

}  // namespace ascsim
