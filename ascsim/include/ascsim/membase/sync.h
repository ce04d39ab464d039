// Flags, barriers and mutexes.
#pragma once

#include <cstdint>

#include "ascsim/keywords.h"
#include "ascsim/membase/tensor.h"

namespace ascsim {

// An event is named by its two pipes, and its value holds them.
constexpr uint8_t EventBetween(pipe_t from, pipe_t to) { return from << 4 | to; }

void RaiseFlag(Call call, uint8_t event, int32_t id);
void AwaitFlag(Call call, uint8_t event, int32_t id);
void DrainPipe(Call call, pipe_t pipe);
void SyncCores(Call call, bool vector_cores_only, pipe_t sender, pipe_t receiver);
// `cores` is how many vector cores take part; zero is all.
void SyncCoresInMemory(Call call, const GlobalView& workspace, const LocalView& scratch,
                       int32_t cores);
void SignalCores(Call call, uint8_t mode, pipe_t pipe, uint16_t id);
void AwaitCores(Call call, uint8_t mode, pipe_t pipe, uint16_t id);
void UseMutex(Call call, pipe_t pipe, uint8_t id, bool locks);
uint8_t TakeMutexId(Call call);
void ReturnMutexId(uint8_t id);

}  // namespace ascsim

namespace AscendC {

using ::event_t;
using ::pipe_t;
using TEventID = int8_t;
using MutexID = uint8_t;

#define ASCSIM_EVENTS(a, b)                           \
  a##_##b = ascsim::EventBetween(PIPE_##a, PIPE_##b), \
  b##_##a = ascsim::EventBetween(PIPE_##b, PIPE_##a)
enum class HardEvent : uint8_t {
  ASCSIM_EVENTS(MTE2, V),
  ASCSIM_EVENTS(MTE3, V),
  ASCSIM_EVENTS(MTE2, MTE3),
  ASCSIM_EVENTS(S, V),
  ASCSIM_EVENTS(S, MTE2),
  ASCSIM_EVENTS(S, MTE3),
  V_V = ascsim::EventBetween(PIPE_V, PIPE_V),
  // The rest belong to cube cores.
  ASCSIM_EVENTS(MTE1, MTE2),
  ASCSIM_EVENTS(MTE1, MTE3),
  ASCSIM_EVENTS(MTE1, M),
  ASCSIM_EVENTS(MTE1, V),
  ASCSIM_EVENTS(MTE1, FIX),
  ASCSIM_EVENTS(M, V),
  ASCSIM_EVENTS(M, S),
  ASCSIM_EVENTS(M, MTE2),
  ASCSIM_EVENTS(M, FIX),
  ASCSIM_EVENTS(FIX, S),
  ASCSIM_EVENTS(FIX, MTE2),
  ASCSIM_EVENTS(FIX, MTE3),
  MAX = 0xFF,
};
#undef ASCSIM_EVENTS

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG{PIPE_ALL, PIPE_ALL};

template <HardEvent kEvent>
void SetFlag(int32_t id, ASCSIM_WHERE) {
  ascsim::RaiseFlag({"SetFlag", where}, static_cast<uint8_t>(kEvent), id);
}

template <HardEvent kEvent>
void WaitFlag(int32_t id, ASCSIM_WHERE) {
  ascsim::AwaitFlag({"WaitFlag", where}, static_cast<uint8_t>(kEvent), id);
}

template <pipe_t kPipe>
void PipeBarrier(ASCSIM_WHERE) {
  ascsim::DrainPipe({"PipeBarrier", where}, kPipe);
}

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
 public:
  void SetFlag(TEventID id, ASCSIM_WHERE) {
    ascsim::RaiseFlag({"SetFlag", where}, ascsim::EventBetween(kFrom, kTo), id);
  }
  void WaitFlag(TEventID id, ASCSIM_WHERE) {
    ascsim::AwaitFlag({"WaitFlag", where}, ascsim::EventBetween(kFrom, kTo), id);
  }
};

template <bool kVectorCoresOnly = true, const SyncAllConfig& kConfig = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll(ASCSIM_WHERE) {
  ascsim::SyncCores({"SyncAll", where}, kVectorCoresOnly, kConfig.triggerPipe, kConfig.waitPipe);
}

template <bool kVectorCoresOnly = true>
void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch,
             int32_t cores = 0, ASCSIM_WHERE) {
  ascsim::SyncCoresInMemory({"SyncAll", where}, workspace.view(), scratch.view(), cores);
}

template <uint8_t kMode, pipe_t kPipe>
void CrossCoreSetFlag(uint16_t id, ASCSIM_WHERE) {
  ascsim::SignalCores({"CrossCoreSetFlag", where}, kMode, kPipe, id);
}

template <uint8_t kMode = 0, pipe_t kPipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, ASCSIM_WHERE) {
  ascsim::AwaitCores({"CrossCoreWaitFlag", where}, kMode, kPipe, id);
}

class Mutex {
 public:
  template <pipe_t kPipe>
  static void Lock(MutexID id, ASCSIM_WHERE) {
    ascsim::UseMutex({"Mutex::Lock", where}, kPipe, id, true);
  }
  template <pipe_t kPipe>
  static void Unlock(MutexID id, ASCSIM_WHERE) {
    ascsim::UseMutex({"Mutex::Unlock", where}, kPipe, id, false);
  }
};

inline MutexID AllocMutexID(ASCSIM_WHERE) { return ascsim::TakeMutexId({"AllocMutexID", where}); }
inline void ReleaseMutexID(MutexID id) { ascsim::ReturnMutexId(id); }

}  // namespace AscendC

inline void set_flag(pipe_t from, pipe_t to, int32_t id, ASCSIM_WHERE) {
  ascsim::RaiseFlag({"set_flag", where}, ascsim::EventBetween(from, to), id);
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id, ASCSIM_WHERE) {
  ascsim::AwaitFlag({"wait_flag", where}, ascsim::EventBetween(from, to), id);
}

inline void pipe_barrier(pipe_t pipe, ASCSIM_WHERE) {
  ascsim::DrainPipe({"pipe_barrier", where}, pipe);
}
