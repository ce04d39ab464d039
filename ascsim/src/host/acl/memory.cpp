#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "acl/acl.h"
#include "ascsim/host/cpu_memory.h"
#include "host/acl/device.h"
#include "host/acl/status.h"
#include "runtime/current_session.h"
#include "runtime/device.h"

namespace ascsim::acl {
namespace {

// A card rounds each allocation up to 32 bytes and adds 32 more.
constexpr uint64_t kAllocationSlack = 32;

// Without values, bulk data stays untouched so that its pages are never mapped. Small transfers
// still happen, because they carry tiling data.
constexpr size_t kLargestTransferWithoutValues = 1 << 20;

bool IsWorthMoving(size_t bytes) {
  return bytes <= kLargestTransferWithoutValues || CurrentOptions().compute_values;
}

// Cuts `bytes` to the part inside the allocation at `address`; host memory has no known end.
aclError Confine(const char* function, const void* address, size_t requested, size_t& bytes) {
  const std::optional<GlobalBuffer> buffer = TheDevice().memory().Find(address);
  if (!buffer) return ACL_SUCCESS;
  const uint64_t offset = reinterpret_cast<uintptr_t>(address) - buffer->address;
  const uint64_t padded = (buffer->bytes + 2 * kAllocationSlack - 1) & ~(kAllocationSlack - 1);
  if (offset > padded || requested > padded - offset) {
    return RefuseAloud(
        ACL_ERROR_RT_PARAM_INVALID,
        fmt::format("{}: {} bytes at offset {} overrun a device buffer of {} bytes", function,
                    requested, static_cast<int64_t>(offset), buffer->bytes));
  }
  bytes = std::min<uint64_t>(bytes, buffer->bytes - std::min(offset, buffer->bytes));
  return ACL_SUCCESS;
}

aclError CheckDestination(const char* function, void* to, size_t capacity, size_t& bytes) {
  if (to == nullptr) return RefuseNull(function);
  if (bytes > capacity) {
    return RefuseAloud(ACL_ERROR_RT_PARAM_INVALID,
                       fmt::format("{}: the count of {} bytes exceeds the stated capacity of {}",
                                   function, bytes, capacity));
  }
  return Confine(function, to, bytes, bytes);
}

aclError CheckAllocation(const char* function, void** result, size_t bytes) {
  if (result == nullptr) return RefuseNull(function);
  if (bytes == 0) {
    return Refuse(ACL_ERROR_INVALID_PARAM, fmt::format("{}: the size is zero", function));
  }
  return RequireContext(function);
}

uint64_t FreeBytes() {
  const uint64_t total = HostChip().global_bytes;
  return total - std::min(total, TheDevice().memory().AllocatedBytes());
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim::acl;
using ascsim::TheDevice;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  if (const aclError error = CheckAllocation(__func__, devPtr, size)) return error;
  const bool fits = size <= FreeBytes();
  *devPtr = fits ? TheDevice().Allocate(size) : nullptr;
  if (*devPtr != nullptr) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_MEMORY_ALLOCATION,
                     fmt::format("aclrtMalloc: {} has no room for {} bytes",
                                 fits ? "this computer" : HostChip().name, size));
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtFree(void* devPtr) {
  if (devPtr == nullptr) return RefuseNull(__func__);
  if (TheDevice().Free(devPtr)) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_PARAM_INVALID,
                     "aclrtFree: the address is not from aclrtMalloc, or was freed already");
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  if (const aclError error = CheckAllocation(__func__, hostPtr, size)) return error;
  if (posix_memalign(hostPtr, 64, size) == 0) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_MEMORY_ALLOCATION,
                     fmt::format("aclrtMallocHost: this computer has no room for {} bytes", size));
}

aclError aclrtFreeHost(void* hostPtr) {
  if (hostPtr == nullptr) return RefuseNull(__func__);
  if (TheDevice().memory().Find(hostPtr)) {
    return RefuseAloud(ACL_ERROR_RT_PARAM_INVALID, "aclrtFreeHost: this is device memory");
  }
  std::free(hostPtr);
  return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  if (free == nullptr || total == nullptr) return RefuseNull(__func__);
  *free = FreeBytes();
  *total = HostChip().global_bytes;
  return ACL_SUCCESS;
}

// As on a card, the addresses decide the direction and `kind` does not.
aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind /*kind*/) {
  if (count == 0) return ACL_SUCCESS;
  if (src == nullptr) return RefuseNull(__func__);
  size_t bytes = count;
  if (const aclError error = CheckDestination(__func__, dst, destMax, bytes)) return error;
  if (const aclError error = Confine(__func__, src, count, bytes)) return error;
  if (IsWorthMoving(bytes)) std::memmove(dst, src, bytes);
  if (TheDevice().memory().Find(dst)) {
    TheDevice().NoteWrite(dst, bytes);
  } else {
    TheDevice().NoteReadBack(src, bytes);
  }
  return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream /*stream*/) {
  return aclrtMemcpy(dst, destMax, src, count, kind);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  if (const aclError error = CheckDestination(__func__, devPtr, maxCount, count)) return error;
  if (IsWorthMoving(count)) std::memset(devPtr, value, count);
  TheDevice().NoteWrite(devPtr, count);
  return ACL_SUCCESS;
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream /*stream*/) {
  return aclrtMemset(devPtr, maxCount, value, count);
}

void* AscendC::GmAlloc(size_t bytes) {
  return TheDevice().Allocate(std::max<size_t>(bytes, 1), /*host_visible=*/true);
}

void AscendC::GmFree(void* address) {
  if (address != nullptr) aclrtFree(address);
}
