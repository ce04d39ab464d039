#pragma once

#include <cstdint>
#include <map>

#include "model/host_record.h"

namespace ascsim {

// Bytes that no core wrote are a fault only if the host reads them: they may be a workspace's. So
// such a finding waits here until then, or until its allocation is freed.
class ReadBackChecker final : public HostListener {
 public:
  void Hold(uint64_t address, uint64_t bytes, Finding finding);
  void OnHostCall(const HostRecord& record, FindingSink& findings) override;

 private:
  struct Held {
    uint64_t end;
    Finding finding;
  };

  std::map<uint64_t, Held> by_address_;
};

}  // namespace ascsim
