// The scalar unit's ways to global memory, and waits on flags there. A row fails on any race.
#pragma once

#include "sync.h"

#define WORDS ((__gm__ int32_t*)y.GetPhyAddr())
#define FLAGS Global<int32_t>(memory, kScratch), Local<int32_t>(kScratch)

// clang-format off
GLOBAL_ROW(Ints, (WriteGmByPassDCache(WORDS, 5); WriteGmByPassDCache(WORDS + 1, ReadGmByPassDCache(WORDS) + 1)),
           at.Starts({5, 6}));
GLOBAL_ROW(Ints, (DataCachePreload(Global<uint64_t>(memory, kY), 0); WORDS[0] = 3; dcci(WORDS, SINGLE_CACHE_LINE);
                  dsb(DSB_DDR); WriteGmByPassDCache(WORDS + 1, ReadGmByPassDCache(WORDS))),
           at.Starts({3, 3}));

// The waiting core is the first to run.
HANDED_OVER(__vector__, 3, 2, 0, (if (core == 2) IBSet(FLAGS, 2, 1); if (core == 0) IBWait(FLAGS, 2, 1)));
HANDED_OVER(MIXED, 1, 1, 0, (if (core == 1) IBSet<false>(FLAGS, 1, 0); if (core == 0) IBWait<false>(FLAGS, 1, 0)));
HANDED_OVER(__vector__, 4, 1, 0, (SyncAll(FLAGS, 2)));
HANDED_OVER(__vector__, 3, 2, 0,
            (__gm__ int32_t* flag = Global<int32_t>(memory, kScratch).GetPhyAddr();
             if (core == 2) WriteGmByPassDCache(flag, 1);
             if (core == 0) while (ReadGmByPassDCache(flag) == 0) {}));

// Two rounds of turns, each of which appends a digit.
KERNEL_ROW(__vector__, Setup().Blocks(3).D({0}), Ints,
           (auto flags = Global<int32_t>(memory, kScratch); auto own = Local<int32_t>(kScratch);
            InitDetermineComputeWorkspace(flags, own);
            for (int round = 0; round < 2; ++round) {
              WaitPreBlock(flags, own);
              WriteGmByPassDCache<int32_t>(WORDS, ReadGmByPassDCache(WORDS) * 10 + GetBlockIdx() + 1);
              NotifyNextBlock(flags, own);
            }),
           at.Starts({123123}));

#if CHIP == 950
inline constexpr SyncAllConfig kStoresBeforeLoads{PIPE_MTE3, PIPE_MTE2};
HANDED_OVER(__vector__, 3, 2, 0, (SyncAll<true, kStoresBeforeLoads>()));
KERNEL_ROW(__vector__, Setup().Blocks(4).D({2}), Ints,
           (const int32_t block = GetBlockIdx(); AtomicAdd(WORDS, block); AtomicMax(WORDS + 1, block);
            AtomicMin(WORDS + 2, block); AtomicAdd(WORDS + 4, AtomicCas(WORDS + 3, 2, 7));
            AtomicAdd(WORDS + 6, AtomicExch(WORDS + 5, 9))),
           at.Starts({8, 3, 0, 7, 2 + 2 + 3 * 7, 9, 2 + 2 + 3 * 9}));
// The last block to draw a ticket sees what all the others stored.
HANDED_OVER(__vector__, 3, 0, 2, (AtomicAdd(Global<int32_t>(memory, kScratch).GetPhyAddr(), 1)));
#endif
// clang-format on

#undef FLAGS
#undef WORDS
