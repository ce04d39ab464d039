#include "blend_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;
using T = DTYPE_X;

__aicore__ inline GlobalTensor<T> Global(__gm__ void* address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

__aicore__ inline LocalTensor<T> Load(__gm__ void* address, uint32_t slot, uint32_t count) {
  LocalTensor<T> tile(TPosition::VECCALC, 256 * slot, 64);
  PipeBarrier<PIPE_ALL>();
  DataCopy(tile, Global(address), count);
  PipeBarrier<PIPE_ALL>();
  return tile;
}

extern "C" __global__ __aicore__ void blend(GM_ADDR x, GM_ADDR gains, GM_ADDR shift, GM_ADDR terms,
                                            GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(BlendTiling);
  GET_TILING_DATA(data, tiling);
  const LocalTensor<T> sum = Load(x, 0, data.count);
  Muls(sum, sum, static_cast<T>(data.factor), data.count);
  Adds(sum, sum, Global(shift).GetValue(0), data.count);
  if (data.has_bias) Add(sum, sum, Load(bias, 1, data.count), data.count);
  ListTensorDesc list((__gm__ void*)terms);
  for (uint32_t index = 0; index < list.GetSize(); ++index) {
    Add(sum, sum, Load(list.GetDataPtr<T>(index), 1, data.count), data.count);
  }
#ifndef RACES
  PipeBarrier<PIPE_ALL>();
#endif
  DataCopy(Global(y), sum, data.count);
}
