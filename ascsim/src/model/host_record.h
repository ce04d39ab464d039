// The record that the host's calls emit, as a kernel's calls emit an Instruction.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/observer.h"
#include "model/range_set.h"

namespace ascsim {

// A place in the host's code. ACL is a C interface, so its calls know only the return addresses
// that led to them; those become lines when a finding needs them.
struct HostSite {
  std::array<void*, 20> frames{};
  SourceLine line;  // A launch's own, for when the frames give none.
};

// Above zero: the number of a stream that the program made. Below: a context's default stream.
using StreamId = int64_t;
// Instead of a stream, for work that is done when its call returns.
inline constexpr StreamId kOnHost = 0;

enum class HostCall : uint8_t {
  kAllocate,
  kFree,
  kCopy,    // Or a fill.
  kAccess,  // The host's own code goes through a pointer.
  kLaunch,
  kRecordEvent,
  kWaitForEvent,  // `stream` does, or the host.
  kDestroyEvent,
  kSynchronize,  // With `stream`; kOnHost stands for all of them.
};

enum class UseKind : uint8_t { kRead, kWrite, kAtomic, kReadOrWrite };

// What a call does to one allocation, of device memory or of pinned host memory.
struct MemoryUse {
  uint64_t allocation = 0;  // Its address.
  UseKind kind = UseKind::kRead;
  RangeSet bytes;
  bool is_pinned = false;
  bool is_exact = true;  // Otherwise `bytes` has more than was touched.
};

struct HostRecord {
  HostCall call;
  std::string name = {};  // "aclrtMemcpy", "kernel Add".
  HostSite site = {};
  StreamId stream = kOnHost;
  const void* event = nullptr;
  std::vector<MemoryUse> uses = {};  // A copy's source comes first.
  bool is_checked = true;            // The session looks for races and for unset memory.
};

// Lives as long as the device, and sees one call at a time, from whichever thread makes it.
class HostListener {
 public:
  virtual ~HostListener() = default;
  // `findings` is the calling thread's session.
  virtual void OnHostCall(const HostRecord& record, FindingSink& findings) = 0;
};

}  // namespace ascsim
