// Runs one core's instructions on its pipes in an order that a card could take, carrying clocks
// along flags, signals, mutexes and barriers. Reports deadlocks and misused flags.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "checker/global_traffic.h"
#include "checker/pipe_clocks.h"
#include "checker/race_detector.h"
#include "checker/reporter.h"

namespace ascsim {

// What the senders of a signal knew, kept until its receivers have taken it.
struct CrossCoreBarrier {
  Clock clock;           // Only its `far` counts if the signal spans blocks.
  uint32_t drained = 0;  // How many senders waited for all their pipes.
  uint32_t taken = 0;
};
using CrossCoreBarriers = std::map<uint32_t, CrossCoreBarrier>;  // By the signal's serial.

class PipeRunner {
 public:
  PipeRunner(CoreContext& core, std::shared_ptr<BlockHistory> history, CrossCoreBarriers& barriers,
             LaunchTraffic& traffic)
      : core_(core),
        barriers_(barriers),
        clocks_(core.core_in_block()),
        races_(core, clocks_, std::move(history), traffic.flags),
        traffic_(core, clocks_, traffic) {}

  // The scalar unit hands the instruction to its pipe. Both throw KernelFault on a deadlock.
  void Dispatch(const Instruction& instruction);
  void Finish();

 private:
  struct FlagState {
    std::vector<Clock> raised;  // Oldest first.
    int sets_ahead = 0;         // Of the waits, in program order.
    Site last_set;
    bool was_set_twice = false;
  };
  struct MutexState {
    Clock clock{};
    Pipe last_holder = Pipe::kAll;
    uint64_t locks = 0;    // Dispatched. They are granted in that order.
    uint64_t unlocks = 0;  // Run.
    std::array<Site, kPipeCount> open_locks;
  };
  // What an instruction takes from the moment of its dispatch.
  struct Ticket {
    Clock dispatched_after{};
    uint64_t locks_before = 0;
    uint32_t turn = 0;
  };
  // An instruction behind a wait whose set comes later in the program.
  struct Stalled {
    Instruction instruction;
    std::vector<Access> accesses;
    std::vector<UnorderedPair> unordered;
    Ticket ticket;
  };

  FlagState& StateOf(Flag flag);
  void CountFlag(const Instruction& instruction);
  void CountMutex(const Instruction& instruction, Ticket& ticket);
  bool TryToRun(const Instruction& instruction, const Ticket& ticket);
  void DoScalarWork(const Instruction& instruction);
  void Send(const Instruction& instruction, Pipe pipe);
  void Receive(const Signal& signal, Pipe pipe);
  void Stall(const Instruction& instruction, const Ticket& ticket);
  void RunStalled();
  void DrainAll(const Instruction& instruction);
  [[noreturn]] void Deadlock(std::string_view when);
  void ReportMisuse(Severity severity, SourceLine where, std::string message, std::string fix);

  CoreContext& core_;
  CrossCoreBarriers& barriers_;
  PipeClocks clocks_;
  RaceDetector races_;
  GlobalTraffic traffic_;
  std::map<std::tuple<Pipe, Pipe, uint8_t, bool>, FlagState> flags_;
  std::map<uint8_t, MutexState> mutexes_;
  std::array<std::list<Stalled>, kPipeCount> stalled_;
  size_t stalled_count_ = 0;
  uint32_t turn_ = 0;
};

}  // namespace ascsim
