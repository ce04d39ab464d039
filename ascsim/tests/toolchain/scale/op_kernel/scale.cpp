#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  GlobalTensor<DTYPE_X> source;
  GlobalTensor<DTYPE_Y> result;
  source.SetGlobalBuffer((__gm__ DTYPE_X*)x);
  result.SetGlobalBuffer((__gm__ DTYPE_Y*)y);
  TPipe pipe;
  TQue<QuePosition::VECIN, 1> in;
  TQue<QuePosition::VECOUT, 1> out;
  pipe.InitBuffer(in, 1, 1024 * sizeof(DTYPE_X));
  pipe.InitBuffer(out, 1, 240 * 1024);  // More than a 910B has.

  LocalTensor<DTYPE_X> a = in.AllocTensor<DTYPE_X>();
  DataCopy(a, source, data.count);
  in.EnQue(a);
  a = in.DeQue<DTYPE_X>();
  LocalTensor<DTYPE_Y> b = out.AllocTensor<DTYPE_Y>();
  if (TILING_KEY_IS(1)) {
    Muls(b, a, static_cast<DTYPE_X>(data.terms[0]), data.count);
  } else if (TILING_KEY_IS(2)) {
    Duplicate(b, static_cast<DTYPE_X>(data.terms[1]), data.count);
    Axpy(b, a, static_cast<DTYPE_X>(data.terms[0]), data.count);
  }
  in.FreeTensor(a);
  out.EnQue(b);
  b = out.DeQue<DTYPE_Y>();
  DataCopy(result, b, data.count);
  out.FreeTensor(b) ASSERT(false);  // It parses, since ASSERT is empty on a card.
}

void LeftOverLauncher(void* stream) { aclrtSynchronizeStream(stream); }
