// Printing and assertions.
#pragma once

#include "table.h"

#define DUMPED(position, count, values)                             \
  Setup()                                                           \
      .A({1, -2, 3, 4})                                             \
      .Prints(                                                      \
          "DumpTensor: desc=7, addr=0x[0-9a-f]+, data_type=int32, " \
          "position=" position ", dump_size=" count "\n" values "\n")

// clang-format off
ROW_WITH(Setup().B({-2.5}).Prints(R"(\[AIV Block 0/1\] -3 ff -2\.500000 text 100%)" "\n"), Floats,
         (AscendC::printf("%d %x %f ", -3, 255, s); PRINTF("%s 100%%\n", "text")), d[i]);
ROW_WITH(DUMPED("UB", "3", R"(\[1, -2, 3\])"), Ints, (DumpTensor(a, 7, 3)), d[i]);
GLOBAL_ROW_WITH(DUMPED("GM", "3", R"(\[1, -2, 3\])"), Ints, (DumpTensor(a, 7, 3)), d[i]);
ROW_WITH(DUMPED("UB", "4", R"(\[\[1, -2\],)" "\n" R"(\[3, 4\]\])"), Ints,
         (const uint32_t sizes[] = {2, 2}; DumpTensor(a, 7, 4, ShapeInfo(2, sizes))), d[i]);
ROW_WITH(DUMPED("UB", "2", R"(\[1, -2\])"), Ints, (DumpAccChkPoint(a, 7, 8, 2)), d[i]);

GLOBAL_ROW(Ints, (ascendc_assert(GetBlockNum() == 1, "one block"); Note(y, 99)), at.Starts({99}));
GLOBAL_ROW_WITH(Setup().Finds("assertion"), Ints, (ascendc_assert(GetBlockNum() == 2, "%d blocks", 2); Note(y, 99)), d[i]);
GLOBAL_ROW_WITH(Setup().Finds("assertion"), Ints, (Trap(); Note(y, 99)), d[i]);
#ifdef __x86_64__  // Other hosts do not trap on it.
GLOBAL_ROW_WITH(Setup().B({0}).Finds("crash"), Ints, (Note(y, 99 / b.GetValue(0))), d[i]);
#endif
GLOBAL_ROW_WITH(Setup().B({3}), Ints, (Note(y, 99 / b.GetValue(0))), at.Starts({33}));
// clang-format on
