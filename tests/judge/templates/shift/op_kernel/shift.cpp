#include "kernel_operator.h"
#include "shift_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ShiftTiling);
  GET_TILING_DATA_WITH_STRUCT(ShiftTiling, plan, tiling);
  GlobalTensor<DTYPE_X> source, result;
  source.SetGlobalBuffer((__gm__ DTYPE_X*)x);
  result.SetGlobalBuffer((__gm__ DTYPE_X*)y);
  TPipe pipe;
  TBuf<TPosition::VECCALC> spare, buffer;
  pipe.InitBuffer(spare, plan.tile * sizeof(DTYPE_X));
  pipe.InitBuffer(buffer, plan.tile * sizeof(DTYPE_X));
  const LocalTensor<DTYPE_X> values = buffer.Get<DTYPE_X>();
  for (uint32_t at = 0; at < plan.length; at += plan.tile) {
    const uint32_t count = plan.length - at < plan.tile ? plan.length - at : plan.tile;
    const DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(DTYPE_X)), 0, 0, 0};
    DataCopyPad(values, source[at], bytes, DataCopyPadExtParams<DTYPE_X>());
    PipeBarrier<PIPE_ALL>();
    Adds(values, values, static_cast<DTYPE_X>(plan.amount), count);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(result[at], values, bytes);
    PipeBarrier<PIPE_ALL>();
  }
}
