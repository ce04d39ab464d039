// The older way to run a kernel on a CPU. It needs no rewriting, so any C++17 compiler will do.
#pragma once

#include <cstdint>

#include "ascsim/host/cpu_memory.h"
#include "ascsim/host/launch.h"
#include "kernel_operator.h"

enum class KernelMode : uint8_t { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

// Every kernel runs on vector cores; the cube calls report themselves as not modelled.
inline void SetKernelMode(KernelMode /*mode*/) {}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::ascsim::op::SetTilingKey(key)

#define ICPU_RUN_KF(kernel, blocks, ...)                                \
  ::ascsim::launch::Configure(                                          \
      ::ascsim::kThisBuild, #kernel,                                    \
      [](auto signature) -> decltype(signature(kernel)) { return {}; }, \
      [&](auto&... ascsim_arguments) { kernel(ascsim_arguments...); }, blocks)(__VA_ARGS__)
