// Scalar helpers, and groups of cores. The bit counts are the manual's examples.
#pragma once

#include "table.h"

template <class T>
using Limits = NumericLimits<T>;

// clang-format off
GLOBAL_ROW(Ints, (Note(y, CountLeadingZero(0x0100000000000020), ScalarCountLeadingZero(0), CountBitsCntSameAsSignBit(0x0100000000000020),
                       CountBitsCntSameAsSignBit(-1), GetSFFValue<1>(0x1000000000000100), ScalarGetSFFValue<0>(~0ULL),
                       GetBitCount<1>(0x107), ScalarGetCountOfValue<0>(0x107), GetScalarBitcodeValue(half(1)))),
           at.Starts({7, 64, 6, -1, 8, -1, 4, 60, 0x3C00}));

GLOBAL_ROW(Ints, (WaitPreTaskEnd(); Note(y, 3); SetNextTaskStart()), at.Starts({3}));
// Cores 0 and 1 each copy a piece of a, and core 2 then copies both on.
GLOBAL_ROW_WITH(Setup().Blocks(3), Float,
                (GroupBarrier<PipeMode::MTE3_MODE> barrier(memory + kBits * kRegionBytes, 2, 1);
                 const uint32_t core = GetBlockIdx(); const auto x = Local<T>(kA); const auto between = Global<T>(memory, kScratch);
                 if (core == 2) barrier.Wait(barrier.GetWorkspaceLen() - 1024);
                 DataCopy(x, core == 2 ? between : a[core * 16], core == 2 ? 32 : 16); PipeBarrier<PIPE_ALL>();
                 DataCopy(core == 2 ? y : between[core * 16], x, core == 2 ? 32 : 16);
                 if (core < 2) barrier.Arrive(core)),
                BELOW(32, a[i]));
KERNEL_ROW(__mix__(1, 2), Setup(), Ints,
           (if ASCEND_IS_AIC { NotifyEvent<PIPE_FIX>(3); } else { WaitEvent(3); if (GetSubBlockIdx() == 1) Note(y, 7); }), at.Starts({7}));

#if CHIP == 950
ROW(Half, (y.SetValue(0, Limits<T>::Max()); y.SetValue(1, Limits<T>::Lowest()); y.SetValue(2, Limits<T>::Min()); y.SetValue(3, Limits<T>::DeNormMin());
           y.SetValue(4, Limits<T>::NegativeInfinity()); y.SetValue(5, Limits<T>::QuietNaN()); y.SetValue(6, Limits<T>::SignalingNaN())),
    at.Starts({65504, -65504, 0x1p-14L, 0x1p-24L, -INFINITY, NAN, NAN}));
ROW(Types<int16_t>, (Limits<T>::Max(y, 16); Limits<T>::Lowest(y[16], 4)), BELOW(20, i < 16 ? 32767 : -32768));
GLOBAL_ROW(Ints, (SetCtrlSpr<60, 60>(0); SetCtrlSpr<48, 48>(1); ResetCtrlSpr<60, 60>(); ResetCtrlSpr<48, 48>();
                  Note(y, GetCtrlSpr<60, 60>(), GetCtrlSpr<48, 48>(), Limits<float>::Infinity() > Limits<float>::Max()); SetCtrlSpr<48, 48>(1)),
           at.Starts({1, 0, 1}));
#endif
// clang-format on
