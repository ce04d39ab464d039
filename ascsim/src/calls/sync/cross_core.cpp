// SyncAll and the cross-core flags.
#include <fmt/format.h>

#include <functional>
#include <utility>

#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "calls/sync/sync.h"
#include "core/block_scheduler.h"
#include "core/held_pipes.h"

namespace ascsim {
namespace {

enum Mode : uint8_t { kSameKind = 0, kVectorPair = 1, kCubeAndVectors = 2, kCubeAndOneVector = 4 };

constexpr uint32_t kFlagIds = 16;
constexpr size_t kHighestCount = 15;
// Mode 4 has counters of its own, 16 for each vector core, and SyncAll is kept apart from all.
constexpr uint32_t kFirstPairCounter = kFlagIds;
constexpr uint32_t kSyncAllCounter = 3 * kFlagIds;

template <class Predicate>
SignalRoute AmongAll(const Core& core, Call call, uint32_t counter, Predicate takes_part) {
  const Launch& launch = core.launch();
  if (launch.blocks > launch.BlocksAtOnce() &&
      (takes_part(launch.cores() - 1) || takes_part(launch.cores() - launch.mix.size()))) {
    Fail(FindingId::kDeadlock, call.where,
         fmt::format("{} waits for {} blocks, but {} runs only {} at a time", call.name,
                     launch.blocks, core.chip().name, launch.BlocksAtOnce()),
         "launch no more blocks than the chip has cores for");
  }
  std::vector<uint32_t> cores;
  for (uint32_t other = 0; other < launch.cores(); ++other) {
    if (takes_part(other)) cores.push_back(other);
  }
  return {cores, cores, counter, true};
}

SignalRoute RouteOf(const Core& core, Call call, uint8_t mode, uint16_t id) {
  const Launch& launch = core.launch();
  const uint32_t counter = id % kFlagIds;
  if (mode == kSameKind) {
    return AmongAll(core, call, counter,
                    [&](uint32_t other) { return launch.IsCube(other) == core.is_cube(); });
  }
  if (mode != kVectorPair && mode != kCubeAndVectors && mode != kCubeAndOneVector) {
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} is given mode {}; the modes are 0, 1, 2 and 4", call.name, mode));
  }
  if (launch.mix.cube == 0 || launch.mix.vector < (mode == kCubeAndOneVector ? 2 : 1) ||
      (mode == kVectorPair && core.is_cube())) {
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} in mode {} has no core to signal", call.name, mode),
         mode == kVectorPair && core.is_cube() ? "call it under if ASCEND_IS_AIV"
                                               : "mark the kernel __mix__(1, 2)");
  }
  const uint32_t cube = core.index() - launch.CoreInBlock(core.index());
  std::vector<uint32_t> vectors(launch.mix.vector, cube + 1);
  vectors.back() = cube + launch.mix.vector;
  if (mode == kVectorPair) return {vectors, vectors, counter};
  if (mode == kCubeAndVectors) {
    return core.is_cube() ? SignalRoute{{cube}, vectors, counter}
                          : SignalRoute{vectors, {cube}, counter};
  }
  Require3510(core, call, " in mode 4");
  if (core.is_cube()) return {{cube}, {vectors[id / kFlagIds % 2]}, kFirstPairCounter + counter};
  const uint32_t bank = core.index() - vectors[0];
  return {{core.index()}, {cube}, kFirstPairCounter + bank * kFlagIds + counter};
}

void Send(Core& core, Call call, Pipe pipe, const SignalRoute& route) {
  Instruction instruction = InstructionOf(call, InstructionKind::kSignal, pipe);
  instruction.signal = core.signals().Send(core.index(), route, call.where);
  core.Issue(instruction);
}

// `fail` is called if the signal never comes.
void Receive(Core& core, Call call, Pipe pipe, uint32_t counter, std::function<void()> fail) {
  const auto is_raised = [&core, counter] {
    return core.signals().Count(core.index(), counter) > 0;
  };
  core.Reach(call.where);
  core.held_pipes().Await(pipe, is_raised, [=, &core, fail = std::move(fail)] {
    if (!is_raised()) fail();
    Instruction instruction = InstructionOf(call, InstructionKind::kAwaitSignal, pipe);
    instruction.signal = core.signals().Take(core.index(), counter);
    core.Issue(instruction);
  });
}

void Meet(Core& core, Call call, const SignalRoute& route, Pipe sender, Pipe receiver) {
  core.held_pipes().Drain();
  Send(core, call, sender, route);
  Receive(core, call, receiver, route.counter, [call] {
    Fail(FindingId::kDeadlock, call.where, "SyncAll waits for a block that has already returned",
         "make every block call SyncAll the same number of times");
  });
}

// Each core counts its meetings in 32 bytes of the workspace, and waits for the others' counts.
void CheckWorkspace(Core& core, Call call, const GlobalView& workspace, size_t cores) {
  Access access =
      DenseAccess("gmWorkspace", false, workspace.address, cores * kBlockBytes, Space::kGlobal);
  RequireInAllocation(core, call, access, workspace);
  if (!core.computes_values()) return;
  for (uint64_t at = 0; at + sizeof(int32_t) <= access.run_bytes; at += kBlockBytes) {
    const int32_t count = *reinterpret_cast<const int32_t*>(workspace.address + at);
    if (count == kPoisonWord) FailAsUncleared(core, call);
    if (count == 0) continue;
    core.Report(FindingId::kUninitialized, Severity::kError, call.where,
                fmt::format("{} counts from zero in its workspace, which holds {} at byte {}",
                            call.name, count, at),
                "fill the workspace with zeros, and use it for nothing else");
    return;
  }
}

// The other side may cut its id in the same way, so this alone changes nothing.
void WarnOfWideId(Core& core, Call call, uint8_t mode, uint16_t id) {
  const uint32_t ids = mode == kCubeAndOneVector && core.is_cube() ? 2 * kFlagIds : kFlagIds;
  if (id < ids) return;
  core.Report(
      FindingId::kNarrowing, Severity::kWarning, call.where,
      fmt::format("{} does not fit flagId of {}, which uses flag {}", id, call.name, id % ids),
      fmt::format("use an id below {}", ids));
}

// Receivers get their turn at once, as they would if they were never the slower side.
void LetReceiversRun(Core& core) {
  const Launch& launch = core.launch();
  const uint32_t last = (launch.BlockOf(core.index()) + 1) * launch.mix.size() - 1;
  core.scheduler().WaitUntil(core.index(), [&] { return core.scheduler().HasStarted(last); });
}

}  // namespace

void SyncCores(Call call, bool vector_cores_only, pipe_t sender, pipe_t receiver) {
  Core& core = Core::Current();
  const auto takes_part = [&](uint32_t other) {
    return !vector_cores_only || !core.launch().IsCube(other);
  };
  if (!takes_part(core.index())) return;
  if (sender != PIPE_ALL || receiver != PIPE_ALL) Require3510(core, call, " with a SyncAllConfig");
  if (!vector_cores_only) sender = receiver = PIPE_ALL;
  Meet(core, call, AmongAll(core, call, kSyncAllCounter, takes_part), PipeOf(sender),
       receiver == PIPE_ALL ? Pipe::kScalar : PipeOf(receiver));
}

void SyncCoresInMemory(Call call, const GlobalView& workspace, const LocalView& scratch,
                       int32_t cores) {
  Core& core = Core::Current();
  if (core.is_cube()) return;
  const Launch& launch = core.launch();
  const int64_t all = int64_t{launch.blocks} * launch.mix.vector;
  if (cores < 0 || cores > all) {
    Fail(FindingId::kDeadlock, call.where,
         fmt::format("{} waits for {} vector cores, and the launch has {}", call.name, cores, all),
         "leave usedCores out, or launch as many");
  }
  const auto takes_part = [&](uint32_t other) {
    return !launch.IsCube(other) && launch.IndexInKind(other) < (cores != 0 ? cores : all);
  };
  if (!takes_part(core.index())) return;
  const SignalRoute route = AmongAll(core, call, kSyncAllCounter, takes_part);
  RequireOperand(
      core, call,
      DenseAccess("ubWorkspace", true, scratch.address, route.senders.size() * kBlockBytes),
      scratch);
  CheckWorkspace(core, call, workspace, route.senders.size());
  Meet(core, call, route, Pipe::kAll, Pipe::kScalar);
}

void SignalCores(Call call, uint8_t mode, pipe_t pipe, uint16_t id) {
  Core& core = Core::Current();
  if (pipe == PIPE_ALL || (pipe == PIPE_S && mode != kCubeAndOneVector) ||
      !core.Has(PipeOf(pipe))) {
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} cannot follow that pipe on {}", call.name, core.name()),
         "name the pipe that last touches the data: PIPE_FIX on a cube core, say, or PIPE_MTE3");
  }
  if (core.held_pipes().Holds(PipeOf(pipe))) {
    return core.held_pipes().PutOff(PipeOf(pipe), [=] { SignalCores(call, mode, pipe, id); });
  }
  WarnOfWideId(core, call, mode, id);
  const SignalRoute route = RouteOf(core, call, mode, id);
  Send(core, call, PipeOf(pipe), route);
  for (const uint32_t receiver : route.receivers) {
    if (core.signals().Count(receiver, route.counter) <= kHighestCount) continue;
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} raises flag {} of {} a 16th time with no wait, and its counter holds 15",
                     call.name, id, core.launch().NameOf(receiver)),
         "make the sender wait for an answer before it goes so far ahead");
  }
  LetReceiversRun(core);
}

void AwaitCores(Call call, uint8_t mode, pipe_t pipe, uint16_t id) {
  Core& core = Core::Current();
  // 2201 ignores both template arguments, and holds back every later instruction.
  const Pipe held = core.features().cross_core_wait_holds_one_pipe ? PipeOf(pipe) : Pipe::kScalar;
  if (held == Pipe::kAll || !core.Has(held)) {
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} cannot hold that pipe on {}", call.name, core.name()),
         "name the pipe that first touches the data");
  }
  const bool is_for_pair =
      core.features().has_flags_for_one_vector_core && mode == kCubeAndOneVector;
  const uint32_t ids = is_for_pair && core.is_cube() ? 2 * kFlagIds : kFlagIds;
  Receive(core, call, held, (is_for_pair ? kFirstPairCounter : 0) + id % ids, [=, &core] {
    Fail(FindingId::kDeadlock, call.where,
         fmt::format("{} waits for ever for flag {}", call.name, id),
         "pair it with a CrossCoreSetFlag; in mode 2 a cube core needs one from each vector core",
         {core.name()});
  });
}

}  // namespace ascsim
