// The members of the tensors, and the helpers that need no core.
#pragma once

#include "table.h"

// clang-format off
ROW(Every, (y.SetValue(1, a.GetValue(5)); y(2) = a(6); y[3].SetValue(0, a[4].GetValue(3))), at.Starts({d[0], a[5], a[6], a[7]}));
GLOBAL_ROW(Every, (y.SetValue(1, a.GetValue(5)); y(2) = a(6); y[3].SetValue(0, a[4].GetValue(3))),
           at.Starts({d[0], a[5], a[6], a[7]}));
ROW(Ints, (Note(y, a.GetSize(), a.GetLength(), a[8].GetSize(), a.template ReinterpretCast<half>().GetSize(),
                a.GetPhyAddr(3) - a.GetPhyAddr(), b.GetPhyAddr() - a.GetPhyAddr(),
                a.GetPosition() == static_cast<int32_t>(TPosition::VECCALC))),
    at.Starts({2048, 8192, 2040, 4096, 12, 8192, 1}));
ROW(Ints, (a.SetSize(16); b.SetBufferLen(96); Note(y, a.GetSize(), b.GetSize())), at.Starts({16, 24}));
ROW(Ints, (LocalTensor<T> part; part.SetAddrWithOffset(a, 8); DataCopy(y, part, 8)), BELOW(8, a[8 + i]));
ROW(Ints, (TBuffAddr address; address.bufferAddr = kB * kRegionBytes; address.dataLen = 32;
           address.logicPos = static_cast<uint8_t>(TPosition::VECCALC);
           LocalTensor<T> placed; placed.SetAddr(address); DataCopy(y, placed, 8)),
    BELOW(8, b[i]));
GLOBAL_ROW(Ints, (a.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
                  Note(y, a.GetSize(), a.GetPhyAddr(3) - a.GetPhyAddr(), *a.GetPhyAddr(3),
                       a.template ReinterpretCast<uint32_t>().GetValue(2));
                  DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(y)),
           at.Starts({2048, 3, a[3], a[2]}));

GLOBAL_ROW(Ints, (LocalMemAllocator<Hardware::UB> allocator;
                  const auto first = allocator.Alloc<T>(8);
                  const auto second = allocator.Alloc<T, 16>();
                  const auto third = allocator.Alloc<TPosition::VECIN, T>(24);
                  const auto fourth = allocator.Alloc<TPosition::VECOUT, T, 8>();
                  Note(y, second.GetPhyAddr() - first.GetPhyAddr(), third.GetSize(),
                       fourth.GetPhyAddr() - first.GetPhyAddr(), allocator.GetCurAddr())),
           at.Starts({32, 24, 192, 224}));

GLOBAL_ROW(Ints, (const uint32_t sizes[] = {2, 3}; a.SetShapeInfo({2, sizes}); Note(y, a.GetShapeInfo().shapeDim, a.GetShapeInfo().shape[1])),
           at.Starts({2, 3}));
ROW(Ints, (Note(y, 5); DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_UB>(y)), at.Starts({5}));
// A TBuf takes a queue's calls, which order nothing.
GLOBAL_ROW(Float, (TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 64); DataCopy(buffer.AllocTensor<T>(), a, 16);
                   buffer.EnQue(buffer.Get<T>()); PipeBarrier<PIPE_ALL>();
                   const auto copied = buffer.DeQue<T>(); DataCopy(y, copied, 16); buffer.FreeTensor(copied)),
           BELOW(16, a[i]));
GLOBAL_ROW(Ints, (const uint32_t sizes[] = {2, 3, 5}; Note(y, GetShapeSize(ShapeInfo(3, sizes)))), at.Starts({30}));
GLOBAL_ROW(Ints, (Note(y, DivCeil(9, 4), DivCeil(8, 4), AlignUp(9, 4), Ceil(9, 4), CeilDivision(9, 4), CeilDivision(9, 0))),
           at.Starts({3, 2, 12, 3, 3, 0}));
GLOBAL_ROW(Ints, (Note(y, SupportType<T, half, int32_t>(), SupportType<T, half, float>(), IsSameType<T, int32_t>::value,
                       sizeof(typename Conditional<false, T, half>::type), min(3, 2), max(3, 2))),
           at.Starts({1, 0, 1, 2, 2, 3}));
GLOBAL_ROW(Ints, (Std::tuple<int, bool> pair = Std::make_tuple(7, true); int first = 0, second = 0;
                  auto both = Std::tie(first, second); Std::get<1>(both) = 9;
                  Note(y, Std::get<0>(pair), Std::get<1>(pair), first, second, Std::min(3, 2), Std::max(3, 2))),
           at.Starts({7, 1, 0, 9, 2, 3}));
// clang-format on
