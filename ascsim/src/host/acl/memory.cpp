// Allocation, on the device and of pinned host memory.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "acl/acl.h"
#include "ascsim/host/cpu_memory.h"
#include "host/acl/device.h"
#include "host/acl/status.h"
#include "host/acl/stream.h"
#include "runtime/device.h"

namespace ascsim::acl {
namespace {

constexpr uint64_t kSpareBytes = 32;

aclError CheckAllocation(const char* function, void** result, size_t bytes) {
  if (result == nullptr) return RefuseNull(function);
  if (bytes == 0) {
    return Refuse(ACL_ERROR_INVALID_PARAM, fmt::format("{}: the size is zero", function));
  }
  return RequireContext(function);
}

// No finding: it may be this computer's fault, and finding the line takes memory.
aclError RefuseForRoom(const char* function, std::string_view place, size_t bytes) {
  const std::string reason = fmt::format("{}: {} has no room for {} bytes", function, place, bytes);
  std::fprintf(stderr, "ascsim: %s (ACL error %d)\n", reason.c_str(),
               ACL_ERROR_RT_MEMORY_ALLOCATION);
  return Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, reason);
}

uint64_t FreeBytes() {
  const uint64_t total = HostChip().global_bytes;
  return total - std::min(total, TheDevice().memory().AllocatedBytes());
}

aclError Allocate(const char* function, void** result, size_t bytes, bool may_pad) {
  if (const aclError error = CheckAllocation(function, result, bytes)) return error;
  const bool fits = bytes <= FreeBytes();
  const uint64_t spare = may_pad && HostChip().features.pads_allocations ? kSpareBytes : 0;
  *result = fits ? TheDevice().Allocate(bytes, Device::Memory::kOnCard, spare) : nullptr;
  if (*result != nullptr) return ACL_SUCCESS;
  return RefuseForRoom(function, fits ? "this computer" : HostChip().name, bytes);
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim::acl;
using ascsim::TheDevice;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Allocate(__func__, devPtr, size, /*may_pad=*/true);
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Allocate(__func__, devPtr, size, /*may_pad=*/true);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return Allocate(__func__, devPtr, size, /*may_pad=*/false);
}

aclError aclrtMallocWithCfg(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/,
                            aclrtMallocConfig* /*cfg*/) {
  return Allocate(__func__, devPtr, size, /*may_pad=*/false);
}

aclError aclrtFree(void* devPtr) {
  if (devPtr == nullptr) return RefuseNull(__func__);
  if (TheDevice().Free(devPtr, __func__)) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_PARAM_INVALID,
                     "aclrtFree: the address is not from aclrtMalloc, or was freed already");
}

aclError aclrtFreeWithDevSync(void* devPtr) {
  Synchronize(ascsim::kOnHost);
  return aclrtFree(devPtr);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  if (const aclError error = CheckAllocation(__func__, hostPtr, size)) return error;
  *hostPtr = TheDevice().AllocatePinned(size);
  return *hostPtr != nullptr ? ACL_SUCCESS : RefuseForRoom(__func__, "this computer", size);
}

aclError aclrtMallocHostWithCfg(void** ptr, uint64_t size, aclrtMallocConfig* /*cfg*/) {
  return aclrtMallocHost(ptr, size);
}

aclError aclrtFreeHost(void* hostPtr) {
  if (hostPtr == nullptr) return RefuseNull(__func__);
  if (TheDevice().FreePinned(hostPtr, __func__)) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_PARAM_INVALID,
                     TheDevice().memory().Find(hostPtr)
                         ? "aclrtFreeHost: this is device memory"
                         : "aclrtFreeHost: the address is not from aclrtMallocHost, or was freed "
                           "already");
}

aclError aclrtFreeHostWithDevSync(void* hostPtr) {
  Synchronize(ascsim::kOnHost);
  return aclrtFreeHost(hostPtr);
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  if (free == nullptr || total == nullptr) return RefuseNull(__func__);
  *free = FreeBytes();
  *total = HostChip().global_bytes;
  return ACL_SUCCESS;
}

void* AscendC::GmAlloc(size_t bytes) {
  return TheDevice().Allocate(std::max<size_t>(bytes, 1), ascsim::Device::Memory::kShared,
                              kSpareBytes);
}

void AscendC::GmFree(void* address) {
  if (address != nullptr) aclrtFree(address);
}
