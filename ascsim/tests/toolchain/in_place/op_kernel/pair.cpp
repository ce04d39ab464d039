#include "kernel_operator.h"

extern "C" __global__ __aicore__ void pair(GM_ADDR total, GM_ADDR step, GM_ADDR y,
                                           GM_ADDR workspace, GM_ADDR tiling) {
  for (int i = 0; i < 128; ++i)
    ((__gm__ float*)y)[i] = ((__gm__ float*)(i % 2 == 0 ? total : step))[i / 2];
}
