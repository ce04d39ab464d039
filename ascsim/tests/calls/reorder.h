// Interleaving, transposing and sorting.
#pragma once

#include "table.h"

// Sixteen rows of one block each.
template <class T>
struct Rows {
  __aicore__ explicit Rows(const LocalTensor<T>& matrix) {
    for (int row = 0; row < 16; ++row) {
      tensors[row] = matrix[row * 32 / sizeof(T)];
      addresses[row] = tensors[row].GetPhyAddr();
    }
  }

  __aicore__ LocalTensor<uint64_t> Stored(uint32_t offset) const {
    const LocalTensor<uint64_t> list = Local<uint64_t>(kScratch)[offset];
    for (int row = 0; row < 16; ++row) list.SetValue(row, addresses[row]);
    return list;
  }

  LocalTensor<T> tensors[16];
  uint64_t addresses[16];
};

// The scores are Index(i), so each 64 are the numbers of their positions in another order. The
// indices are the same numbers, and each pair of the result therefore holds one number twice.
inline const Setup kShuffled = Setup().A([] {
  std::vector<Real> values;
  for (int i = 0; i < 128; ++i) values.push_back(Index(i));
  return values;
}());

// Element `i` of (score, index) pairs of 8 bytes, sorted within each `run`.
inline Want Sorted(const At& at, int run, int pairs) {
  const int pair = at.i * at.out.bytes / 8, byte = at.i * at.out.bytes % 8;
  if (pair >= pairs) return at.d[at.i];
  const Real* const scores = at.a + pair / run * run;
  for (int candidate = 0;; ++candidate) {
    int larger = 0;
    for (int other = 0; other < run; ++other) larger += scores[other] > scores[candidate] ? 1 : 0;
    if (larger != pair % run) continue;
    if (byte == 2) return Anything();
    return byte == 0 ? scores[candidate] : at.FromBits(byte == 4 ? scores[candidate] : 0);
  }
}

template <class T>
__aicore__ inline void MergeFour(LocalTensor<T> y, LocalTensor<T> a, bool stops_early) {
  const LocalTensor<T> runs = Local<T>(kScratch);
  Sort32(runs, a, Local<uint32_t>(kIndices), 4);
  constexpr int kRun = 256 / sizeof(T);
  const uint16_t lengths[4] = {32, 32, 32, 32};
  MrgSort(y, MrgSortSrcList<T>(runs, runs[kRun], runs[2 * kRun], runs[3 * kRun]),
          MrgSort4Info(lengths, stops_early, 0b1111, 1));
}

#define ONCE TransDataTo5HDParams(false, false, 1, 0, 0)
#define SCRATCH_BYTES Local<uint8_t>(kScratch)

// clang-format off
ROW(OF(half, int16_t, uint16_t), (Transpose(y, a)), BELOW(256, a[i % 16 * 16 + i / 16]));
ROW(OF(uint16_t), (Transpose(y, a, SCRATCH_BYTES, TransposeParamsExt(1, 1, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16))),
    BELOW(256, a[i % 16 * 16 + i / 16]));
ROW(OF(int8_t, half, float), (Transpose(y, a, SCRATCH_BYTES, {2, 3, 4, 8, TransposeType::TRANSPOSE_NCHW2NHWC})),
    BELOW(192, a[i / 96 * 96 + i % 3 * 32 + i % 96 / 3]));
ROW(OF(int8_t, half, float), (Transpose(y, a, SCRATCH_BYTES, {2, 3, 4, 8, TransposeType::TRANSPOSE_NHWC2NCHW})),
    BELOW(192, a[i / 96 * 96 + i % 32 * 3 + i % 96 / 32]));

ROW(Half, (TransDataTo5HD(Rows<T>(y).tensors, Rows<T>(a).tensors, ONCE)), BELOW(256, a[i % 16 * 16 + i / 16]));
ROW(Half, (Rows<T> to(y), from(a); TransDataTo5HD<T>(to.addresses, from.addresses, {false, false, 2, 16, 16})),
    BELOW(512, a[i / 256 * 256 + i % 16 * 16 + i % 256 / 16]));
ROW(Float, (TransDataTo5HD<T>(Rows<T>(y).Stored(0), Rows<T>(a).Stored(16), ONCE)), BELOW(128, a[i % 16 * 8 + i / 16]));
ROW(Bytes, (TransDataTo5HD(Rows<T>(y).tensors, Rows<T>(a).tensors, {false, true, 1, 0, 0})),
    WHERE(i < 512 && i % 32 < 16, a[i % 32 * 32 + 16 + i / 32]));

ROW_WITH(kShuffled, Floats, (Sort32(y, a, Local<uint32_t>(kIndices), 2)), Sorted(at, 32, 64));
ROW_WITH(kShuffled, Floats, (MergeFour(y, a, false)), Sorted(at, 128, 128));
// The scores fall from 128, so the first list is used up before any other is touched.
ROW_WITH(Setup().A(Ramp(128, -1, 128)), OF(To<int32_t, float>),
         (MergeFour(b, a, true); uint16_t taken[4]; GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
          Note(y, taken[0], taken[1], taken[2], taken[3])),
         at.Starts({32, 0, 0, 0}));

#if CHIP == 950
ROW(Every, (Interleave(y, y[160], a, b, 160)), BELOW(320, (i % 2 ? b : a)[i / 2]));
ROW(Every, (DeInterleave(y, y[160], a, b, 160)), BELOW(320, (i % 160 < 80 ? a : b)[i % 80 * 2 + i / 160]));
ROW(Every, (DeInterleave(y, y[160], a, 320)), BELOW(320, a[i % 160 * 2 + i / 160]));
#endif
// clang-format on
