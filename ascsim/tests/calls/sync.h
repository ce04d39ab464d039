// Flags, barriers and mutexes, and what a core knows about itself. A row fails on any race.
#pragma once

#include "table.h"

// y = |a|, with `loaded` and `computed` between the pipes. Auto-sync orders neither step.
#define ORDERED(loaded, computed)                                                            \
  GLOBAL_ROW(Float,                                                                          \
             (const auto x = Local<T>(kA); DataCopy(x, a, 64); UNWRAP loaded; Abs(x, x, 64); \
              UNWRAP computed; DataCopy(y, x, 64)),                                          \
             BELOW(64, fabsl(a[i])))

// Core `from` stores 64 elements of a. After `meet`, core `to` copies them to the next 64 of y.
#define HANDED_OVER(cores, blocks, from, to, meet)                                               \
  KERNEL_ROW(                                                                                    \
      cores, Setup().Blocks(blocks), Float,                                                      \
      (const auto x = Local<T>(kA); const int64_t core = g_coreType == AIV ? GetBlockIdx() : -1; \
       if (core == from) Relay(y, x, a); UNWRAP meet; if (core == to) Relay(y[64], x, y)),       \
      BELOW(128, a[i % 64]))

__aicore__ inline void Relay(GlobalTensor<float> to, LocalTensor<float> x,
                             GlobalTensor<float> from) {
  DataCopy(x, from, 64);
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, x, 64);
  PipeBarrier<PIPE_ALL>();
}

// Each core has 64 bytes of y. Those of the vector cores follow those of two cube cores.
#define IDENTITY                                                                               \
  Note(y[16 * (GetBlockIdx() + (g_coreType == AIC ? 0 : 2))], GetBlockIdx(), GetSubBlockIdx(), \
       GetSubBlockNum(), GetTaskRatio(), GetTaskRation(), GetBlockNum())
inline Want Identity(const At& at, int vector_cores) {
  const int core = at.i / 16, index = core < 2 ? core : core - 2,
            ratio = core < 2 ? 1 : vector_cores;
  const int fields[] = {index, index % ratio, ratio, ratio, ratio, 2};
  return core < 2 + 2 * vector_cores && at.i % 16 < 6 ? fields[at.i % 16] : at.d[at.i];
}

#define MIXED __mix__(1, 2)

// clang-format off
ORDERED((SetFlag<HardEvent::MTE2_V>(EVENT_ID0); WaitFlag<HardEvent::MTE2_V>(EVENT_ID0)),
        (SetFlag<HardEvent::V_MTE3>(EVENT_ID1); WaitFlag<HardEvent::V_MTE3>(EVENT_ID1)));
ORDERED((PipeBarrier<PIPE_ALL>()), (DataSyncBarrier<MemDsbT::ALL>(); ICachePreLoad(2); PipeBarrier<PIPE_ALL>()));
ORDERED((TQueSync<PIPE_MTE2, PIPE_V> sync; sync.SetFlag(0); sync.WaitFlag(0)), (pipe_barrier(PIPE_ALL)));
ORDERED((set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0)), (PipeBarrier<PIPE_ALL>()));

HANDED_OVER(MIXED, 2, 3, 0, (SyncAll<false>()));
HANDED_OVER(__vector__, 3, 2, 0, (SyncAll()));
HANDED_OVER(__vector__, 3, 2, 0, (SyncAll(Global<int32_t>(memory, kScratch), Local<int32_t>(kScratch), 3)));
HANDED_OVER(MIXED, 2, 3, 0, (if ASCEND_IS_AIV { CrossCoreSetFlag<0, PIPE_MTE3>(1); CrossCoreWaitFlag(1); }));
HANDED_OVER(MIXED, 1, 1, 0, (if ASCEND_IS_AIV { CrossCoreSetFlag<1, PIPE_MTE3>(1); CrossCoreWaitFlag(1); }));
// By way of the cube core, and with many more blocks than the chip has cores.
HANDED_OVER(MIXED, 300, 599, 598,
            (if ASCEND_IS_AIV { CrossCoreSetFlag<2, PIPE_MTE3>(1); CrossCoreWaitFlag(2); }
             else { CrossCoreWaitFlag(1); CrossCoreSetFlag<2, PIPE_FIX>(2); }));

KERNEL_ROW(MIXED, Setup().Blocks(2), Ints, (IDENTITY), Identity(at, 2));
KERNEL_ROW(__aicore__, Setup().Blocks(2), Ints, (KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); IDENTITY), Identity(at, 1));
GLOBAL_ROW(Ints, (uint32_t version = 0; GetArchVersion(version); const int64_t before = GetSystemCycle();
                  Note(y, version, GetDataBlockSizeInBytes(), GetSystemCycle() > before)),
           at.Starts({BY_CHIP(220, 310), 32, 1}));
GLOBAL_ROW(Ints, (SetSysWorkspace(memory); Note(y, GetUserWorkspace(memory) - memory, GetSysWorkSpacePtr() == memory);
                  SetSysWorkSpace(memory + 32); Note(y[2], GetSysWorkSpacePtr() - memory)),
           at.Starts({16 << 20, 1, 32}));

#if CHIP == 950
GLOBAL_ROW(Float, (const auto x = Local<T>(kA); const MutexID id = AllocMutexID();
                   Mutex::Lock<PIPE_MTE2>(id); DataCopy(x, a, 64); Mutex::Unlock<PIPE_MTE2>(id);
                   Mutex::Lock<PIPE_MTE3>(id); DataCopy(y, x, 64); Mutex::Unlock<PIPE_MTE3>(id); ReleaseMutexID(id)),
           BELOW(64, a[i]));
GLOBAL_ROW(Ints, (Note(y, GetVecLen(), GetUBSizeInBytes(), GetRuntimeUBSize())), at.Starts({256, 248 << 10, 248 << 10}));
#endif
// clang-format on
