// Copies between global memory and the Unified Buffer, and within the latter.
#pragma once

#include "table.h"

#define GLOBAL_A Global<U>(memory, kA)
#define BLOCK (32 / out.bytes)
// Loads `a`, for a row that copies it to global memory.
#define LOADED                         \
  LocalTensor<U> local = Local<U>(kA); \
  DataCopy(local, a, 512);             \
  PipeBarrier<PIPE_ALL>()

// Three runs of two blocks, with gaps of one block in the source and two in the destination.
#define GAPPED DataCopyParams(3, 2, 1, 2)
inline Want Gapped(const At& at) {
  const int block = 32 / at.out.bytes, run = at.i / (4 * block), within = at.i % (4 * block);
  return WHERE(run < 3 && within < 2 * block, at.a[run * 3 * block + within]);
}

using Atomic = Types<int8_t, int16_t, int32_t, half, bfloat16_t, float>;

// clang-format off
ROW(Every, (DataCopy(y, GLOBAL_A, 96)), BELOW(96, a[i]));
ROW(Every, (DataCopy(y, a, 96)), BELOW(96, a[i]));
GLOBAL_ROW(Every, (LOADED; DataCopy(y, local, 96)), BELOW(96, a[i]));
ROW(Floats, (DataCopy(y, GLOBAL_A, GAPPED)), Gapped(at));
ROW(Floats, (DataCopy(y, a, GAPPED)), Gapped(at));
GLOBAL_ROW(Floats, (LOADED; DataCopy(y, local, GAPPED)), Gapped(at));

// Two runs of two elements, one element apart in global memory. Each fills a block of its own.
ROW(Every, (DataCopyPad(y, GLOBAL_A[1], DataCopyExtParams(2, 2 * sizeof(T), sizeof(T), 0, 0), DataCopyPadExtParams<T>(true, 1, 1, s))),
    BELOW(2 * BLOCK, i % BLOCK == 1 || i % BLOCK == 2 ? a[i / BLOCK * 3 + i % BLOCK] : b[0]));
ROW(Ints, (DataCopyPad(y, GLOBAL_A, DataCopyParams(2, 8, 4, 1), DataCopyPadParams(true, 0, 6, 77))),
    WHERE(i < 24 && i / 8 != 1, i % 8 < 2 ? a[i / 16 * 3 + i % 8] : 77));
ROW(Ints, (SetPadValue<T>(77); DataCopyPad(y, GLOBAL_A, DataCopyExtParams(1, 12, 0, 0, 0), {false, 0, 5, 0})),
    BELOW(8, i < 3 ? a[i] : 77));
GLOBAL_ROW(Every, (LOADED; DataCopyPad(y[1], local, DataCopyExtParams(2, 2 * sizeof(T), 1, sizeof(T), 0))),
           at.Starts({d[0], a[0], a[1], d[3], a[2 * BLOCK], a[2 * BLOCK + 1]}));
GLOBAL_ROW(Floats, (LOADED; DataCopyPad(y, local, DataCopyParams(1, 3 * sizeof(T), 0, 0))), BELOW(3, a[i]));

GLOBAL_ROW(Atomic, (LOADED; SetAtomicAdd<T>(); DataCopy(y, local, 32); DisableDmaAtomic(); DataCopy(y[32], local, 32)),
           BELOW(64, i < 32 ? d[i] + a[i] : a[i % 32]));
GLOBAL_ROW(Atomic, (LOADED; SetAtomicMax<T>(); DataCopy(y, local, 32); SetAtomicNone()), BELOW(32, fmaxl(d[i], a[i])));
GLOBAL_ROW(Atomic, (LOADED; SetAtomicMin<T>(); DataCopy(y, local, 32); SetAtomicNone()), BELOW(32, fminl(d[i], a[i])));
GLOBAL_ROW(Half, (LOADED; SetAtomicAdd<float>(); SetAtomicType<T>(); DataCopy(y, local, 32); SetAtomicNone()),
           BELOW(32, d[i] + a[i]));

#if CHIP == 950
ROW(Ints, (DataCopyPad<T, PaddingMode::Compact>(y, GLOBAL_A, DataCopyExtParams(4, 8, 4, 0, 0), {false, 0, 0, 0})),
    BELOW(8, a[i / 2 * 3 + i % 2]));
GLOBAL_ROW(Ints, (LOADED; DataCopyPad<T, PaddingMode::Compact>(y, local, DataCopyExtParams(2, 8, 0, 4, 0))),
           at.Starts({a[0], a[1], d[2], a[2], a[3]}));
#endif
// clang-format on
