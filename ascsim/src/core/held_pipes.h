// On dav-3510 a CrossCoreWaitFlag holds one pipe, and the core goes on with its others. The model
// holds the whole core for as long as any other can run, which keeps values in program order. When
// none can, the work of the held pipes is put off until the flag has come.
#pragma once

#include <bitset>
#include <deque>
#include <functional>
#include <optional>

#include "core/core.h"

namespace ascsim {

class HeldPipes {
 public:
  explicit HeldPipes(Core& core) : core_(core) {}

  // `take` is run once `is_raised`, or else to report that it never will be.
  void Await(Pipe pipe, std::function<bool()> is_raised, std::function<void()> take);

  bool Holds(Pipe pipe) const { return !is_releasing_ && held_[static_cast<size_t>(pipe)]; }
  // For a whole call on a held pipe. It will see the core's registers as they are now.
  void PutOff(Pipe pipe, std::function<void()> call);
  // True if the instruction cannot be shown to the observers yet.
  bool Takes(const Instruction& instruction) {
    return !queue_.empty() && !is_releasing_ && Intercept(instruction);
  }

  // Waits until no pipe is held.
  void Drain() { Release(/*must=*/true); }

 private:
  struct Work {
    Pipe pipe;
    std::function<void()> run;
    std::function<bool()> is_raised = {};       // Of a wait for another core.
    std::optional<Instruction> hand_over = {};  // A SetFlag or an Unlock.
  };

  bool Intercept(const Instruction& instruction);
  bool WaitsForHeldWork(const Instruction& instruction) const;
  void Add(Work work);
  // False if some of the work is still waiting, which `must` rules out.
  bool Release(bool must);

  Core& core_;
  std::deque<Work> queue_;
  std::bitset<kPipeCount + 1> held_;
  bool is_releasing_ = false;
};

}  // namespace ascsim
