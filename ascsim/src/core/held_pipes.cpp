#include "core/held_pipes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/block_scheduler.h"

namespace ascsim {
namespace {

// A card's issue queues are far shorter; once one is full, the scalar unit stalls.
constexpr size_t kMostPutOff = 4096;

}  // namespace

void HeldPipes::Await(Pipe pipe, std::function<bool()> is_raised, std::function<void()> take) {
  core_.IssueReferences();
  Add({pipe, std::move(take), std::move(is_raised)});
  Release(/*must=*/pipe == Pipe::kScalar);
}

void HeldPipes::PutOff(Pipe pipe, std::function<void()> call) {
  Add({pipe, [this, call = std::move(call), then = core_.registers()] {
         const CoreRegisters now = std::exchange(core_.registers(), then);
         call();
         core_.registers() = now;
       }});
}

void HeldPipes::Add(Work work) {
  held_.set(static_cast<size_t>(work.pipe));
  queue_.push_back(std::move(work));
  if (queue_.size() > kMostPutOff) Drain();
}

bool HeldPipes::WaitsForHeldWork(const Instruction& instruction) const {
  const bool locks = instruction.kind == InstructionKind::kLock;
  if (!locks && instruction.kind != InstructionKind::kWaitFlag) return false;
  return std::ranges::any_of(queue_, [&](const Work& work) {
    if (!work.hand_over || work.hand_over->flag.id != instruction.flag.id) return false;
    if (work.hand_over->kind == InstructionKind::kUnlock) return locks;
    return !locks && work.pipe == instruction.flag.from &&
           work.hand_over->flag.to == instruction.flag.to;
  });
}

bool HeldPipes::Intercept(const Instruction& instruction) {
  const bool is_held = Holds(instruction.pipe) || WaitsForHeldWork(instruction);
  if (instruction.pipe == Pipe::kAll || (is_held && instruction.pipe == Pipe::kScalar)) {
    Drain();
    return false;
  }
  if (!is_held) {
    // Auto-sync may make a scalar access wait for a copy that has been put off.
    if (instruction.kind == InstructionKind::kScalarAccess) Release(/*must=*/false);
    return false;
  }
  if (instruction.accesses.empty() && instruction.kind != InstructionKind::kVectorFunction) {
    Work work{instruction.pipe, [this, instruction] { core_.Issue(instruction); }};
    if (instruction.kind == InstructionKind::kSetFlag ||
        instruction.kind == InstructionKind::kUnlock) {
      work.hand_over = instruction;
    }
    Add(std::move(work));
    return true;
  }
  if (Release(/*must=*/false)) return false;
  // Its values are about to be computed too early. Going on shows whether the flag ever comes.
  Add({instruction.pipe, [name = instruction.name, where = instruction.where] {
         Fail(FindingId::kNotModelled, where,
              fmt::format("{} waits for a cross-core flag that depends on a later line of this "
                          "core; the model can put off only copies and flags",
                          name),
              "move the CrossCoreSetFlag that the other core needs before this line");
       }});
  return true;
}

bool HeldPipes::Release(bool must) {
  while (!queue_.empty()) {
    const std::function<bool()>& is_raised = queue_.front().is_raised;
    if (is_raised && !is_raised()) {
      BlockScheduler& scheduler = core_.scheduler();
      if (must) {
        scheduler.WaitUntil(core_.index(), is_raised);
      } else if (!scheduler.Yield(core_.index(), is_raised)) {
        held_.reset();
        for (const Work& work : queue_) held_.set(static_cast<size_t>(work.pipe));
        return false;
      }
    }
    const Work work = std::move(queue_.front());
    queue_.pop_front();
    is_releasing_ = true;
    work.run();
    is_releasing_ = false;
  }
  held_.reset();
  return true;
}

}  // namespace ascsim
