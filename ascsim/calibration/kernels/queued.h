// Elementwise kernels in the usual TPipe style: a double-buffered queue for each input and one for
// the output, and no prefetching in the source.
#pragma once

#include "common.h"

struct QueuePlan {
  uint32_t elements;
  uint32_t per_core;
  uint32_t tile;
};

// An operation gives its type, its inputs, its scratch bytes for each element, and Apply.
struct ReluOp {
  using Type = half;
  static constexpr int kInputs = 1;
  static constexpr int kScratch = 0;
  static __aicore__ void Apply(const LocalTensor<half>& y, const LocalTensor<half>* x,
                               const LocalTensor<uint8_t>&, uint32_t count) {
    AscendC::Relu(y, x[0], count);
  }
};

struct MulOp {
  using Type = half;
  static constexpr int kInputs = 2;
  static constexpr int kScratch = 0;
  static __aicore__ void Apply(const LocalTensor<half>& y, const LocalTensor<half>* x,
                               const LocalTensor<uint8_t>&, uint32_t count) {
    AscendC::Mul(y, x[0], x[1], count);
  }
};

struct SumOfFourOp {
  using Type = half;
  static constexpr int kInputs = 4;
  static constexpr int kScratch = 2;
  static __aicore__ void Apply(const LocalTensor<half>& y, const LocalTensor<half>* x,
                               const LocalTensor<uint8_t>& scratch, uint32_t count) {
    const auto sum = scratch.ReinterpretCast<half>();
    AscendC::Add(sum, x[0], x[1], count);
    AscendC::Add(sum, sum, x[2], count);
    AscendC::Add(y, sum, x[3], count);
  }
};

template <typename Op>
__global__ __vector__ void queued(GM_ADDR inputs, GM_ADDR output, GM_ADDR tiling) {
  using T = typename Op::Type;
  const auto* handed = (__gm__ QueuePlan*)tiling;
  const QueuePlan plan{handed->elements, handed->per_core, handed->tile};
  AscendC::TPipe pipe;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> in_queues[Op::kInputs];
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> out_queue;
  AscendC::TBuf<AscendC::TPosition::VECCALC> scratch_buffer;
  LocalTensor<uint8_t> scratch;
  for (auto& queue : in_queues) pipe.InitBuffer(queue, 2, plan.tile * sizeof(T));
  if constexpr (Op::kScratch > 0) {
    pipe.InitBuffer(scratch_buffer, plan.tile * Op::kScratch);
    scratch = scratch_buffer.template Get<uint8_t>();
  }
  pipe.InitBuffer(out_queue, 2, plan.tile * sizeof(T));

  const auto source = InGlobal<T>(inputs);  // One after another.
  const auto target = InGlobal<T>(output);
  const uint32_t first = plan.per_core * AscendC::GetBlockIdx();
  const uint32_t end = Least(first + plan.per_core, plan.elements);
  for (uint32_t offset = first; offset < end; offset += plan.tile) {
    const uint32_t count = Least(plan.tile, end - offset);
    const AscendC::DataCopyExtParams shape{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    LocalTensor<T> x[Op::kInputs];
    for (uint32_t input = 0; input < Op::kInputs; ++input) {
      x[input] = in_queues[input].template AllocTensor<T>();
      AscendC::DataCopyPad(x[input], source[input * plan.elements + offset], shape,
                           AscendC::DataCopyPadExtParams<T>{false, 0, 0, 0});
      in_queues[input].EnQue(x[input]);
    }
    for (int input = 0; input < Op::kInputs; ++input)
      x[input] = in_queues[input].template DeQue<T>();
    LocalTensor<T> y = out_queue.template AllocTensor<T>();
    Op::Apply(y, x, scratch, count);
    out_queue.EnQue(y);
    for (int input = 0; input < Op::kInputs; ++input) in_queues[input].FreeTensor(x[input]);
    y = out_queue.template DeQue<T>();
    AscendC::DataCopyPad(target[offset], y, shape);
    out_queue.FreeTensor(y);
  }
}
