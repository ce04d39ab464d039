// The textbook pipeline: a TPipe, and a double-buffered queue each way. The queues set and wait
// for all the flags, at the price of some set-up in every launch. The buffers lie end to end, so
// the two sources of most calls fall in the same bank groups, which halves their speed.
#pragma once

#include "tile.h"

namespace examples {

template <typename Formula>
__global__ __vector__ void QueueKernel(GM_ADDR x, GM_ADDR y, Split split) {
  using T = typename Formula::Element;
  AscendC::TPipe pipe;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs;
  AscendC::TBuf<AscendC::TPosition::VECCALC> temporaries;
  const uint32_t stride = split.tile * sizeof(float);
  pipe.InitBuffer(inputs, 2, split.tile * sizeof(T));
  pipe.InitBuffer(outputs, 2, split.tile * sizeof(T));
  pipe.InitBuffer(temporaries, Formula::kTemporaries * stride);
  const Scratch scratch{temporaries.Get<uint8_t>(), stride};

  const Share<T> share(x, y, split);
  for (uint64_t offset = 0; offset < share.length(); offset += split.tile) {
    AscendC::LocalTensor<T> in = inputs.template AllocTensor<T>();
    share.CopyIn(in, offset);
    inputs.EnQue(in);

    in = inputs.template DeQue<T>();
    AscendC::LocalTensor<T> out = outputs.template AllocTensor<T>();
    Formula::Apply(out, in, scratch, share.Count(offset));
    outputs.EnQue(out);
    inputs.FreeTensor(in);

    out = outputs.template DeQue<T>();
    share.CopyOut(out, offset);
    outputs.FreeTensor(out);
  }
}

// Starts one core for each `least_per_core` elements, up to all of them.
template <typename Formula>
void LaunchWithQueues(const Call& call, uint32_t tile, uint32_t least_per_core) {
  using T = typename Formula::Element;
  const Split split = SplitEvenly<T>(call.Length(), tile, least_per_core, call.cores);
  QueueKernel<Formula><<<split.cores, nullptr, call.stream>>>(call.x, call.y, split);
}

}  // namespace examples
