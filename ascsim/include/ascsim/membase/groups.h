// What groups of cores, and successive kernels, use to work together.
#pragma once

#include <cstdint>

#include "ascsim/membase/sync.h"

namespace ascsim {

struct Group {
  uintptr_t workspace;  // It tells one barrier from another.
  uint32_t arrivers;
  uint32_t waiters;
};

void ArriveInGroup(Call call, const Group& group, uint32_t index);
void WaitInGroup(Call call, const Group& group, uint32_t index);

}  // namespace ascsim

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE };

// The waiters go on once each arriver's copies out have reached global memory.
template <PipeMode>
class GroupBarrier {
 public:
  GroupBarrier(__gm__ uint8_t* workspace, uint32_t arrivers, uint32_t waiters)
      : group_{reinterpret_cast<uintptr_t>(workspace), arrivers, waiters} {}

  void Arrive(uint32_t index, ASCSIM_WHERE) {
    ascsim::ArriveInGroup({"Arrive", where}, group_, index);
  }
  void Wait(uint32_t index, ASCSIM_WHERE) { ascsim::WaitInGroup({"Wait", where}, group_, index); }
  uint64_t GetWorkspaceLen() const {
    return 512ULL * (group_.arrivers > group_.waiters ? group_.arrivers : group_.waiters);
  }

 private:
  ascsim::Group group_;
};

template <pipe_t kPipe, uint8_t kMode = 2>
void NotifyEvent(uint16_t id, ASCSIM_WHERE) {
  ascsim::SignalCores({"NotifyEvent", where}, kMode, kPipe, id);
}

template <pipe_t kPipe = PIPE_S, uint8_t kMode = 0>
void WaitEvent(uint16_t id, ASCSIM_WHERE) {
  ascsim::AwaitCores({"WaitEvent", where}, kMode, kPipe, id);
}

// These let kernels overlap that the vendor's compiler fuses into one. Launched alone, as they are
// here, they do nothing on a card either.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
void SetNextTaskStart() {}
template <bool = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
