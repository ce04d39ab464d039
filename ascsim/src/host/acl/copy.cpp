// Copies and fills.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "acl/acl.h"
#include "checker/host/host_site.h"
#include "core/process_lock.h"
#include "host/acl/device.h"
#include "host/acl/status.h"
#include "host/acl/stream.h"
#include "runtime/device.h"
#include "runtime/session_state.h"

namespace ascsim::acl {
namespace {

enum class Location : uint8_t { kDevice, kPinned, kPageable };

Location LocationOf(const void* address) {
  if (TheDevice().memory().Find(address)) return Location::kDevice;
  return TheDevice().FindPinned(address) ? Location::kPinned : Location::kPageable;
}

aclError RefuseIfFreed(const char* function, const void* address) {
  const ProcessLock lock;
  const auto at = reinterpret_cast<uintptr_t>(address);
  const HostSite* const freed = TheDevice().order().FreedAt(at);
  if (freed == nullptr || TheDevice().memory().IsHostMemory(address)) return ACL_SUCCESS;
  const std::string message =
      fmt::format("{} is given device memory that has been freed", function);
  CurrentSession().Report(MakeFinding(FindingId::kWrongMemory, Severity::kError, CurrentHostSite(),
                                      message, "free it after its last use",
                                      {"it was freed at " + Place(*freed)}));
  return Refuse(ACL_ERROR_RT_PARAM_INVALID, message);
}

// Cuts the transfer to the part inside the allocation at `address`. Ordinary host memory has no
// known end.
aclError Confine(const void* address, uint64_t pitch, uint64_t row_bytes, Transfer& transfer) {
  const std::optional<GlobalBuffer> buffer = TheDevice().memory().Find(address);
  if (!buffer) return RefuseIfFreed(transfer.name, address);
  const uint64_t offset = reinterpret_cast<uintptr_t>(address) - buffer->address;
  const uint64_t extent = (transfer.rows - 1) * pitch + row_bytes;
  const uint64_t room = transfer.rows == 1 ? buffer->padded_bytes : buffer->bytes;
  if (offset > room || extent > room - offset) {
    return RefuseAloud(
        ACL_ERROR_RT_PARAM_INVALID,
        fmt::format("{}: {} bytes at offset {} overrun a device buffer of {} bytes", transfer.name,
                    extent, static_cast<int64_t>(offset), buffer->bytes));
  }
  transfer.bytes = std::min(transfer.bytes, buffer->bytes - std::min(offset, buffer->bytes));
  return ACL_SUCCESS;
}

aclError Check(Transfer& transfer, uint64_t capacity, bool has_source) {
  if (transfer.to == nullptr || (has_source && transfer.from == nullptr)) {
    return RefuseNull(transfer.name);
  }
  const uint64_t bytes = transfer.bytes;
  if (bytes > capacity) {
    return RefuseAloud(ACL_ERROR_RT_PARAM_INVALID,
                       fmt::format("{}: the count of {} bytes exceeds the stated capacity of {}",
                                   transfer.name, bytes, capacity));
  }
  if (const aclError error = RequireContext(transfer.name)) return error;
  if (const aclError error = Confine(transfer.to, transfer.to_pitch, bytes, transfer)) return error;
  return has_source ? Confine(transfer.from, transfer.from_pitch, bytes, transfer) : ACL_SUCCESS;
}

// The run-time corrects the kind where it knows both ends. Ordinary host memory it takes on trust,
// and then holds the kind to what it knows of the other end.
aclError CheckKind(const char* function, Location to, Location from, aclrtMemcpyKind kind) {
  if (to != Location::kDevice && from != Location::kDevice) {
    return RefuseAloud(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                       fmt::format("{} cannot copy from host memory to host memory", function),
                       "use aclrtMemcpy or memcpy, or check the two addresses");
  }
  const bool is_upload = to == Location::kDevice;
  if ((to != Location::kPageable && from != Location::kPageable) || kind == ACL_MEMCPY_DEFAULT ||
      kind == ACL_MEMCPY_DEVICE_TO_DEVICE ||
      kind == (is_upload ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST)) {
    return ACL_SUCCESS;
  }
  return RefuseAloud(
      ACL_ERROR_RT_PARAM_INVALID,
      fmt::format("{}: the addresses copy {} the device, and the kind says otherwise", function,
                  is_upload ? "to" : "from"),
      fmt::format("give {}, or swap the addresses",
                  is_upload ? "ACL_MEMCPY_HOST_TO_DEVICE" : "ACL_MEMCPY_DEVICE_TO_HOST"));
}

// As on a card, the addresses decide the direction of a synchronous copy and the kind does not.
aclError MoveNow(Transfer transfer, uint64_t capacity, bool has_source) {
  if (has_source && (transfer.bytes == 0 || transfer.rows == 0)) return ACL_SUCCESS;
  if (const aclError error = Check(transfer, capacity, has_source)) return error;
  TheDevice().Move(transfer);
  return ACL_SUCCESS;
}

// `kind` is absent for a fill.
aclError Queue(Transfer transfer, uint64_t capacity, std::optional<aclrtMemcpyKind> kind,
               aclrtStream stream) {
  if (kind && (transfer.bytes == 0 || transfer.rows == 0)) return ACL_SUCCESS;
  if (const aclError error = Check(transfer, capacity, kind.has_value())) return error;
  if (const aclError error = FindStream(transfer.name, stream, transfer.stream)) return error;
  const Location to = LocationOf(transfer.to);
  const Location from = kind ? LocationOf(transfer.from) : Location::kDevice;
  if (const aclError error = kind ? CheckKind(transfer.name, to, from, *kind) : ACL_SUCCESS) {
    return error;
  }
  // With ordinary host memory, the run-time waits for the stream and then copies at once.
  if (to == Location::kPageable || from == Location::kPageable) {
    Synchronize(transfer.stream);
    transfer.stream = kOnHost;
  }
  TheDevice().Move(transfer);
  return ACL_SUCCESS;
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim::acl;

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind /*kind*/) {
  return MoveNow({.name = __func__, .to = dst, .from = src, .bytes = count}, destMax, true);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return Queue({.name = __func__, .to = dst, .from = src, .bytes = count}, destMax, kind, stream);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind /*kind*/) {
  return MoveNow({__func__, ascsim::kOnHost, dst, src, width, height, dpitch, spitch},
                 std::min(dpitch, spitch), true);
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                            size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return Queue({__func__, ascsim::kOnHost, dst, src, width, height, dpitch, spitch},
               std::min(dpitch, spitch), kind, stream);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return MoveNow({.name = __func__, .to = devPtr, .bytes = count, .fill = value}, maxCount, false);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  return Queue({.name = __func__, .to = devPtr, .bytes = count, .fill = value}, maxCount,
               std::nullopt, stream);
}
