// TPipe, and the queues, buffers and pools that it hands memory to.
#pragma once

#include "table.h"

// y = 2 a over four tiles of 64, with nothing but the queues to order the pipes.
template <class Source>
__aicore__ inline void Doubled(Source& source, GlobalTensor<float> y, GlobalTensor<float> a) {
  TQue<TPosition::VECIN, 2> in;
  TQue<TPosition::VECOUT, 2> out;
  source.InitBuffer(in, 2, 256);
  source.InitBuffer(out, 2, 256);
  for (int tile = 0; tile < 4; ++tile) {
    LocalTensor<float> x = in.AllocTensor<float>();
    DataCopy(x, a[64 * tile], 64);
    in.EnQue(x);
    x = in.DeQue<float>();
    LocalTensor<float> doubled = out.AllocTensor<float>();
    Add(doubled, x, x, 64);
    in.FreeTensor(x);
    out.EnQue(doubled);
    doubled = out.DeQue<float>();
    DataCopy(y[64 * tile], doubled, 64);
    out.FreeTensor(doubled);
  }
  in.FreeAllEvent();
  out.FreeAllEvent();
}

// Where a new buffer of 32 bytes lies.
template <class Source>
__aicore__ inline uint64_t NextAddress(Source& source) {
  TBuf<TPosition::VECCALC> buffer;
  source.InitBuffer(buffer, 32);
  return buffer.Get<uint8_t>().GetPhyAddr();
}

using Pool = TBufPool<TPosition::VECCALC>;

// clang-format off
GLOBAL_ROW(Float, (TPipe pipe; Doubled(pipe, y, a)), BELOW(256, 2 * a[i]));
GLOBAL_ROW(Float, (TPipe pipe; Pool pool; pipe.InitBufPool(pool, 1024); Doubled(pool, y, a); pool.Reset();
                   Doubled(pool, y[256], b)),
           BELOW(512, 2 * (i < 256 ? a : b)[i % 256]));
GLOBAL_ROW(Float, (TPipe first; Doubled(first, y, a); first.Destroy();
                   TPipe second; Doubled(second, y[256], b); PipeBarrier<PIPE_ALL>(); second.DestroyWithoutPipeAll();
                   second.Init(); Doubled(second, y[512], a)),
           BELOW(768, 2 * (i / 256 == 1 ? b : a)[i % 256]));
GLOBAL_ROW(Float, (TPipe pipe; TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue; pipe.InitBuffer(queue, 1, 256);
                   auto x = queue.AllocTensor<T>(); DataCopy(x, a, 64);
                   queue.EnQue<TPosition::GM, TPosition::VECIN>(x);
                   x = queue.DeQue<TPosition::GM, TPosition::VECIN, T>(); Abs(x, x, 64);
                   queue.EnQue<TPosition::VECOUT, TPosition::GM>(x);
                   x = queue.DeQue<TPosition::VECOUT, TPosition::GM, T>(); DataCopy(y, x, 64); queue.FreeTensor(x)),
           BELOW(64, fabsl(a[i])));
// With a depth of 0, the tensor is named in each call.
GLOBAL_ROW(Float, (TPipe pipe; TQue<TPosition::VECIN, 0> queue; pipe.InitBuffer(queue, 1, 256); LocalTensor<T> x;
                   queue.AllocTensor<T>(x); DataCopy(x, a, 64); queue.EnQue(x); queue.DeQue<T>(x); Abs(x, x, 64);
                   PipeBarrier<PIPE_ALL>(); DataCopy(y, x, 64); PipeBarrier<PIPE_ALL>(); queue.FreeTensor(x)),
           BELOW(64, fabsl(a[i])));

#define STATE queue.VacantInQue(), queue.HasTensorInQue(), queue.GetTensorCountInQue(), queue.HasIdleBuffer()
GLOBAL_ROW(Ints, (TPipe pipe; TQue<TPosition::VECIN, 1> queue; pipe.InitBuffer(queue, 1, 40); Note(y, STATE);
                  auto x = queue.AllocTensor<T>(); queue.EnQue(x); Note(y[4], STATE, x.GetSize());
                  x = queue.DeQue<T>(); queue.FreeTensor(x)),
           at.Starts({1, 0, 0, 1, 0, 1, 1, 0, 16}));
GLOBAL_ROW(Ints, (TPipe pipe; TBuf<TPosition::VECCALC> buffer; pipe.InitBuffer(buffer, 128);
                  const auto part = buffer.GetWithOffset<T>(8, 64);
                  Note(y, buffer.Get<T>().GetSize(), buffer.Get<half>(16).GetSize(), part.GetSize(),
                       part.GetPhyAddr() - buffer.Get<T>().GetPhyAddr(), GetTPipePtr() == &pipe)),
           at.Starts({32, 16, 8, 64, 1}));
GLOBAL_ROW(Ints, (TPipe pipe; const uint64_t first = NextAddress(pipe), second = NextAddress(pipe);
                  LocalTensor<T> rest; PopStackBuffer<T, TPosition::LCM>(rest); pipe.Reset();
                  Note(y, second - first, rest.GetPhyAddr() - first, NextAddress(pipe) - first)),
           at.Starts({32, 64, 0}));
// A pool takes the next memory of its parent, or that of the pool which it shares.
GLOBAL_ROW(Ints, (TPipe pipe; Pool outer, inner, twin; const uint64_t start = NextAddress(pipe);
                  pipe.InitBufPool(outer, 256); pipe.InitBufPool(twin, 256, outer); outer.InitBufPool(inner, 64);
                  Note(y, NextAddress(inner) - start, NextAddress(outer) - start, NextAddress(twin) - start,
                       NextAddress(pipe) - start)),
           at.Starts({32, 96, 32, 288}));
// An ID that is only fetched stays free.
GLOBAL_ROW(Ints, (TPipe pipe; const TEventID fetched = pipe.FetchEventID(HardEvent::V_S);
                  const TEventID taken = pipe.AllocEventID<HardEvent::V_S>();
                  const TEventID next = pipe.FetchEventID<HardEvent::V_S>(); pipe.ReleaseEventID<HardEvent::V_S>(taken);
                  Note(y, fetched == taken, next == taken, pipe.FetchEventID(HardEvent::V_S) == taken)),
           at.Starts({1, 0, 1}));
// clang-format on
