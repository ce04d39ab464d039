#include "runtime/device.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "checker/host/host_site.h"
#include "core/process_lock.h"
#include "runtime/host_faults.h"
#include "runtime/session_state.h"

namespace ascsim {
namespace {

// Without values, bulk data stays untouched so that its pages are never mapped. Small transfers
// still happen, because they carry tiling data.
constexpr uint64_t kLargestTransferWithoutValues = 1 << 20;

MemoryUse Whole(uint64_t address, uint64_t bytes, bool is_pinned) {
  return {address, UseKind::kWrite, {address, address + bytes}, is_pinned};
}

HostSite SiteIfChecked() { return CurrentSession().options.check ? CurrentHostSite() : HostSite{}; }

void MoveBytes(const Transfer& transfer) {
  const bool has_values = CurrentSession().options.compute_values;
  if (!has_values && transfer.bytes * transfer.rows > kLargestTransferWithoutValues) return;
  for (uint64_t row = 0; row < transfer.rows; ++row) {
    std::byte* const to = static_cast<std::byte*>(transfer.to) + row * transfer.to_pitch;
    if (transfer.from == nullptr) {
      std::memset(to, transfer.fill, transfer.bytes);
    } else {
      std::memmove(to, static_cast<const std::byte*>(transfer.from) + row * transfer.from_pitch,
                   transfer.bytes);
    }
  }
}

}  // namespace

Device& TheDevice() { return Lasting<Device>(); }

void* Device::Allocate(uint64_t bytes, Memory kind, uint64_t spare_bytes) {
  const Session::State& session = CurrentSession();
  const bool is_protected = kind == Memory::kOnCard && session.WatchesHostCode();
  if (is_protected) CatchHostFaults();
  void* const address = memory_.Allocate({.bytes = bytes,
                                          .spare_bytes = spare_bytes,
                                          .owner = &session,
                                          .host_visible = kind == Memory::kShared,
                                          .is_protected = is_protected,
                                          .poisons = session.options.compute_values});
  if (address == nullptr) return nullptr;
  const ProcessLock lock;
  Emit({.call = HostCall::kAllocate,
        .site = SiteIfChecked(),
        .uses = {Whole(reinterpret_cast<uintptr_t>(address), bytes, false)}});
  return address;
}

void* Device::AllocatePinned(uint64_t bytes) {
  const ProcessLock lock;
  void* const address = pinned_.Allocate(bytes);
  if (address == nullptr) return nullptr;
  Emit({.call = HostCall::kAllocate,
        .site = SiteIfChecked(),
        .uses = {Whole(reinterpret_cast<uintptr_t>(address), bytes, true)}});
  return address;
}

bool Device::Free(void* address, const char* call) {
  const ProcessLock lock;
  const std::optional<GlobalBuffer> buffer = memory_.Find(address);
  if (!buffer || buffer->address != reinterpret_cast<uintptr_t>(address)) return false;
  Emit({.call = HostCall::kFree,
        .name = call != nullptr ? call : "",
        .site = SiteIfChecked(),
        .uses = {Whole(buffer->address, buffer->bytes, false)},
        .is_checked = call != nullptr && !buffer->host_visible});
  memory_.Free(address);
  return true;
}

bool Device::FreePinned(void* address, const char* call) {
  const ProcessLock lock;
  const std::optional<PinnedMemory::Buffer> buffer = pinned_.Find(address);
  if (!buffer || buffer->address != reinterpret_cast<uintptr_t>(address)) return false;
  Emit({.call = HostCall::kFree,
        .name = call,
        .site = SiteIfChecked(),
        .uses = {Whole(buffer->address, buffer->bytes, true)}});
  pinned_.Free(*buffer);
  return true;
}

std::optional<PinnedMemory::Buffer> Device::FindPinned(const void* address) {
  const ProcessLock lock;
  return pinned_.Find(address);
}

std::optional<MemoryUse> Device::UseOf(const void* address, const Transfer& transfer,
                                       UseKind kind) {
  const std::optional<GlobalBuffer> on_device = memory_.Find(address);
  const std::optional<PinnedMemory::Buffer> pinned = FindPinned(address);
  if (!on_device && !pinned) return std::nullopt;
  MemoryUse use{pinned ? pinned->address : on_device->address, kind, {}, pinned.has_value()};
  const uint64_t pitch = kind == UseKind::kRead ? transfer.from_pitch : transfer.to_pitch;
  for (uint64_t row = 0; row < transfer.rows; ++row) {
    const uint64_t begin = reinterpret_cast<uintptr_t>(address) + row * pitch;
    use.bytes.Add(begin, begin + transfer.bytes);
  }
  return use;
}

void Device::Move(const Transfer& transfer) {
  if (transfer.bytes == 0 || transfer.rows == 0) return;
  const GlobalMemory::Access access(memory_);
  HostRecord record{.call = HostCall::kCopy, .name = transfer.name, .stream = transfer.stream};
  for (const auto& use : {UseOf(transfer.from, transfer, UseKind::kRead),
                          UseOf(transfer.to, transfer, UseKind::kWrite)}) {
    if (use) record.uses.push_back(*use);
  }
  memory_.MarkFilled(transfer.to);

  const std::optional<PinnedMemory::Buffer> pinned[] = {FindPinned(transfer.from),
                                                        FindPinned(transfer.to)};
  // Large copies of other threads go on side by side, unless pages may be protected under them.
  if (!pinned[0] && !pinned[1]) MoveBytes(transfer);
  const ProcessLock lock;
  for (const auto& buffer : pinned) {
    if (buffer) pinned_.Unprotect(*buffer);
  }
  if (pinned[0] || pinned[1]) MoveBytes(transfer);
  record.site = SiteIfChecked();
  Emit(std::move(record));
  for (const auto& buffer : pinned) {
    if (buffer) ProtectPinned(*buffer);
  }
}

void Device::ProtectPinned(const PinnedMemory::Buffer& buffer) {
  if (CurrentSession().WatchesHostCode()) {
    CatchHostFaults();
    pinned_.Protect(buffer, order_.Pending(buffer.address, UseKind::kRead),
                    order_.Pending(buffer.address, UseKind::kWrite));
  } else {
    pinned_.Unprotect(buffer);
  }
}

void Device::Emit(HostRecord record) {
  const ProcessLock lock;
  Session::State& session = CurrentSession();
  record.is_checked &= session.options.check;
  for (HostListener* listener : listeners_) listener->OnHostCall(record, session);
  if (record.call != HostCall::kSynchronize && record.call != HostCall::kWaitForEvent) return;
  for (const uint64_t address : pinned_.Protected()) {
    ProtectPinned(*pinned_.Find(reinterpret_cast<const void*>(address)));
  }
}

bool Device::OnHostFault(const void* address) {
  if (GlobalMemory::OpenAfterFault(address)) return true;
  const ProcessLock lock;
  const auto at = reinterpret_cast<uintptr_t>(address);
  if (const std::optional<PinnedMemory::Buffer> buffer = pinned_.Find(address)) {
    if (const std::optional<UseKind> kind = pinned_.Admit(*buffer, at)) {
      Emit({.call = HostCall::kAccess,
            .name = "host code",
            .site = CurrentHostSite(),
            .uses = {{buffer->address, *kind, {at, at + 1}, /*is_pinned=*/true}}});
    }
    return true;
  }
  // The program goes on as if it could reach the memory, so that this is its only finding.
  if (!memory_.Open(address)) return false;
  const GlobalBuffer buffer = *memory_.Find(address);
  memory_.MarkFilled(address);
  unwritten_.AssumeWritten(buffer);
  CurrentSession().Report(
      MakeFinding(FindingId::kWrongMemory, Severity::kError, CurrentHostSite(),
                  "host code goes through a pointer to device memory, which it cannot reach",
                  "move the data with aclrtMemcpy, or fill it with aclrtMemset",
                  {fmt::format("it touches byte {}; {}", static_cast<int64_t>(at - buffer.address),
                               order_.Describe(buffer.address))}));
  return true;
}

void Device::OnHostTransfer(const char* name, const void* data, uint64_t bytes, UseKind kind) {
  const ProcessLock lock;
  const std::optional<PinnedMemory::Buffer> buffer = pinned_.Find(data);
  if (!buffer || bytes == 0) return;
  const auto begin = reinterpret_cast<uintptr_t>(data);
  pinned_.Open(*buffer, begin, begin + bytes);
  Emit({.call = HostCall::kAccess,
        .name = name,
        .site = CurrentHostSite(),
        .uses = {{buffer->address, kind, {begin, begin + bytes}, /*is_pinned=*/true}}});
}

void Device::Listen(HostListener& listener) {
  const ProcessLock lock;
  listeners_.push_back(&listener);
}

}  // namespace ascsim
