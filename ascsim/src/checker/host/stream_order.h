// The model does a stream's work at once, where a card only queues it. So this keeps each task as
// pending until the host has waited for it, and finds the uses of memory that nothing puts in
// order. Streams and events carry vector clocks; all of the host's threads count as one.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/host_record.h"

namespace ascsim {

class StreamOrder final : public HostListener {
 public:
  void OnHostCall(const HostRecord& record, FindingSink& findings) override;

  // The bytes of an allocation that queued work may still use in this way.
  RangeSet Pending(uint64_t allocation, UseKind kind) const;
  // Whether the host has waited for all that the event was recorded after.
  bool IsKnownComplete(const void* event) const { return !events_.contains(event); }

  // "the buffer is 256 bytes of device memory, allocated at main.cpp:12"; empty if it is unknown.
  std::string Describe(uint64_t allocation) const;
  // Where the device memory at this address was freed, if that was not long ago; else null.
  const HostSite* FreedAt(uint64_t address) const;

 private:
  using Clock = std::map<StreamId, uint64_t>;  // How many of each stream's tasks come before.

  struct Task {
    std::string name;
    HostSite site;
    StreamId stream;
    uint64_t tick;
  };
  struct PendingUse {
    std::shared_ptr<const Task> task;
    MemoryUse use;
  };
  struct Allocation {
    uint64_t bytes = 0;
    bool is_pinned = false;
    HostSite site;
    std::vector<PendingUse> pending;
  };
  struct Freed {
    RangeSet bytes;
    HostSite site;
  };

  void Check(const HostRecord& record, FindingSink& findings);
  void Queue(const HostRecord& record);
  void Free(const HostRecord& record);
  void Await(StreamId waiter, const Clock& clock);

  std::map<uint64_t, Allocation> allocations_;
  std::set<uint64_t> busy_;  // Those with a pending use.
  std::deque<Freed> freed_;
  std::map<StreamId, Clock> clocks_;     // Of the streams with tasks that the host has not awaited.
  std::map<const void*, Clock> events_;  // Those that are recorded, and that it has not awaited.
  uint64_t ticks_ = 0;
};

}  // namespace ascsim
