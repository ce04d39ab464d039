#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "model/observer.h"

namespace ascsim {

// Runs a launch's cores one at a time, in a fixed order, on the calling thread. Only when a core
// waits for others does it start another thread, to serve as the next core's stack. Threads take
// turns, so they act as fibers that debuggers and sanitizers understand.
class BlockScheduler {
 public:
  // Thrown through a waiting core when another one has failed.
  struct Cancelled {};

  // `worker` runs cores for as long as TakeCore gives one.
  BlockScheduler(const Launch& launch, std::function<void()> worker);

  // True if every core ran to its end.
  bool Run();

  bool TakeCore(uint32_t& core);
  bool HasStarted(uint32_t core) const { return core < next_core_; }
  // Lets the cores that have waited longer go first. False if `is_ready` can never become true.
  bool WaitUntil(uint32_t core, const std::function<bool()>& is_ready);
  // For a core that has something to do even if `is_ready` stays false. It is let go on before any
  // core is told that it waits for ever.
  bool Yield(uint32_t core, const std::function<bool()>& is_ready);
  // The same, but even when ready it comes after the cores that have yet to start.
  bool Poll(uint32_t core, const std::function<bool()>& is_ready);
  // Starts no more cores, and cancels those that wait.
  void Abort() { aborted_ = true; }

 private:
  static constexpr int64_t kNobody = -1;
  static constexpr int64_t kFinished = -2;

  struct Waiter {
    uint32_t core;
    std::function<bool()> is_ready;
    bool can_go_on = false;
    bool polls = false;
  };

  bool Wait(const Waiter& waiter);
  bool CanStartCore() const;
  std::list<Waiter>::iterator FirstReady(bool polls);
  void Work();
  void PassTurn();
  void AwaitTurn(int64_t turn);

  const Launch& launch_;
  const std::function<void()> worker_;
  // The thread whose turn it is owns these.
  uint32_t next_core_ = 0;
  bool aborted_ = false;
  std::list<Waiter> waiting_;

  std::mutex mutex_;
  std::condition_variable turn_changed_;
  int64_t turn_ = kNobody;
  std::vector<std::thread> threads_;
  std::vector<std::thread::id> ended_;
};

}  // namespace ascsim
