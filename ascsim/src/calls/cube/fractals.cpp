#include "calls/cube/fractals.h"

#include <fmt/format.h>

#include <utility>

#include "core/block_memory.h"

namespace ascsim {
namespace {

uint32_t AlignmentOf(Space space, bool is_write) {
  if (space == Space::kBias) return 64;
  if (space == Space::kFixpipe) return is_write ? 128 : kBlockBytes;
  if (space == Space::kL0C) return is_write ? kResultFractalBytes : 64;
  return space == Space::kL0A || space == Space::kL0B ? kFractalBytes : kBlockBytes;
}

}  // namespace

std::string_view Name(CubeType type) {
#define ASCSIM_NAME(id, T) #T,
  constexpr std::string_view kNames[] = {ASCSIM_CUBE_TYPES(ASCSIM_NAME) "another type"};
#undef ASCSIM_NAME
  const std::string_view name = kNames[static_cast<int>(type)];
  return name.substr(name.rfind(':') + 1);
}

Access GridIn(Core& core, Call call, const char* operand, bool is_write, Space space,
              const LocalView& view, uint64_t offset, uint64_t run_bytes, Axis a, Axis b) {
  // With the finer axis inside, observers see neighbouring runs as one.
  if (a.count == 1 || (b.count > 1 && b.stride < a.stride)) std::swap(a, b);
  const Access access{space,     is_write, view.address + offset,
                      run_bytes, a.count,  a.stride,
                      b.count,   b.stride, operand};
  RequireAligned(core, call, operand, view, AlignmentOf(space, is_write));
  RequireInBuffer(core, call, access, view);
  return access;
}

void RequireRange(Call call, const char* field, uint64_t value, uint64_t least, uint64_t most) {
  if (value >= least && value <= most) return;
  Fail(FindingId::kUnsupportedOnChip, call.where,
       fmt::format("{} is given {} = {}; it takes {} to {}", call.name, field, value, least, most));
}

void PassUnitFlags(Core& core, Call call, const Access& results, uint8_t unit_flag) {
  if (unit_flag == 0) return;
  RequireRange(call, "unitFlag", unit_flag, kUnitFlagKeep, kUnitFlagFlip);
  auto& flags = core.block_memory().unit_flags;
  const auto before = flags;
  for (uint32_t run = 0; run < results.runs; ++run) {
    const uint64_t begin = results.address + run * results.run_stride;
    for (uint64_t at = begin / kResultFractalBytes;
         at * kResultFractalBytes < begin + results.run_bytes; ++at) {
      if (unit_flag == kUnitFlagFlip) flags[at] = results.is_write;
      if (before[at] != results.is_write) continue;
      Fail(FindingId::kDeadlock, call.where,
           fmt::format("{} waits for ever for the unit flag of L0C offset {:#x}, which {}",
                       call.name, at * kResultFractalBytes,
                       results.is_write ? "no Fixpipe has cleared" : "no Mmad has set"),
           "give unitFlag = 3 to the last Mmad and the Fixpipe of each block, and 2 to the rest");
    }
  }
}

}  // namespace ascsim
