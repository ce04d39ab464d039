// The bytes of device memory that neither the host nor any launch has written. They are a fault
// only once they are read, since they may be a workspace's.
#pragma once

#include <cstdint>
#include <map>

#include "checker/host/stream_order.h"
#include "model/host_record.h"

namespace ascsim {

class UnwrittenMemory final : public HostListener {
 public:
  // `order` describes the allocations.
  explicit UnwrittenMemory(const StreamOrder& order) : order_(order) {}

  void OnHostCall(const HostRecord& record, FindingSink& findings) override;

  // A launch's finding waits here until the host copies these bytes back, or frees them.
  void Hold(uint64_t address, uint64_t bytes, Finding finding);

  RangeSet In(const GlobalBuffer& buffer) const {
    return unwritten_.Within(buffer.address, buffer.address + buffer.bytes);
  }
  // For writes that left no record.
  void AssumeWritten(const GlobalBuffer& buffer) {
    unwritten_.Remove(buffer.address, buffer.address + buffer.bytes);
  }
  void AssumeAllWritten() { unwritten_ = {}; }

 private:
  struct Held {
    uint64_t end;
    Finding finding;
  };

  void Copy(const HostRecord& record, FindingSink& findings);
  bool ReportHeld(const MemoryUse& read, FindingSink& findings) const;
  void ReportUnwritten(const HostRecord& record, const MemoryUse& read,
                       FindingSink& findings) const;

  const StreamOrder& order_;
  RangeSet unwritten_;
  std::map<uint64_t, Held> held_;
};

}  // namespace ascsim
