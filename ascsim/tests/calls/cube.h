// The cube core's layouts, against a product taken with plain loops. `a` is [kM, kK] and `b` is
// [kK, kN], so neither fills its fractals, and those of b must be turned.
#pragma once

#include "table.h"

constexpr uint16_t kM = 24, kN = 48, kK = 40;
constexpr uint16_t kDown = 2, kAcross = 3, kDeep = 3;  // In fractals.
constexpr uint32_t kFractal = 256;

inline Real Product(const At& at, int row, int column) {
  Real sum = 0;
  for (int k = 0; k < kK && row < kM; ++k) sum += at.a[row * kK + k] * at.b[k * kN + column];
  return sum;
}

enum class Load : uint8_t { kFractals, kImage };

template <class T>
__aicore__ inline void LoadOperands(LocalTensor<T> left, LocalTensor<T> right, LocalTensor<T> a,
                                    LocalTensor<T> b, Load load) {
#if CHIP == 950
  LoadData(left, a, LoadData2DParamsV2(0, 0, kDown, kDeep, kDown, kDown, false, 0));
  LoadData(right, b, LoadData2DParamsV2(0, 0, kDeep, kAcross, kDeep, kAcross, true, 0));
#else
  if (load == Load::kImage) {
    LoadData3DParamsV2<T> image;
    image.l1H = 1;
    image.l1W = image.mExtension = 16 * kDown;
    image.channelSize = image.kExtension = 16 * kDeep;
    LoadData(left, a, image);
  }
  for (uint16_t row = 0; row < kDown && load == Load::kFractals; ++row) {
    LoadData(left[row * kDeep * kFractal], a, LoadData2DParams(row, kDeep, kDown, 0, 0, false, 0));
  }
  for (uint16_t k = 0; k < kDeep; ++k) {
    LoadData(right[k * kAcross * kFractal], b, LoadData2DParams(k, kAcross, kDeep, 0, 0, true, 0));
  }
#endif
}

// Through queues. Gives `times` the product, in L0C.
template <class T>
__aicore__ inline LocalTensor<float> Multiply(TPipe& pipe, GlobalTensor<T> a, GlobalTensor<T> b,
                                              int times = 1, Load load = Load::kFractals) {
  TQue<TPosition::A1, 2> l1;
  TQue<TPosition::A2, 1> l0a;
  TQue<TPosition::B2, 1> l0b;
  TQue<TPosition::CO1, 1> l0c;
  pipe.InitBuffer(l1, 2, 8192);
  pipe.InitBuffer(l0a, 1, 8192);
  pipe.InitBuffer(l0b, 1, 8192);
  pipe.InitBuffer(l0c, 1, 8192);

  LocalTensor<T> a1 = l1.AllocTensor<T>();
  LocalTensor<T> b1 = l1.AllocTensor<T>();
  DataCopy(a1, a, Nd2NzParams(1, kM, kK, 0, kK, 16 * kDown, 1, 0));
  DataCopy(b1, b, Nd2NzParams(1, kK, kN, 0, kN, 16 * kDeep, 1, 0));
  l1.EnQue(a1);
  l1.EnQue(b1);
  a1 = l1.DeQue<T>();
  b1 = l1.DeQue<T>();

  LocalTensor<T> left = l0a.AllocTensor<T>();
  LocalTensor<T> right = l0b.AllocTensor<T>();
  LoadOperands(left, right, a1, b1, load);
  l0a.EnQue(left);
  l0b.EnQue(right);
  left = l0a.DeQue<T>();
  right = l0b.DeQue<T>();

  const LocalTensor<float> sums = l0c.AllocTensor<float>();
  for (int time = 0; time < times; ++time) {
    Mmad(sums, left, right, MmadParams(kM, kN, kK, 0, false, time == 0));
    PipeBarrier<PIPE_M>();
  }
  l0c.EnQue(sums);
  return l0c.DeQue<float>();
}

#define CUBE_ROW(Listed, statements, ...) \
  KERNEL_ROW(__cube__, Setup(), Listed, (TPipe pipe; UNWRAP statements), BELOW(kM* kN, __VA_ARGS__))
#define IN_ROWS FixpipeParamsV220(kN, kM, 32, kN, false)
#define BY_ROW Product(at, i / kN, i % kN)

using Products = Types<To<float, half>, To<float, bfloat16_t>>;
constexpr FixpipeConfig kInStrips = {CO2Layout::NZ};

// clang-format off
CUBE_ROW(Products, (Fixpipe(y, Multiply(pipe, a, b), IN_ROWS)), BY_ROW);
CUBE_ROW(Products, (SetMMColumnMajor(); Fixpipe(y, Multiply(pipe, a, b, 2), IN_ROWS); SetMMRowMajor()), 2 * BY_ROW);
// Strips of 16 columns, with ReLU and a cast on the way out.
CUBE_ROW(OF(To<half, bfloat16_t>),
         (Fixpipe<T, float, kInStrips>(y, Multiply(pipe, a, b), FixpipeParamsV220(kN, kM, 32, kM, true, F322F16, 0, 1, 0, 0, 0))),
         at.Converted(fmaxl(0, Product(at, i / 16 % kM, (i / 16 / kM * 16 + i % 16) % kN)), "RINT"));
CUBE_ROW(OF(To<bfloat16_t, half>),
         (FixpipeParamsV220 params = IN_ROWS; params.quantPre = F322BF16; Fixpipe(y, Multiply(pipe, a, b), params)),
         at.Converted(BY_ROW, "RINT"));

#if CHIP == 950
CUBE_ROW(Products, (FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> params(kN, kM, 32, kN); params.params = Nz2NdParams();
                    Fixpipe(y, Multiply(pipe, a, b), params)),
         BY_ROW);
#else
CUBE_ROW(OF(To<float, half>), (Fixpipe(y, Multiply(pipe, a, b, 1, Load::kImage), IN_ROWS)), BY_ROW);
#endif
// clang-format on
