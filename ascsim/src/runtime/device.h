// The one device of a process. It outlives launches and sessions.
#pragma once

#include <cstdint>
#include <vector>

#include "checker/read_back_checker.h"
#include "core/global_memory.h"
#include "model/host_record.h"

namespace ascsim {

class Device {
 public:
  GlobalMemory& memory() { return memory_; }

  // For the calling thread's session. Null when the host refuses the memory.
  void* Allocate(uint64_t bytes, bool host_visible = false);
  // False if `address` is not the start of a live allocation.
  bool Free(void* address);
  // The host has moved these bytes. Neither does anything for an address in the host's memory.
  void NoteWrite(const void* address, uint64_t bytes);
  void NoteReadBack(const void* address, uint64_t bytes);
  void Emit(const HostRecord& record);

  // The listener must last as long as the process.
  void Listen(HostListener& listener);
  void ReportIfReadBack(uint64_t address, uint64_t bytes, Finding finding);

 private:
  void EmitAt(HostCall call, const void* address, uint64_t bytes);

  GlobalMemory memory_;
  ReadBackChecker read_backs_;
  std::vector<HostListener*> listeners_{&read_backs_};
};

Device& TheDevice();

}  // namespace ascsim
