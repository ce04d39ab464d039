#include "core/block_scheduler.h"

#include <algorithm>
#include <utility>

namespace ascsim {

BlockScheduler::BlockScheduler(const Launch& launch, std::function<void()> worker)
    : launch_(launch), worker_(std::move(worker)) {}

bool BlockScheduler::Run() {
  Work();
  AwaitTurn(kFinished);
  for (std::thread& thread : threads_) thread.join();
  return !aborted_;
}

bool BlockScheduler::TakeCore(uint32_t& core) {
  if (!CanStartCore() || FirstReady(/*polls=*/false) != waiting_.end()) return false;
  core = next_core_++;
  return true;
}

bool BlockScheduler::WaitUntil(uint32_t core, const std::function<bool()>& is_ready) {
  return Wait({core, is_ready});
}

bool BlockScheduler::Yield(uint32_t core, const std::function<bool()>& is_ready) {
  return Wait({core, is_ready, true});
}

bool BlockScheduler::Poll(uint32_t core, const std::function<bool()>& is_ready) {
  return Wait({core, is_ready, true, true});
}

bool BlockScheduler::Wait(const Waiter& waiter) {
  waiting_.push_back(waiter);
  PassTurn();
  AwaitTurn(waiter.core);
  if (aborted_) throw Cancelled{};
  return waiter.is_ready();
}

bool BlockScheduler::CanStartCore() const {
  if (aborted_ || next_core_ == launch_.cores()) return false;
  // As on a card, a block cannot start while waiting blocks hold all the cores.
  return launch_.CoreInBlock(next_core_) != 0 ||
         waiting_.size() < size_t{launch_.BlocksAtOnce()} * launch_.mix.size();
}

std::list<BlockScheduler::Waiter>::iterator BlockScheduler::FirstReady(bool polls) {
  return std::ranges::find_if(
      waiting_, [&](const Waiter& waiter) { return waiter.polls == polls && waiter.is_ready(); });
}

void BlockScheduler::Work() {
  worker_();
  PassTurn();
}

void BlockScheduler::PassTurn() {
  // A long launch starts a thread for most of its cores, and a stack stays until it is joined.
  std::erase_if(threads_, [&](std::thread& thread) {
    if (thread.get_id() == std::this_thread::get_id() || std::erase(ended_, thread.get_id()) == 0) {
      return false;
    }
    thread.join();
    return true;
  });

  const std::lock_guard lock(mutex_);
  auto next = FirstReady(/*polls=*/false);
  if (next == waiting_.end() && CanStartCore()) {
    turn_ = kNobody;
    threads_.emplace_back([this] {
      AwaitTurn(kNobody);
      worker_();
      ended_.push_back(std::this_thread::get_id());
      PassTurn();
    });
    return;
  }
  if (next == waiting_.end()) next = FirstReady(/*polls=*/true);
  if (next == waiting_.end()) next = std::ranges::find_if(waiting_, &Waiter::can_go_on);
  if (next == waiting_.end()) next = waiting_.begin();  // It is stranded, or to be cancelled.
  turn_ = next == waiting_.end() ? kFinished : next->core;
  if (next != waiting_.end()) waiting_.erase(next);
  turn_changed_.notify_all();
}

void BlockScheduler::AwaitTurn(int64_t turn) {
  std::unique_lock lock(mutex_);
  turn_changed_.wait(lock, [&] { return turn_ == turn; });
}

}  // namespace ascsim
