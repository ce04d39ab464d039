// Through which of the author's own functions each line of a kernel was reached.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "dataflow/callers.h"
#include "model/observer.h"
#include "timing/launch_profile.h"

namespace ascsim {

// Of one launch. Unwinding is slow, so it is done once for each stack; after that a stack is known
// by the return addresses that lie on it. Lines are looked up only when they are asked for.
class CallStacks final : public LaunchObserver, public Callers {
 public:
  explicit CallStacks(const Launch& launch);
  ~CallStacks() override;
  CallStacks(const CallStacks&) = delete;
  CallStacks& operator=(const CallStacks&) = delete;

  // While it lives, this thread runs a core, whose frames lie below `top`.
  class CoreScope {
   public:
    CoreScope(CallStacks* stacks, const void* top);
    ~CoreScope();
    CoreScope(const CoreScope&) = delete;
    CoreScope& operator=(const CoreScope&) = delete;

   private:
    CallStacks* outer_;
  };

  std::unique_ptr<CoreObserver> ObserveCore(uint32_t core) override;
  void OnLaunchEnd() override {}

  uint32_t Identify(SourceLine where) override;
  std::vector<ProgramLine> Of(uint32_t stack, SourceLine where) const override;

  // One text for each way in which the line was reached: "k.asc:20, from k.asc:31".
  std::vector<std::string> CallersOf(std::string_view file, int line) const;

  // Adds the callers of the finding's line to its notes, if this thread is in a launch.
  static void Annotate(Finding& finding);
  // Adds them to each line that has none yet.
  void Annotate(LaunchProfile& profile) const;

  struct Known;

 private:
  void LookUpLines() const;  // Of every stack of the launch.

  const Launch& launch_;
  Known& known_;
  uint64_t serial_;
  std::map<std::vector<void*>, uint32_t> numbers_;  // By the return addresses in the program.
  std::vector<const std::vector<void*>*> numbered_;
  mutable size_t looked_up_ = 0;  // How many of those there were at the latest look-up.
};

}  // namespace ascsim
