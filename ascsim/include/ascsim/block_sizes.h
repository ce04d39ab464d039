// Sizes that the vendor's headers give to both kernels and host code.
#pragma once

#include <cstdint>

namespace AscendC {

// Their types differ between the two, so they have internal linkage.
#ifdef __NPU_ARCH__
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t BLOCK_CUBE = 16;
#else
constexpr uint32_t ONE_BLK_SIZE = 32;
constexpr uint32_t BLOCK_CUBE = 16;
#endif

}  // namespace AscendC
