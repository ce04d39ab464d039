// The record that the host's calls emit, as a kernel's calls emit an Instruction.
#pragma once

#include <cstdint>

#include "model/observer.h"

namespace ascsim {

enum class HostCall : uint8_t {
  kAllocate,
  kFree,
  kWrite,     // A copy to global memory, or a fill of it.
  kReadBack,  // A copy from global memory to the host's.
  kLaunch,
  kRecordEvent,
  kSynchronize,
};

struct HostRecord {
  HostCall call;
  // The first four: these bytes of this allocation.
  GlobalBuffer allocation = {};
  uint64_t address = 0;
  uint64_t bytes = 0;
  const void* stream = nullptr;  // The rest. Null is the default stream, or all of them.
};

// Lives as long as the device, and sees one call at a time, from whichever thread makes it.
class HostListener {
 public:
  virtual ~HostListener() = default;
  // `findings` is the calling thread's session.
  virtual void OnHostCall(const HostRecord& record, FindingSink& findings) = 0;
};

}  // namespace ascsim
