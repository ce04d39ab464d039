// The cube's other types, tables and ways in and out. The matrices are single squares, so each row
// says no more of the layouts than its call's page in the manual does; tests/matmul has the rest.
#pragma once

#include "table.h"

// Each tensor has a place of its own, and the rows put barriers between the pipes.
template <class T>
__aicore__ inline LocalTensor<T> In(TPosition position, uint32_t slot = 0) {
  return LocalTensor<T>(position, slot * 4096,
                        position == TPosition::C2 || position == TPosition::C2PIPE2GM
                            ? 512 / sizeof(T)
                            : 4096 / sizeof(T));
}
#define L1(T, slot) In<T>(TPosition::A1, slot)
#define L0A(T) In<T>(TPosition::A2)
#define L0B(T) In<T>(TPosition::B2)
#define L0C(T) In<T>(TPosition::CO1)
#define THEN \
  ;          \
  PipeBarrier<PIPE_ALL>();

// `a` is [16, C0] and `b` is [16, C0], which the cube takes as they are for a times b's transpose.
template <class U>
__aicore__ inline void LoadBoth(GlobalTensor<U> a, GlobalTensor<U> b) {
  LoadData(L1(U, 0), a, LoadData2DParams(0, 2, 1, 0, 0, false, 0));
  LoadData(L1(U, 1), b, LoadData2DParams(0, 2, 1, 0, 0, false, 0))
      THEN LoadData(L0A(U), L1(U, 0), LoadData2DParams(0, 2, 1, 0, 0, false, 0));
  LoadData(L0B(U), L1(U, 1), LoadData2DParams(0, 1, 1, 0, 0, false, 0)) THEN
}

template <class Sum, class U>
__aicore__ inline LocalTensor<Sum> OneFractal(GlobalTensor<U> a, GlobalTensor<U> b) {
  LoadBoth(a, b);
  Mmad(L0C(Sum), L0A(U), L0B(U), MmadParams(16, 16, 256 / ascsim::kBitsIn<U>, 0, false, true))
      THEN return L0C(Sum);
}

template <class Value>
Real Dot(const At& at, int i, int depth, Value value) {
  Real sum = 0;
  for (int k = 0; k < depth; ++k)
    sum += value(at.a, i / 16 % 16 * depth + k) * value(at.b, i % 16 * depth + k);
  return sum;
}
inline Real Dot(const At& at, int i) {
  return Dot(at, i, 32 / at.in.bytes, [](const Real* x, int n) { return x[n]; });
}
inline int Nibble(const Real* bytes, int n) {
  return static_cast<int>(bytes[n / 2]) >> (n % 2 * 4) & 15;
}

// The float 0.25; and, for bytes, with an offset of 3 and the bit that makes them signed.
constexpr uint64_t kQuarter = 0x3E800000;
constexpr uint64_t kQuarterPlus3 = kQuarter | 3ULL << 37 | 1ULL << 46;
constexpr uint8_t kNoPads[4] = {};
constexpr IsResetLoad3dConfig kFromRegisters = {false, false};

// Column c of 16 gets the scale 2^c. The rows' scratch is in global memory.
__aicore__ inline LocalTensor<uint64_t> Scales(GM_ADDR memory) {
  GlobalTensor<uint64_t> scales = Global<uint64_t>(memory, kScratch);
  for (uint64_t column = 0; column < 16; ++column) scales.SetValue(column, (120 + column) << 23);
  DataCacheCleanAndInvalid<uint64_t, CacheLine::ENTIRE_DATA_CACHE>(scales)
      THEN DataCopy(L1(uint64_t, 2), scales, 16) THEN return L1(uint64_t, 2);
}

#define SQUARE_ROW_WITH(setup, Listed, statements, ...) \
  KERNEL_ROW(__cube__, setup, Listed, statements, BELOW(256, __VA_ARGS__))
#define SQUARE_ROW(...) SQUARE_ROW_WITH(Setup(), __VA_ARGS__)
#define IN_SQUARE FixpipeParamsV220(16, 16, 16, 16, false)
#define SQUARE_AS(mode, scale) FixpipeParamsV220(16, 16, 16, 16, false, mode, scale, 1, 0, 0, 0)
#define OUT(T) THEN Fixpipe(y, L0C(T), IN_SQUARE)
#define PRODUCT(k) MmadParams(16, 16, k, 0, false, true)
#define AS(U) a.template ReinterpretCast<U>(), b.template ReinterpretCast<U>()

// clang-format off
SQUARE_ROW(OF(float, To<int32_t, int8_t>), (Fixpipe(y, OneFractal<T>(a, b), IN_SQUARE)), Dot(at, i));

SQUARE_ROW_WITH(Setup().A({2}).B({3}).Prints("DumpTensor: desc=7, .*position=L0C, dump_size=2\n\\[48[.0]*, 48[.0]*\\]\n"), Float,
                (DumpTensor(OneFractal<T>(a, b), 7, 2) OUT(T)), 48);

// HF32 keeps 11 fraction bits on the 910B and 10 on the 950; this is halfway to the next value.
SQUARE_ROW_WITH(Setup().A({1 + BY_CHIP(0x3p-12L, 0x3p-11L)}).B({1}), Float,
                (SetHF32Mode(HF32Mode::ENABLE); SetMMLayoutTransform(true); Fixpipe(y, OneFractal<T>(a, b), IN_SQUARE); SetHF32Mode(false)),
                8 * (1 + BY_CHIP(0x4p-12L, 0x4p-11L)));
SQUARE_ROW_WITH(Setup().A({1 + BY_CHIP(0x3p-12L, 0x3p-11L)}).B({1}), Float,
                (SetHF32Mode(true); SetHF32TransMode(HF32TransMode::NEAREST_ZERO); Fixpipe(y, OneFractal<T>(a, b), IN_SQUARE); SetHF32Mode(false)),
                8 * (1 + BY_CHIP(0x2p-12L, 0x2p-11L)));

// A bias of half, which is b's first row, is widened on its way to the table.
SQUARE_ROW(OF(To<float, half>),
           (LoadBoth(a, b); DataCopy(In<T>(TPosition::C2), L1(U, 1), DataCopyParams(1, BY_CHIP(1, 2), 0, 0)) THEN
            Mmad(L0C(T), L0A(U), L0B(U), In<T>(TPosition::C2), MmadParams(16, 16, 16, 0, false, false)) OUT(T)),
           Dot(at, i) + b[i % 16]);

// Scales: one, or one for each column, which come through L1 or from the Fixpipe buffer.
SQUARE_ROW(OF(To<half, int8_t>), (Fixpipe(y, OneFractal<int32_t>(a, b), SQUARE_AS(DEQF16, kQuarter))),
           at.Converted(Dot(at, i) / 4, "RINT"));
SQUARE_ROW(OF(To<int8_t, half>), (Fixpipe(y, OneFractal<float>(a, b), SQUARE_AS(QF322B8_PRE, kQuarterPlus3))),
           at.Converted(rintl(Dot(at, i) / 4) + 3, "RINT"));
SQUARE_ROW_WITH(Setup().A({1, 0, -1}), OF(To<half, int8_t>),
                (auto scales = Scales(memory); Fixpipe(y, OneFractal<int32_t>(a, b), scales, SQUARE_AS(VDEQF16, 0))),
                at.Converted(ldexpl(Dot(at, i), i % 16 - 7), "RINT"));
SQUARE_ROW_WITH(Setup().A({1, 0, -1}), OF(To<half, int8_t>),
                (DataCopy(In<uint64_t>(TPosition::C2PIPE2GM), Scales(memory), DataCopyParams(1, BY_CHIP(1, 2), 0, 0));
                 SetFixPipeConfig(In<uint64_t>(TPosition::C2PIPE2GM)); SetFixpipeNz2ndFlag(1, 0, 0);
                 DataCopy(y, OneFractal<int32_t>(a, b), DataCopyCO12DstParams(16, 16, 16, 16, VDEQF16, 1, false, true))),
                at.Converted(fmaxl(0, ldexpl(Dot(at, i), i % 16 - 7)), "RINT"));
SQUARE_ROW_WITH(Setup().A({1, 0, -1}), OF(To<half, int8_t>),
                (const auto table = In<uint64_t>(TPosition::C2PIPE2GM); DataCopy(table, Scales(memory), DataCopyParams(1, BY_CHIP(1, 2), 0, 0));
                 SetFixPipeConfig(table[16], table); SetFixpipeNz2ndFlag(1, 0, 0);
                 DataCopy(y, OneFractal<int32_t>(a, b), DataCopyCO12DstParams(16, 16, 16, 16, VDEQF16, 0, false, true))),
                at.Converted(ldexpl(Dot(at, i), i % 16 - 7), "RINT"));
SQUARE_ROW(OF(int8_t),
           (SetFixpipePreQuantFlag(kQuarterPlus3);
            DataCopy(y, OneFractal<int32_t>(a, b), DataCopyCO12DstParams(16, 16, 8, 16, REQ8, 0, false, false))),
           at.Converted(rintl(Dot(at, i) / 4) + 3, "RINT"));
SQUARE_ROW(Float, (FixpipeParamsV220 params = IN_SQUARE; params.isChannelSplit = true; Fixpipe<T, T, CFG_NZ>(y, OneFractal<T>(a, b), params)),
           Dot(at, i / 8 % 16 * 16 + i / 128 * 8 + i % 8));

SQUARE_ROW(OF(To<float, half>),
           (LoadBoth(a, b); Fill(L1(U, 1), {1, 16, 0, U(2)}) THEN InitConstValue(L1(U, 1), {8, 1, 1, U(3)}) THEN
            LoadDataWithTranspose(L0B(U), L1(U, 1), LoadData2dTransposeParams(0, 1, 0, 0, 0)) THEN
            Mmad(L0C(T), L0A(U), L0B(U), PRODUCT(16)) OUT(T)),
           3 * Sum(a + i / 16 * 16, 8, 2) + 2 * Sum(a + i / 16 * 16 + 1, 8, 2));

// A 4 x 4 image under the left tap of a filter that is 1 x 3, with a padding of 5 at each side.
SQUARE_ROW(OF(To<float, half>),
           (LoadBoth(a, b); const uint8_t pads[] = {1, 1, 0, 0};
            SetFmatrix(4, 4, pads, FmatrixMode::FMATRIX_LEFT); SetLoadDataPaddingValue(U(5));
            BY_CHIP((SetLoadDataBoundary(0), SetLoadDataRepeat({0, 1, 0})), SetLoadDataRepeatWithStride({0, 1, 0, 1}));
            BY_CHIP(LoadData, LoadDataWithStride)<U, kFromRegisters>(L0A(U), L1(U, 0),
                LoadData3DParamsV2<U>(kNoPads, 0, 0, 16, 16, 16, 0, 0, 1, 1, 3, 1, 1, 1, false, false, U(0))) THEN
            Mmad(L0C(T), L0A(U), L0B(U), PRODUCT(16)) OUT(T)),
           i / 16 % 4 == 0 ? 5 * Sum(b + i % 16 * 16, 16) : Dot(at, i - 16));
// The same image under a filter that is 1 x 1. The extents of k and m are packed in one word.
SQUARE_ROW(OF(To<float, half>),
           (LoadBoth(b, b); LoadData(L1(U, 0), a, LoadData2DParams(0, 1, 1, 0, 0, false, 0)) THEN
            SetFmatrix(4, 4, kNoPads, FmatrixMode::FMATRIX_LEFT);
            BY_CHIP((SetLoadDataBoundary(0), SetLoadDataRepeat({0, 1, 0})), SetLoadDataRepeatWithStride({0, 1, 0, 1}));
            LoadData3DParamsV2Pro image; image.channelSize = 16; image.extConfig = 16 << 16 | 16;
            LoadData(L0A(U), L1(U, 0), image) THEN Mmad(L0C(T), L0A(U), L0B(U), PRODUCT(16)) OUT(T)),
           Dot(at, i));

#if CHIP == 910
SQUARE_ROW_WITH(Setup().A(Ramp(-100, 7, 29)).B(Ramp(90, -11, 17)), OF(To<int32_t, int8_t>),
                (Fixpipe(y, OneFractal<T>(AS(int4b_t)), IN_SQUARE)),
                Dot(at, i, 64, [](const Real* x, int n) { return Real((Nibble(x, n) ^ 8) - 8); }));
// Indices of 0 and 1 keep the first and third of each four elements of a row of a.
SQUARE_ROW(OF(To<int32_t, int8_t>),
           (LoadBoth(a, b); Fill(L1(uint16_t, 2), {1, 4, 0, 0x4444}) THEN
            LoadDataWithSparse(L0B(U), L1(U, 1), L1(uint8_t, 2), LoadData2DParams(0, 1, 0, 0, 0, false, 0)) THEN
            MmadWithSparse(L0C(T), L0A(U), L0B(U), PRODUCT(64)) OUT(T)),
           [&at] { Real sum = 0;
                   for (int k = 0; k < 32; ++k) sum += at.a[k / 16 * 512 + at.i / 16 % 16 * 32 + k % 16 * 2] * at.b[at.i % 16 * 32 + k];
                   return sum; }());
SQUARE_ROW(Half, (Fixpipe<T, float, CFG_NZ>(L1(T, 2), OneFractal<float>(a, b), SQUARE_AS(F322F16, 0)) THEN DataCopy(y, L1(T, 2), 256)),
           at.Converted(Dot(at, i), "RINT"));
#else
// The codes of 1.5 and of -2 (or -0.25), from each format's definition.
SQUARE_ROW_WITH(Setup().A({0x3C}).B({0xC0}), OF(To<float, uint8_t>), (Fixpipe(y, OneFractal<T>(AS(fp8_e4m3fn_t)), IN_SQUARE)), 32 * -3);
SQUARE_ROW_WITH(Setup().A({0x3E}).B({0xC0}), OF(To<float, uint8_t>), (Fixpipe(y, OneFractal<T>(AS(fp8_e5m2_t)), IN_SQUARE)), 32 * -3);
SQUARE_ROW_WITH(Setup().A({0x0C}).B({0xB0}), OF(To<float, uint8_t>), (Fixpipe(y, OneFractal<T>(AS(hifloat8_t)), IN_SQUARE)), 32 * -0.375);
// Both operands are 1.5 throughout, with the scales 2 and 4 for the two halves of k.
SQUARE_ROW_WITH(Setup().A({0x33}).B({0x33}), OF(To<float, uint8_t>),
                (using V = fp4x2_e2m1_t; LoadBoth(AS(V)); Fill(L1(uint16_t, 2), {1, 1, 0, 0x8180}) THEN
                 LoadData(L0A(V), L1(V, 0), L1(fp8_e8m0_t, 2), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0), LoadData2DMxParams(0, 0, 1, 1, 1, 1));
                 LoadData(L0B(V), L1(V, 1), L1(fp8_e8m0_t, 2), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0), LoadData2DMxParams(0, 0, 1, 1, 1, 1)) THEN
                 MmadMx(L0C(T), L0A(V), L0B(V), PRODUCT(64)) OUT(T)),
                32 * 2.25 * (4 + 16));
SQUARE_ROW_WITH(Setup().A({0x33}).B({0x33}), OF(To<float, uint8_t>),
                (using V = fp4x2_e2m1_t; LoadBoth(AS(V)); Fill(L1(uint16_t, 2), {1, 1, 0, 0x8180}); Fill(L1(T, 3), {1, 2, 0, T(7)}) THEN
                 LoadData(L0A(V), L1(V, 0), L1(fp8_e8m0_t, 2), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0), LoadData2DMxParams(0, 0, 1, 1, 1, 1));
                 LoadData(L0B(V), L1(V, 1), L1(fp8_e8m0_t, 2), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0), LoadData2DMxParams(0, 0, 1, 1, 1, 1));
                 DataCopy(In<T>(TPosition::C2), L1(T, 3), DataCopyParams(1, 2, 0, 0)) THEN
                 MmadMx(L0C(T), L0A(V), L0B(V), In<T>(TPosition::C2), MmadParams(16, 16, 64, 0, false, false)) OUT(T)),
                32 * 2.25 * (4 + 16) + 7);
SQUARE_ROW_WITH(Setup().A({1, 0, -1}), OF(To<half, int8_t>),
                (auto scales = Scales(memory); FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> params(16, 16, 16, 16); params.quantPre = VDEQF16;
                 Fixpipe(y, OneFractal<int32_t>(a, b), scales, params)),
                at.Converted(ldexpl(Dot(at, i), i % 16 - 7), "RINT"));
// b's second fractal replaces a's first.
SQUARE_ROW(OF(To<float, half>),
           (LoadBoth(a, b); LoadData(L1(U, 0), b, LoadData2DParamsV2(0, 1, 1, 1, 1, 1, false, 0)) THEN
            LoadData(L0A(U), L1(U, 0), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0)) THEN
            Mmad(L0C(T), L0A(U), L0B(U), PRODUCT(16)) OUT(T)),
           Dot(at, i, 16, [&at](const Real* x, int n) { return x == at.a ? at.b[256 + n] : x[n]; }));
SQUARE_ROW(OF(To<float, half>),
           (LoadBoth(a, b); LoadDataWithTranspose(L0B(U), L1(U, 1), LoadData2dTransposeParamsV2(0, 1, 0, 0, 0, 0)) THEN
            Mmad(L0C(T), L0A(U), L0B(U), PRODUCT(16)) OUT(T)),
           Dot(at, i, 16, [&at](const Real* x, int n) { return x[x == at.a ? n : n % 16 * 16 + n / 16]; }));
// A vector core brings a to L1.
KERNEL_ROW(__mix__(1, 2), Setup(), OF(To<float, half>),
           (if ASCEND_IS_AIV { if (GetSubBlockIdx() == 0) { DataCopy(Local<U>(kA), a, 256) THEN DataCopy(L1(U, 2), Local<U>(kA), Nd2NzParams(1, 16, 16, 0, 16, 16, 1, 0)); }
                               CrossCoreSetFlag<2, PIPE_MTE3>(0); }
            if ASCEND_IS_AIC { LoadBoth(b, b); CrossCoreWaitFlag<2, PIPE_MTE1>(0);
                               LoadData(L0A(U), L1(U, 2), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0)) THEN
                               Mmad(L0C(T), L0A(U), L0B(U), PRODUCT(16)) OUT(T); }),
           BELOW(256, Dot(at, i)));
// In by columns, and out by columns.
SQUARE_ROW(OF(To<float, half>),
           (LoadBoth(a, b); DataCopy(L1(U, 0), a, Dn2NzParams(1, 16, 16, 0, 16, 16, 1, 0)) THEN
            LoadData(L0A(U), L1(U, 0), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, true, 0)) THEN
            Mmad(L0C(T), L0A(U), L0B(U), PRODUCT(16)) THEN
            Fixpipe<T, T, CFG_COLUMN_MAJOR>(y, L0C(T), FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR>(16, 16, 16, 16))),
           Dot(at, i % 16 * 16 + i / 16));
#endif
// clang-format on
