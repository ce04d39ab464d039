// Copies with more than two dimensions, and between rows and fractals.
#pragma once

#include "table.h"

constexpr NdDmaConfig kNearest = {true};

// clang-format off
// Of rows 0 and 2 of a matrix 32 wide: columns 4 to 11 and 20 to 27.
GLOBAL_ROW(Float, (const SliceInfo from[] = {{4, 27, 8, 1, 32}, {0, 2, 1, 1, 3}};
                   const SliceInfo dense[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};
                   DataCopy(Local<T>(kA), a, dense, from, 2); PipeBarrier<PIPE_ALL>();
                   DataCopy(y, Local<T>(kA), dense, dense, 2)),
           BELOW(32, a[i / 16 % 2 * 64 + i / 8 % 2 * 16 + 4 + i % 8]));
GLOBAL_ROW(Half, (DataCopy(Local<T>(kA), a, Nd2NzParams(1, 4, 32, 0, 32, 4, 1, 0)); PipeBarrier<PIPE_ALL>();
                  DataCopy(y, Local<T>(kA), 128)),
           BELOW(128, a[i / 16 % 4 * 32 + i / 64 % 2 * 16 + i % 16]));
GLOBAL_ROW(Floats, (DataCopy(Local<T>(kA), a, 128); PipeBarrier<PIPE_ALL>();
                    DataCopy(y, Local<T>(kA), Nz2NdParamsFull(1, 4, 32, 1, 4, 32, 1))),
           BELOW(128, a[i / 16 % 2 * 64 + i / 32 % 4 * 16 + i % 16]));

#if CHIP == 950
GLOBAL_ROW(Float, (SetLoopModePara({2, 3, 64, 32, 256, 64}, DataCopyMVType::OUT_TO_UB);
                   DataCopyPad(Local<T>(kA), a, DataCopyExtParams(1, 32, 0, 0, 0), DataCopyPadExtParams<T>());
                   ResetLoopModePara(DataCopyMVType::OUT_TO_UB); PipeBarrier<PIPE_ALL>(); DataCopy(y, Local<T>(kA), 48)),
           BELOW(48, a[i / 16 % 3 * 64 + i / 8 % 2 * 16 + i % 8]));
// The transpose of 6 x 4, with a column of padding at each side.
#define PADDED_TRANSPOSE NdDmaParams<T, 2>{{{4, 1}, {1, 8}, {6, 4}, {1, 0}, {1, 0}}, 9}
GLOBAL_ROW(Floats, (NdDmaDci(); DataCopy(Local<T>(kA), a, PADDED_TRANSPOSE); PipeBarrier<PIPE_ALL>(); DataCopy(y, Local<T>(kA), 32)),
           BELOW(32, i % 8 % 7 == 0 ? 9 : a[(i % 8 - 1) * 4 + i / 8 % 4]));
GLOBAL_ROW(Float, (DataCopy<T, 2, kNearest>(Local<T>(kA), a, PADDED_TRANSPOSE); PipeBarrier<PIPE_ALL>(); DataCopy(y, Local<T>(kA), 32)),
           BELOW(32, a[(i % 8 == 0 ? 0 : i % 8 == 7 ? 5 : i % 8 - 1) * 4 + i / 8 % 4]));
#endif
// clang-format on
