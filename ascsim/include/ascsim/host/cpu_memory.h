#pragma once

#include <cstddef>

namespace AscendC {

// Global memory that the host may read and write directly, for ICPU_RUN_KF.
void* GmAlloc(size_t bytes);
void GmFree(void* address);

}  // namespace AscendC
