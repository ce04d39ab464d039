// When each signal between cores arrives, and which cores wait to learn that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "chips/timing_parameters.h"

namespace ascsim {

class SignalBoard {
 public:
  SignalBoard(std::span<const Signal> signals, const TimingParameters& parameters) {
    const LaunchParameters& launch = parameters.launch;
    for (const Signal& signal : signals) {
      const double ns = signal.spans_blocks ? launch.sync_cores_ns : launch.signal_ns;
      states_.push_back({signal.senders, parameters.Cycles(ns), 0, {}});
    }
  }

  void Send(uint64_t serial, double now) {
    State& state = states_[serial];
    state.arrival = std::max(state.arrival, now + state.delay);
    if (state.missing_senders == 0) return;
    if (--state.missing_senders == 0) Release(state);
  }

  // If the time is not yet known, `core` is woken once it is.
  std::optional<double> ArrivalOf(uint64_t serial, uint32_t core) {
    State& state = states_[serial];
    if (state.missing_senders == 0) return state.arrival;
    if (std::ranges::count(state.waiting, core) == 0) state.waiting.push_back(core);
    return std::nullopt;
  }

  std::optional<uint32_t> TakeWoken() {
    if (woken_.empty()) return std::nullopt;
    const uint32_t core = woken_.back();
    woken_.pop_back();
    return core;
  }

  // For a kernel that would hang, which is the checker's to report. False if no core was waiting.
  bool ReleaseAll() {
    for (State& state : states_) {
      if (!state.waiting.empty()) Release(state);
    }
    return !woken_.empty();
  }

 private:
  struct State {
    uint32_t missing_senders;
    double delay;
    double arrival;
    std::vector<uint32_t> waiting;
  };

  void Release(State& state) {
    state.missing_senders = 0;
    woken_.insert(woken_.end(), state.waiting.begin(), state.waiting.end());
    state.waiting = {};
  }

  std::vector<State> states_;
  std::vector<uint32_t> woken_;
};

}  // namespace ascsim
