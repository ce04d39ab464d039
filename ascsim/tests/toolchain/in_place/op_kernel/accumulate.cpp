#include "c_api/asc_simd.h"

extern "C" __global__ __aicore__ void accumulate(GM_ADDR total, GM_ADDR step, GM_ADDR workspace,
                                                 GM_ADDR tiling) {
  __ubuf__ float sums[64], steps[64];
  asc_copy_gm2ub_sync(sums, total, sizeof sums);
  asc_copy_gm2ub_sync(steps, step, sizeof steps);
  asc_add_sync(sums, sums, steps, 64);
  asc_copy_ub2gm_sync(total, sums, sizeof sums);
}
