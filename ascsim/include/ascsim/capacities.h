// The sizes of a core's memories, as constants. CANN has them from 9.1; on the host they are zero.
#pragma once

#include <cstdint>

#include "ascsim/host/launch.h"

#if !defined(ASC_DEVKIT_MAJOR) || ASC_DEVKIT_MAJOR * 100 + ASC_DEVKIT_MINOR >= 901
#if __NPU_ARCH__ == 2201
#define ASCSIM_CAPACITY(on_2201, on_3510) (on_2201)
#elif __NPU_ARCH__ == 3510
#define ASCSIM_CAPACITY(on_2201, on_3510) (on_3510)
#else
#define ASCSIM_CAPACITY(on_2201, on_3510) 0
#endif

constexpr uint64_t ASC_UB_SIZE = ASCSIM_CAPACITY(
    192 * 1024 - 256, (256 - 2 * ASCSIM_RESERVES_API_BYTES - 6 * ASCSIM_RESERVES_VF_STACK) * 1024);
constexpr uint64_t ASC_L1_SIZE = ASCSIM_CAPACITY(512 * 1024 - 256, 512 * 1024);
constexpr uint64_t ASC_L0A_SIZE = ASCSIM_CAPACITY(64 * 1024, 64 * 1024);
constexpr uint64_t ASC_L0B_SIZE = ASCSIM_CAPACITY(64 * 1024, 64 * 1024);
constexpr uint64_t ASC_L0C_SIZE = ASCSIM_CAPACITY(128 * 1024, 256 * 1024);
constexpr uint64_t ASC_BT_SIZE = ASCSIM_CAPACITY(1024, 4 * 1024);

#undef ASCSIM_CAPACITY
#endif
