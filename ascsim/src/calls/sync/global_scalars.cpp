#include "ascsim/membase/global_scalars.h"

#include <fmt/format.h>

#include "ascsim/frontend_hooks.h"
#include "calls/common/memory_rules.h"
#include "calls/common/scalar_access.h"
#include "calls/common/type_rules.h"
#include "calls/sync/sync.h"

namespace ascsim {
namespace {

GlobalView ViewOf(const void* address) { return {address, reinterpret_cast<uintptr_t>(address)}; }

int32_t& WordAt(Core& core, Call call, const GlobalView& view, bool writes) {
  AccessGlobal(core, call, view, sizeof(int32_t), writes, ScalarPath::kUncached);
  return *reinterpret_cast<int32_t*>(view.address);
}

// On a card these calls move their flags with copies, between two barriers of all pipes.
void AwaitWord(Core& core, Call call, const GlobalView& view, int32_t wanted) {
  core.RequireValues(call.name, call.where);
  DrainPipe(call, PIPE_ALL);
  const hooks::LoopScope loop(/*waits=*/true, /*cleans=*/true, /*is_bounded=*/false);
  while (true) {
    const int32_t word = WordAt(core, call, view, /*writes=*/false);
    if (word == wanted) return;
    if (word == kPoisonWord) FailAsUncleared(core, call);
  }
}

void PostWord(Core& core, Call call, const GlobalView& view, int32_t value) {
  DrainPipe(call, PIPE_ALL);
  WordAt(core, call, view, /*writes=*/true) = value;
  DrainPipe(call, PIPE_ALL);
}

}  // namespace

void FailAsUncleared(const Core& core, Call call) {
  Fail(FindingId::kUninitialized, call.where,
       fmt::format("{} counts in a workspace that nothing has cleared, so cores go on too early or "
                   "never",
                   call.name),
       "fill the workspace with zeros before the launch, with aclrtMemset", {core.name()});
}

void CleanDataCache(Call call, uintptr_t address, uint64_t lines, uint64_t memory) {
  Core& core = Core::Current();
  if (memory == CACHELINE_ATOMIC) Require3510(core, call, " with CACHELINE_ATOMIC");
  if (memory == CACHELINE_UB) return;
  Instruction instruction = InstructionOf(call, InstructionKind::kScalarWork, Pipe::kScalar);
  instruction.scalar_work =
      lines == ENTIRE_DATA_CACHE ? ScalarWork::kCleanCache : ScalarWork::kCleanLine;
  instruction.line_address = address;
  core.Issue(instruction);
}

void AwaitScalarAccesses(Call call, uint8_t memory) {
  if (memory != DSB_SEQ) Core::Current().IssueScalarWork(call, ScalarWork::kDataBarrier);
}

void AccessUncached(Call call, const void* address, size_t bytes, bool writes) {
  AccessGlobal(Core::Current(), call, ViewOf(address), bytes, writes, ScalarPath::kUncached);
}

void ReadAtomically(Call call, const void* address, size_t bytes) {
  Core& core = Core::Current();
  Require3510(core, call);
  AccessGlobal(core, call, ViewOf(address), bytes, false, ScalarPath::kUncached, true);
}

void WriteAtomically(Call call, const void* address, size_t bytes) {
  AccessGlobal(Core::Current(), call, ViewOf(address), bytes, true, ScalarPath::kUncached, true);
}

void FlipBlockFlag(Call call, const GlobalView& flags, const LocalView& scratch, int32_t block,
                   int32_t event, bool vector_cores_only, bool sets) {
  Core& core = Core::Current();
  if (core.is_cube()) return;
  RequireOperand(core, call, DenseAccess("ubWorkspace", true, scratch.address, kBlockBytes),
                 scratch);
  const int64_t blocks = int64_t{core.launch().blocks} * (vector_cores_only ? 1 : 2);
  GlobalView flag = flags;
  flag.address += (blocks * event + block) * kBlockBytes;
  AwaitWord(core, call, flag, sets ? 0 : 1);
  PostWord(core, call, flag, sets ? 1 : 0);
}

// The workspace's first word counts the turns that have been taken, and a word of `scratch` this
// core's.
void TakeTurns(Call call, const GlobalView& flags, const LocalView& scratch, TurnStep step) {
  Core& core = Core::Current();
  if (core.is_cube()) return;
  const uint32_t blocks = core.launch().blocks;
  const uint32_t index = core.launch().IndexInKind(core.index());
  Access whole = DenseAccess("gmWorkspace", true, flags.address, uint64_t{blocks} * kBlockBytes,
                             Space::kGlobal);
  RequireInAllocation(core, call, whole, flags);
  auto& rounds = *static_cast<uint32_t*>(
      LocalElement(call, scratch.Advanced(whole.run_bytes), sizeof(uint32_t),
                   step == TurnStep::kAwait ? ScalarUse::kRead : ScalarUse::kWrite));
  switch (step) {
    case TurnStep::kStart:
      rounds = 0;
      return index == 0 ? PostWord(core, call, flags, 0) : DrainPipe(call, PIPE_ALL);
    case TurnStep::kAwait:
      return AwaitWord(core, call, flags, static_cast<int32_t>(rounds * blocks + index));
    case TurnStep::kPass:
      return PostWord(core, call, flags, static_cast<int32_t>(rounds++ * blocks + index + 1));
  }
}

}  // namespace ascsim
