// Runs a call through ACL. Everything here throws Error.
#pragma once

#include <cstdint>

#include "core/call.h"

namespace ogive::ascend {

// Starts ACL if nobody has yet.
uint32_t CountDevices();

// Makes a device the calling thread's own while it lives.
class DeviceScope {
 public:
  explicit DeviceScope(int32_t device);
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  int32_t previous_ = -1;  // Negative if there is none to go back to.
};

enum class Transfer : uint8_t {
  kBothWays,
  kNone,  // For a launch that is only timed: the views' data is neither read nor changed.
};

// Each runs on the calling thread's device. The first waits for the result; the second only queues
// the kernel on the call's stream, except that linear-gelu on the 910B waits too.
void RunOnHostMemory(const Call& call, Transfer transfer = Transfer::kBothWays);
void RunOnDeviceMemory(const Call& call);

}  // namespace ogive::ascend
