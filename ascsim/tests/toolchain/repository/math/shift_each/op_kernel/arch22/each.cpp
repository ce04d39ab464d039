#include "../../list_utils/members.h"
#include "graph/c_types.h"
#include "kernel_tiling/kernel_tiling.h"

#if !FOR_910B || FORMAT_X != FORMAT_NCHW || ORIG_DTYPE_X == DT_COMPLEX64
#error "the macros are not those of the 910B's config"
#endif

using namespace AscendC;

extern "C" __global__ __aicore__ void shift_each(GM_ADDR x, GM_ADDR shift, GM_ADDR y,
                                                 GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  if (!TILING_KEY_IS(2)) return;
  if ASCEND_IS_AIC {
    return;  // So there is a build for cube cores too.
  }
  const uint32_t count = data.lengths[GetBlockIdx()];
  GlobalTensor<DTYPE_X> source;
  GlobalTensor<DTYPE_Y> result;
  source.SetGlobalBuffer(Member(x, GetBlockIdx()));
  result.SetGlobalBuffer(ListTensorDesc(y).GetDataPtr<DTYPE_Y>(GetBlockIdx()));
  LocalTensor<float> tile(TPosition::VECCALC, 0, kMostElements);
  DataCopy(tile, source, count);
  PipeBarrier<PIPE_ALL>();
  void (*add)(const LocalTensor<float>&, const LocalTensor<float>&, const float&, const int32_t&) =
      Adds;
  add(tile, tile, data.shift, count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(result, tile, count);
}
