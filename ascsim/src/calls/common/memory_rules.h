// Where an operand may lie. What the kernel survives is reported; the rest ends the launch.
#pragma once

#include <cstdint>
#include <optional>

#include "ascsim/membase/operands.h"
#include "core/core.h"

namespace ascsim {

// The first byte after the last one that the access touches.
inline uint64_t EndOf(const Access& access) {
  return access.address + (access.repeats - 1) * access.repeat_stride +
         (access.runs - 1) * access.run_stride + access.run_bytes;
}

inline Access DenseAccess(const char* operand, bool is_write, uint64_t address, uint64_t bytes,
                          Space space = Space::kUnified) {
  return {.space = space,
          .is_write = is_write,
          .address = address,
          .run_bytes = bytes,
          .operand = operand};
}

// kGlobal for the positions that are not modelled.
constexpr Space SpaceOf(AscendC::TPosition position) {
  using enum AscendC::TPosition;
  if (position == VECIN || position == VECOUT || position == VECCALC) return Space::kUnified;
  if (position == A1 || position == B1 || position == C1 || position == TSCM) return Space::kL1;
  if (position == C2 || position == C2PIPE2GM)
    return position == C2 ? Space::kBias : Space::kFixpipe;
  if (position == A2 || position == B2) return position == A2 ? Space::kL0A : Space::kL0B;
  return position == CO1 ? Space::kL0C : Space::kGlobal;
}

Space RequireModelledPosition(Call call, AscendC::TPosition position);
// For a new buffer that ends at `end`. `is_placed`: the author chose its address.
void RequireRoom(Core& core, Call call, Space space, uint64_t begin, uint64_t end,
                 bool is_placed = false);
void RequireAligned(Core& core, Call call, const char* operand, const LocalView& view,
                    uint32_t alignment = kBlockBytes);
void RequireInBuffer(Core& core, Call call, const Access& access, const LocalView& view);

// For one element, whose index may have gone below zero.
void RequireAfterStart(Core& core, Call call, const Access& access, const LocalView& view);

// Defined beside the queues, whose state it reads.
void WarnIfFreed(Core& core, Call call, const char* operand, const LocalView& view);

inline void RequireOperand(Core& core, Call call, const Access& access, const LocalView& view) {
  RequireAligned(core, call, access.operand, view);
  RequireInBuffer(core, call, access, view);
}

// A load may start less than a block before its allocation, to shift the data. The vendor's own
// operators do, and then overwrite the first elements.
struct EarlyStart {
  uint64_t bytes;
  Finding warning;
};
std::optional<EarlyStart> StartBeforeAllocation(Core& core, Call call, const GlobalView& view,
                                                uint64_t bytes);

// Gives the address at which the allocation ends, and cuts the access short if it goes further
// than the allocation's padding.
uint64_t RequireInAllocation(Core& core, Call call, Access& access, const GlobalView& view);

}  // namespace ascsim
