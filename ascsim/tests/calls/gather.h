// Calls that pick or place elements by offsets or by bits.
#pragma once

#include "select.h"

// Index(i) times 2^shift.
__aicore__ inline LocalTensor<uint32_t> Offsets(uint32_t shift) {
  const LocalTensor<uint32_t> offsets = Local<uint32_t>(kIndices);
  ShiftLeft(offsets, offsets, shift, 512);
  return offsets;
}
#define ELEMENT_OFFSETS Offsets(sizeof(T) == 8 ? 3 : sizeof(T) / 2)

inline int InverseIndex(int i) {
  int j = i / 64 * 64;
  while (Index(j) != i) ++j;
  return j;
}

// The position of the set bit that has `before` set bits before it.
inline int SetBit(int before) {
  int position = 0;
  while (!Bit(position) || before-- > 0) ++position;
  return position;
}

inline int SetBitsBelow(int end) {
  int count = 0;
  for (int position = 0; position < end; ++position) count += Bit(position) ? 1 : 0;
  return count;
}

// clang-format off
ROW(BY_CHIP(Wide, Every), (Gather(y, a, ELEMENT_OFFSETS, 32, 150)), BELOW(150, a[32 / in.bytes + Index(i)]));
ROW(Wide, (Gather(y, a, ELEMENT_OFFSETS, 0, 9, 2, 16)),
    WHERE(i < 4 * lanes && i % (2 * lanes) < 9, a[Index(i / (2 * lanes) * lanes + i % lanes)]));
ROW(Wide, (ALL_LANES; Gather(y, a, ELEMENT_OFFSETS, 0, mask, 2, 8)), BELOW(2 * lanes, a[Index(i)]));
ROW(OF(uint16_t, uint32_t), (Gatherb(y, a, Offsets(5), 2, GatherRepeatParams(1, 8))),
    BELOW(2 * lanes, a[Index(i * 8 / lanes) * lanes / 8 + i % (lanes / 8)]));
ROW(Wide, (Brcb(y, a, 2, BrcbRepeatParams(1, 8))), BELOW(2 * lanes, a[i * 8 / lanes]));
ROW(Float, (Brcb(y, a, 1, {2, 8})), WHERE(i < 128 && i / 8 % 2 == 0, a[i / 16]));
// A block stride of 0 counts as 1 in these two.
ROW(Float, (Brcb(y, a, 1, {0, 8})), BELOW(64, a[i / 8]));
ROW(OF(uint32_t), (Gatherb(y, a, Offsets(5), 1, {0, 8})), BELOW(64, a[Index(i / 8) * 8 + i % 8]));

#define PATTERN(pattern, step, first)                                                              \
  ROW(Floats, (uint64_t kept = 0; GatherMask(y, a, pattern, false, 0, GatherMaskParams(1, 2, 8, 0), kept)), \
      BELOW(2 * lanes / step, a[i * step + first]))
PATTERN(1, 2, 0);
PATTERN(2, 2, 1);
PATTERN(3, 4, 0);
PATTERN(4, 4, 1);
PATTERN(5, 4, 2);
PATTERN(6, 4, 3);
PATTERN(7, 1, 0);
ROW(Ints, (uint64_t kept = 0; GatherMask(y[8], a, Local<uint32_t>(kBits), true, 100, {1, 1, 8, 0}, kept); Note(y, kept)),
    i < 8 ? at.Starts({SetBitsBelow(100)}) : BELOW(8 + SetBitsBelow(100), a[SetBit((i - 8) % 100)]));

ROW(Arithmetic, (CreateVecIndex(y, s, 150)), BELOW(150, b[0] + i));
ROW(Arithmetic, (CreateVecIndex(y, s, lanes, 2, 1, 8)), BELOW(2 * lanes, b[0] + i));
ROW(Arithmetic, (ALL_LANES; CreateVecIndex(y, s, mask, 2, 1, 8)), BELOW(2 * lanes, b[0] + i));

#if CHIP == 950
ROW(Every, (Scatter(y, a, ELEMENT_OFFSETS, 0, 128)), BELOW(128, a[InverseIndex(i)]));
ROW(Wide, (Scatter(y, a, ELEMENT_OFFSETS, 0, lanes, 2, 8)), BELOW(2 * lanes, a[InverseIndex(i)]));
ROW(Wide, (ALL_LANES; Scatter(y, a, ELEMENT_OFFSETS, 0, mask, 2, 8)), BELOW(2 * lanes, a[InverseIndex(i)]));
#endif
// clang-format on
