#include "runtime/device.h"

#include <optional>
#include <utility>

#include "core/process_lock.h"
#include "runtime/session_state.h"

namespace ascsim {

Device& TheDevice() { return Lasting<Device>(); }

void* Device::Allocate(uint64_t bytes, bool host_visible) {
  const Session::State& session = CurrentSession();
  void* const address =
      memory_.Allocate({bytes, &session, host_visible, session.options.compute_values});
  EmitAt(HostCall::kAllocate, address, bytes);
  return address;
}

bool Device::Free(void* address) {
  const ProcessLock lock;
  const std::optional<GlobalBuffer> allocation = memory_.Find(address);
  if (!allocation || allocation->address != reinterpret_cast<uintptr_t>(address)) return false;
  EmitAt(HostCall::kFree, address, allocation->bytes);
  memory_.Free(address);
  return true;
}

void Device::NoteWrite(const void* address, uint64_t bytes) {
  memory_.MarkFilled(address);
  EmitAt(HostCall::kWrite, address, bytes);
}

void Device::NoteReadBack(const void* address, uint64_t bytes) {
  EmitAt(HostCall::kReadBack, address, bytes);
}

void Device::EmitAt(HostCall call, const void* address, uint64_t bytes) {
  const ProcessLock lock;
  if (const std::optional<GlobalBuffer> allocation = memory_.Find(address)) {
    Emit({call, *allocation, reinterpret_cast<uintptr_t>(address), bytes});
  }
}

void Device::Emit(const HostRecord& record) {
  const ProcessLock lock;
  for (HostListener* listener : listeners_) listener->OnHostCall(record, CurrentSession());
}

void Device::Listen(HostListener& listener) {
  const ProcessLock lock;
  listeners_.push_back(&listener);
}

void Device::ReportIfReadBack(uint64_t address, uint64_t bytes, Finding finding) {
  const ProcessLock lock;
  read_backs_.Hold(address, bytes, std::move(finding));
}

}  // namespace ascsim
