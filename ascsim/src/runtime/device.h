// The one device of a process. It outlives launches and sessions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/host/stream_order.h"
#include "checker/host/unwritten_memory.h"
#include "core/global_memory.h"
#include "model/host_record.h"
#include "runtime/pinned_memory.h"

namespace ascsim {

// A copy of `rows` rows, or with no source a fill of them.
struct Transfer {
  const char* name = "";
  StreamId stream = kOnHost;
  void* to = nullptr;
  const void* from = nullptr;
  uint64_t bytes = 0;  // In each row.
  uint64_t rows = 1;
  uint64_t to_pitch = 0;
  uint64_t from_pitch = 0;
  int fill = 0;
};

// Calls are made for the calling thread's session.
class Device {
 public:
  enum class Memory : uint8_t {
    kInternal,  // The run-time's own, such as an operator's workspace.
    kOnCard,    // The program's, which its host code cannot reach.
    kShared,    // From GmAlloc.
  };

  GlobalMemory& memory() { return memory_; }

  // Null when the host refuses the memory. A card adds `spare_bytes` after rounding up.
  void* Allocate(uint64_t bytes, Memory kind = Memory::kInternal, uint64_t spare_bytes = 0);
  void* AllocatePinned(uint64_t bytes);
  // False if `address` is not the start of a live allocation. The run-time keeps its own memory
  // for as long as it is needed; `call` names the program's call, which waits for nothing.
  bool Free(void* address, const char* call = nullptr);
  bool FreePinned(void* address, const char* call);
  std::optional<PinnedMemory::Buffer> FindPinned(const void* address);

  // The rows must lie within their allocations.
  void Move(const Transfer& transfer);
  void Emit(HostRecord record);

  // The host's code met a protected page. False if that is neither device memory nor pinned.
  bool OnHostFault(const void* address);
  // It is about to hand these bytes to the operating system.
  void OnHostTransfer(const char* name, const void* data, uint64_t bytes, UseKind kind);

  // The listener must last as long as the process.
  void Listen(HostListener& listener);

  // Use these two under the process lock.
  const StreamOrder& order() const { return order_; }
  UnwrittenMemory& unwritten() { return unwritten_; }

 private:
  std::optional<MemoryUse> UseOf(const void* address, const Transfer& transfer, UseKind kind);
  void ProtectPinned(const PinnedMemory::Buffer& buffer);

  GlobalMemory memory_;
  PinnedMemory pinned_;
  StreamOrder order_;
  UnwrittenMemory unwritten_{order_};
  std::vector<HostListener*> listeners_{&order_, &unwritten_};
};

Device& TheDevice();

}  // namespace ascsim
