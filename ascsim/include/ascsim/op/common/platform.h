// op_common's short ways to ask about the chip.
#pragma once

#include <cstdint>

#include "ascsim/op/common/log.h"

namespace Ops::Base {

inline uint32_t GetAivCoreNum(const gert::ExtendedKernelContext* /*context*/) {
  return platform_ascendc::PlatformAscendC(nullptr).GetCoreNumAiv();
}

inline uint32_t GetAicCoreNum(const gert::ExtendedKernelContext* /*context*/) {
  return platform_ascendc::PlatformAscendC(nullptr).GetCoreNumAic();
}

inline uint32_t GetWorkspaceSize(const gert::ExtendedKernelContext* /*context*/) {
  return platform_ascendc::PlatformAscendC(nullptr).GetLibApiWorkSpaceSize();
}

inline uint32_t GetUbSize(const gert::ExtendedKernelContext* /*context*/) {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendC(nullptr).GetCoreMemSize(platform_ascendc::CoreMemType::UB,
                                                            bytes);
  return bytes;
}

// The toolkit gives these for every chip.
template <class Context>
uint32_t GetUbBlockSize(const Context* /*context*/) {
  return 32;
}
template <class Context>
uint32_t GetVRegSize(const Context* /*context*/) {
  return 256;
}
template <class Context>
uint32_t GetCacheLineSize(const Context* /*context*/) {
  return 256;
}
template <class Context>
uint32_t GetSectorCacheLineSize(const Context* /*context*/) {
  return 128;
}
template <class Context>
uint32_t GetNddmaDcacheSize(const Context* /*context*/) {
  return 8 << 10;
}
template <class Context>
uint32_t GetSimtMaxThreadNum(const Context* /*context*/) {
  return 2048;
}
template <class Context>
uint32_t GetSimtMaxDCacheSize(const Context* /*context*/) {
  return 128 << 10;
}

}  // namespace Ops::Base
