#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ascsim {

// Runs a launch's blocks one at a time, in a fixed order, on the calling thread. Only when a block
// waits for the others does it start another thread, to serve as the next block's stack. Threads
// take turns, so they act as fibers that debuggers and sanitizers understand.
class BlockScheduler {
 public:
  // Thrown through a waiting block when another one has failed.
  struct Cancelled {};

  // `worker` runs blocks for as long as TakeBlock gives one.
  BlockScheduler(uint32_t blocks, std::function<void()> worker);

  // True if every block ran to its end.
  bool Run();

  bool TakeBlock(uint32_t& block);
  // Returns once all blocks have called it; false if some have ended instead.
  bool Meet(uint32_t block);
  // Starts no more blocks, and cancels those that wait.
  void Abort() { aborted_ = true; }

 private:
  static constexpr int64_t kNobody = -1;
  static constexpr int64_t kFinished = -2;

  void Work();
  void PassTurn();
  void AwaitTurn(int64_t turn);

  const uint32_t blocks_;
  const std::function<void()> worker_;
  // The thread whose turn it is owns these.
  uint32_t next_block_ = 0;
  bool aborted_ = false;
  bool stranded_ = false;
  std::deque<uint32_t> waiting_;
  std::deque<uint32_t> released_;

  std::mutex mutex_;
  std::condition_variable turn_changed_;
  int64_t turn_ = kNobody;
  std::vector<std::thread> threads_;
};

}  // namespace ascsim
