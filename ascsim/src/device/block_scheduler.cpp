#include "device/block_scheduler.h"

#include <utility>

namespace ascsim {

BlockScheduler::BlockScheduler(uint32_t blocks, std::function<void()> worker)
    : blocks_(blocks), worker_(std::move(worker)) {}

bool BlockScheduler::Run() {
  Work();
  AwaitTurn(kFinished);
  for (std::thread& thread : threads_) thread.join();
  return !aborted_;
}

bool BlockScheduler::TakeBlock(uint32_t& block) {
  if (aborted_ || next_block_ == blocks_) return false;
  block = next_block_++;
  return true;
}

bool BlockScheduler::Meet(uint32_t block) {
  waiting_.push_back(block);
  if (waiting_.size() == blocks_) released_ = std::exchange(waiting_, {});
  PassTurn();
  AwaitTurn(block);
  if (aborted_) throw Cancelled{};
  return !stranded_;
}

void BlockScheduler::Work() {
  worker_();
  PassTurn();
}

void BlockScheduler::PassTurn() {
  const std::lock_guard lock(mutex_);
  turn_ = kNobody;
  if (!aborted_ && next_block_ < blocks_) {
    threads_.emplace_back([this] {
      AwaitTurn(kNobody);
      Work();
    });
    return;
  }
  if (released_.empty() && !waiting_.empty()) {
    stranded_ = true;
    released_ = std::exchange(waiting_, {});
  }
  if (released_.empty()) {
    turn_ = kFinished;
  } else {
    turn_ = released_.front();
    released_.pop_front();
  }
  turn_changed_.notify_all();
}

void BlockScheduler::AwaitTurn(int64_t turn) {
  std::unique_lock lock(mutex_);
  turn_changed_.wait(lock, [&] { return turn_ == turn; });
}

}  // namespace ascsim
