#include "calls/sync/sync.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "calls/common/type_rules.h"

namespace ascsim {
namespace {

constexpr uint8_t kUserMutexes = 28;

// False if the pipe is on the other kind of core.
bool Runs(const Core& core, Call call, Pipe pipe) {
  return core.Has(pipe) || core.Runs(call, core.is_cube() ? Unit::kVector : Unit::kCube);
}

}  // namespace

Pipe PipeOf(int pipe) {
  constexpr Pipe kPipes[] = {Pipe::kScalar, Pipe::kVector, Pipe::kCube,
                             Pipe::kMte1,   Pipe::kMte2,   Pipe::kMte3};
  if (pipe < std::ssize(kPipes)) return kPipes[pipe];
  return pipe == PIPE_FIX ? Pipe::kFix : Pipe::kAll;
}

void IssueFlag(Core& core, Call call, uint8_t event, int32_t id, bool sets, bool from_queue) {
  const Flag flag{PipeOf(event >> 4), PipeOf(event & 0xF),
                  static_cast<uint8_t>(id < 0 ? 255 : std::min(id, 255)), from_queue};
  if (flag.from == Pipe::kAll || flag.to == Pipe::kAll) {
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} needs two pipes, not PIPE_ALL", call.name));
  }
  if (!Runs(core, call, flag.from) || !Runs(core, call, flag.to)) return;
  if (flag.from == flag.to) {  // Within one pipe, a flag is a barrier.
    if (sets) core.Issue(InstructionOf(call, InstructionKind::kBarrier, flag.from));
    return;
  }
  Instruction instruction = sets ? InstructionOf(call, InstructionKind::kSetFlag, flag.from)
                                 : InstructionOf(call, InstructionKind::kWaitFlag, flag.to);
  instruction.flag = flag;
  core.Issue(instruction);
}

void AwaitVectorPipe(Core& core, Call call) {
  constexpr int32_t kToolchainFlag = 7;
  for (const bool sets : {true, false})
    IssueFlag(core, call, EventBetween(PIPE_V, PIPE_S), kToolchainFlag, sets, true);
}

void RaiseFlag(Call call, uint8_t event, int32_t id) {
  IssueFlag(Core::Current(), call, event, id, true, false);
}

void AwaitFlag(Call call, uint8_t event, int32_t id) {
  IssueFlag(Core::Current(), call, event, id, false, false);
}

void DrainPipe(Call call, pipe_t pipe) {
  if (pipe == PIPE_S) {
    Fail(FindingId::kFlagMisuse, call.where, fmt::format("{} does not take PIPE_S", call.name),
         "remove it: the scalar unit runs in order");
  }
  Core& core = Core::Current();
  if (!core.Has(PipeOf(pipe))) return;  // It has nothing to wait for.
  core.Issue(InstructionOf(call, InstructionKind::kBarrier, PipeOf(pipe)));
}

void UseMutex(Call call, pipe_t pipe, uint8_t id, bool locks) {
  Core& core = Core::Current();
  Require3510(core, call);
  if (id >= kUserMutexes || pipe == PIPE_ALL) {
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} takes one pipe and an id from 0 to 27", call.name));
  }
  if (!Runs(core, call, PipeOf(pipe))) return;
  Instruction instruction =
      InstructionOf(call, locks ? InstructionKind::kLock : InstructionKind::kUnlock, PipeOf(pipe));
  instruction.flag.id = id;
  core.Issue(instruction);
}

uint8_t TakeMutexId(Call call) {
  uint32_t& in_use = Core::Current().registers().mutexes_in_use;
  const int id = std::countr_one(in_use);
  if (id >= kUserMutexes) {
    Fail(FindingId::kFlagMisuse, call.where, "all 28 mutex ids are in use",
         "give some back with ReleaseMutexID");
  }
  in_use |= 1U << id;
  return id;
}

void ReturnMutexId(uint8_t id) {
  if (id < kUserMutexes) Core::Current().registers().mutexes_in_use &= ~(1U << id);
}

}  // namespace ascsim
