#include "ascsim/membase/groups.h"

#include <fmt/format.h>

#include <numeric>
#include <vector>

#include "core/block_scheduler.h"
#include "core/core.h"

namespace ascsim {
namespace {

// Clear of the counters of flags.
uint32_t CounterOf(const Group& group) {
  return 1U << 31 | static_cast<uint32_t>(group.workspace >> 5);
}

std::vector<uint32_t> Members(uint32_t count) {
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void RequireMember(Call call, const Group& group, uint32_t index, uint32_t count) {
  if (index < count && group.waiters > 0) return;
  Fail(FindingId::kFlagMisuse, call.where,
       fmt::format("{} is given index {}, in a barrier of {} arrivers and {} waiters", call.name,
                   index, group.arrivers, group.waiters),
       "count the arrivers and the waiters each from zero");
}

}  // namespace

// Which cores take part is known only as they come, so their indices stand for them.
void ArriveInGroup(Call call, const Group& group, uint32_t index) {
  Core& core = Core::Current();
  if (core.is_cube()) return;
  RequireMember(call, group, index, group.arrivers);
  Instruction instruction = InstructionOf(call, InstructionKind::kSignal, Pipe::kMte3);
  instruction.signal = core.signals().Send(
      index, {Members(group.arrivers), Members(group.waiters), CounterOf(group), true}, call.where);
  core.Issue(instruction);
}

void WaitInGroup(Call call, const Group& group, uint32_t index) {
  Core& core = Core::Current();
  if (core.is_cube()) return;
  RequireMember(call, group, index, group.waiters);
  const auto is_open = [&] { return core.signals().Count(index, CounterOf(group)) > 0; };
  core.Reach(call.where);
  if (core.launch().blocks > core.launch().BlocksAtOnce() ||
      (!is_open() && !core.scheduler().WaitUntil(core.index(), is_open))) {
    Fail(FindingId::kDeadlock, call.where,
         fmt::format("{} waits for ever for {} cores to arrive", call.name, group.arrivers),
         "call Arrive once with each index, and launch no more blocks than the chip has cores for");
  }
  Instruction instruction = InstructionOf(call, InstructionKind::kAwaitSignal, Pipe::kScalar);
  instruction.signal = core.signals().Take(index, CounterOf(group));
  core.Issue(instruction);
}

}  // namespace ascsim
