// The library calls against their documented formulas.
#pragma once

#include "table.h"

inline Real Logistic(Real x) { return 1 / (1 + expl(-x)); }
inline Real ExactGelu(Real x) { return x * erfcl(-x / sqrtl(2)) / 2; }
inline Real TanhGelu(Real x) {
  return x * Logistic(2 * sqrtl(2 / M_PI) * (x + 0.044715 * x * x * x));
}
inline Real SigmoidGelu(Real x) { return x * Logistic(1.702 * x); }

inline const Setup kFromMinus8To8 = Setup().A(Ramp(-500.0 / 64, 1.0 / 64, 1001));

// The bounds are absolute below 1, and relative above.
inline Want Close(const At& at, int count, Real (*truth)(Real), Real for_float, Real for_half) {
  const Real value = truth(at.a[at.i]);
  return BELOW(count,
               Within(value, fmaxl(1, fabsl(value)) * (at.out.bytes == 4 ? for_float : for_half)));
}

// A TPipe that owns the arrays, so that a call can take its scratch from above them.
#define PIPE     \
  TPipe pipe;    \
  TBuf<> arrays; \
  pipe.InitBuffer(arrays, kRegions* kRegionBytes)
#define SCRATCH Local<uint8_t>(kScratch)

#define COUNTED(Listed, Name, ...)                                     \
  ROW_WITH(kFromMinus8To8, Listed, (UNWRAP Name(y, a, SCRATCH, 1001)), \
           Close(at, 1001, __VA_ARGS__));                              \
  ROW_WITH(kFromMinus8To8, Listed, (PIPE; UNWRAP Name(y, a, 1001)), Close(at, 1001, __VA_ARGS__))
#define COUNTED_OR_WHOLE(Listed, Name, ...)                                                     \
  COUNTED(Listed, Name, __VA_ARGS__);                                                           \
  ROW_WITH(kFromMinus8To8, Listed, (UNWRAP Name(y, a, SCRATCH)), Close(at, 8192, __VA_ARGS__)); \
  ROW_WITH(kFromMinus8To8, Listed, (PIPE; UNWRAP Name(y, a)), Close(at, 8192, __VA_ARGS__))

// clang-format off
COUNTED(Floats, (Gelu), TanhGelu, 1e-6, 2e-3);
COUNTED(Half, (Gelu<T, true>), TanhGelu, 0, 5e-4);
COUNTED(Floats, (Gelu<T, false, true>), TanhGelu, 4e-3, 6e-3);
COUNTED(Floats, (FasterGelu), SigmoidGelu, 1e-6, 2e-3);
COUNTED(Float, (FasterGeluV2), ExactGelu, 2e-2, 0);
COUNTED(Half, (FasterGeluV2<T, true>), ExactGelu, 0, 2e-2);
COUNTED_OR_WHOLE(Floats, (Erf), erfl, 5e-7, 3e-4);
COUNTED_OR_WHOLE(Floats, (Erfc), erfcl, 1e-6, 5e-4);
COUNTED_OR_WHOLE(Floats, (Tanh), tanhl, 5e-7, 3e-4);
COUNTED_OR_WHOLE(Floats, (Sigmoid), Logistic, 5e-7, 1e-3);
#define XOR(statements, count) ROW(Shorts, statements, BELOW(count, int(a[i]) ^ int(b[i])))
XOR((Xor(y, a, b, SCRATCH, 1001)), 1001);
XOR((PIPE; Xor(y, a, b, 1001)), 1001);
XOR((auto least = SCRATCH; least.SetSize(256); Xor(y, a, b, least)), 4096);
XOR((PIPE; Xor(y, a, b)), 4096);
ROW_WITH(Setup().Finds("overlap"), OF(int16_t), (Xor(b, a, b, SCRATCH, 16)), d[i]);
// The least scratch only means more passes.
ROW_WITH(kFromMinus8To8, Float, (auto least = SCRATCH; least.SetSize(768); Erf(y, a, least, 1001)), Close(at, 1001, erfl, 5e-7, 0));

#if CHIP == 950
constexpr ErfConfig kErfInPieces = {ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
constexpr TanhConfig kTanhInPieces = {TanhAlgo::SUBSECTION_COMPENSATION};
COUNTED(Floats, (Erf<T, false, kErfInPieces>), erfl, 2e-7, 3e-4);
COUNTED(Floats, (Tanh<T, false, kTanhInPieces>), tanhl, 2e-7, 3e-4);
#endif
// clang-format on
