// The device's global memory: a process-wide, thread-safe registry of allocations. Device
// addresses are host addresses.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/observer.h"

namespace ascsim {

// Aligned to 512 bytes, between guard pages, and poisoned. In a session that computes no values
// its pages stay untouched, so any size is cheap. Null when the host refuses the memory.
void* AllocateGlobal(uint64_t bytes, bool host_visible = false);

// False if `address` is not the start of a live allocation.
bool FreeGlobal(void* address);

// The allocation that `address` lies in, its padding and guard pages included, so that an
// overrun can be blamed on the right buffer.
std::optional<GlobalBuffer> FindGlobal(const void* address);

// Records that the host or a kernel wrote to the allocation that holds `address`.
void MarkFilled(const void* address);

// Records that a kernel would have written to it, had values been computed.
void MarkValueless(const void* address);
bool IsValueless(const void* address);

// Whether a raw pointer has stored just past the allocation's end since the last call. The model's
// own calls never do.
bool TakeOverrun(const void* address);

// Keeps `finding` with the allocation until it is freed. NoteCopiedToHost reports it if the host
// copies some of these bytes back while they still hold poison.
void HoldFinding(uint64_t address, uint64_t bytes, Finding finding);
void NoteCopiedToHost(const void* address, uint64_t bytes);

// The live allocations that were made in the calling thread's session.
std::vector<GlobalBuffer> SessionAllocations();

uint64_t AllocatedGlobalBytes();

}  // namespace ascsim
