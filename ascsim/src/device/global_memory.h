// The device's global memory: a process-wide, thread-safe registry of allocations. Device
// addresses are host addresses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "stream/observer.h"

namespace ascsim {

// Fresh memory holds this byte everywhere, which is NaN in every floating type.
inline constexpr std::byte kPoison{0xFF};

// Aligned to 512 bytes, between guard pages, and poisoned. In a session that computes no values
// its pages stay untouched, so any size is cheap. Null when the host refuses the memory.
void* AllocateGlobal(uint64_t bytes);

// False if `address` is not the start of a live allocation.
bool FreeGlobal(void* address);

// The allocation that `address` lies in, its padding and guard pages included, so that an
// overrun can be blamed on the right buffer.
std::optional<GlobalBuffer> FindGlobal(const void* address);

// Records that the host or a kernel wrote to the allocation that holds `address`.
void MarkFilled(const void* address);

uint64_t AllocatedGlobalBytes();

}  // namespace ascsim
