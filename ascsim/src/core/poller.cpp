#include "core/poller.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/block_scheduler.h"

namespace ascsim {
namespace {

constexpr size_t kMostReads = 1024;  // In one pass of a loop.
constexpr uint64_t kMostIdlePolls = 1 << 14;
constexpr uint64_t kLongestTurn = 256;
constexpr uint64_t kMostEqualPasses = 64;

}  // namespace

Poller::Loop Poller::Enter(Loop loop) {
  core_.IssueReferences();
  if (loop_.polling == Polling::kNone) reads_.clear();
  return std::exchange(loop_, loop);
}

void Poller::Poll(std::span<const Access> accesses, SourceLine where) {
  const auto global = std::ranges::find_if(accesses, [](const Access& access) {
    return access.space == Space::kGlobal && !access.is_write;
  });
  if (global == accesses.end()) return;
  const Read read{global->address, where.line};
  if (std::ranges::find(reads_, read) == reads_.end()) {
    if (reads_.size() == kMostReads) reads_.clear();
    reads_.push_back(read);
    return;
  }
  equal_passes_ = reads_ == last_reads_ ? equal_passes_ + 1 : 0;
  last_reads_.swap(reads_);
  reads_ = {read};

  // Giving way is dear, and of no use while nobody writes, so it becomes rarer.
  const uint64_t idle = ++context_.idle_polls;
  if (idle < next_yield_ && next_yield_ <= 2 * idle) return;
  core_.Reach(where);
  const uint64_t writes = context_.global_writes;
  if (core_.scheduler().Poll(core_.index(), [&] { return context_.global_writes != writes; })) {
    next_yield_ = 0;
    return;
  }
  next_yield_ = context_.idle_polls + std::min(context_.idle_polls / 2, kLongestTurn);
  if (idle < kMostIdlePolls || equal_passes_ < kMostEqualPasses || loop_.is_bounded) return;
  const Launch& launch = core_.launch();
  std::vector notes = {core_.name()};
  if (!core_.scheduler().HasStarted(launch.cores() - 1)) {
    notes.push_back(fmt::format("{} runs {} blocks at a time, so the rest of the {} cannot start",
                                core_.chip().name, launch.BlocksAtOnce(), launch.blocks));
  }
  Fail(FindingId::kDeadlock, where,
       "this loop waits for ever for a value in global memory that no running core writes",
       "check the flag's address and value, and that its writer gets as far as writing it",
       std::move(notes));
}

}  // namespace ascsim
