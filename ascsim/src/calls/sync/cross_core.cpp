// SyncAll and the cross-core flags.
#include <fmt/format.h>

#include "calls/common/type_rules.h"
#include "calls/sync/sync.h"
#include "core/block_scheduler.h"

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
  if (launch.blocks > launch.BlocksAtOnce()) {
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

// False if the signal never comes.
bool Receive(Core& core, Call call, Pipe pipe, uint32_t counter) {
  const auto is_raised = [&] { return core.signals().Count(core.index(), counter) > 0; };
  core.Reach(call.where);
  if (!is_raised() && !core.scheduler().WaitUntil(core.index(), is_raised)) return false;
  Instruction instruction = InstructionOf(call, InstructionKind::kAwaitSignal, pipe);
  instruction.signal = core.signals().Take(core.index(), counter);
  core.Issue(instruction);
  return true;
}

// Receivers get their turn at once, as they would if they were never the slower side.
void LetReceiversRun(Core& core) {
  const Launch& launch = core.launch();
  const uint32_t last = (launch.BlockOf(core.index()) + 1) * launch.mix.size() - 1;
  core.scheduler().WaitUntil(core.index(), [&] { return core.scheduler().HasStarted(last); });
}

}  // namespace

void SyncCores(Call call, int32_t cores, bool vector_cores_only) {
  Core& core = Core::Current();
  const Launch& launch = core.launch();
  const auto takes_part = [&](uint32_t other) {
    return !vector_cores_only || !launch.IsCube(other);
  };
  if (!takes_part(core.index())) return;
  const SignalRoute route = AmongAll(core, call, kSyncAllCounter, takes_part);
  if (cores != 0 && cores != std::ssize(route.senders)) {
    NotModelled({"SyncAll among only some of the blocks", call.where});
  }
  Send(core, call, Pipe::kAll, route);
  if (!Receive(core, call, Pipe::kScalar, kSyncAllCounter)) {
    Fail(FindingId::kDeadlock, call.where, "SyncAll waits for a block that has already returned",
         "make every block call SyncAll the same number of times");
  }
}

void SignalCores(Call call, uint8_t mode, pipe_t pipe, uint16_t id) {
  Core& core = Core::Current();
  if (pipe == PIPE_ALL || (pipe == PIPE_S && mode != kCubeAndOneVector) ||
      !core.Has(PipeOf(pipe))) {
    Fail(FindingId::kFlagMisuse, call.where,
         fmt::format("{} cannot follow that pipe on {}", call.name, core.name()),
         "name the pipe that last touches the data: PIPE_FIX on a cube core, say, or PIPE_MTE3");
  }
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
  if (Receive(core, call, held, (is_for_pair ? kFirstPairCounter : 0) + id % ids)) return;
  std::vector notes = {core.name()};
  if (held != Pipe::kScalar) {
    notes.emplace_back("the model holds the whole core here; a card would go on with other pipes");
  }
  Fail(FindingId::kDeadlock, call.where,
       fmt::format("{} waits for ever for flag {}", call.name, id),
       "pair it with a CrossCoreSetFlag; in mode 2 a cube core needs one from each vector core",
       std::move(notes));
}

}  // namespace ascsim
