// The few GPU instructions that the kernels name, each with a stand-in for the host. Everything
// built on them is ordinary C++ that the tests run without a GPU.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/elements.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define OGIVE_DEVICE __device__ __forceinline__
#define OGIVE_DEVICE_CALL inline __device__ __noinline__
#define OGIVE_HOST_DEVICE __host__ __device__ __forceinline__
// For a template that calls host code when the host uses it, and device code on the device.
#define OGIVE_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#define OGIVE_UNROLL _Pragma("unroll")
#define OGIVE_NO_UNROLL _Pragma("unroll 1")
#else
#define OGIVE_DEVICE inline
#define OGIVE_DEVICE_CALL inline
#define OGIVE_HOST_DEVICE inline
#define OGIVE_CALLS_EITHER_SIDE
#define OGIVE_UNROLL
#define OGIVE_NO_UNROLL
#endif

namespace ogive::cuda {

struct Half {
  uint16_t bits;
};

struct BFloat16 {
  uint16_t bits;
};

OGIVE_DEVICE float Widen(float x) { return x; }
OGIVE_DEVICE double Widen(double x) { return x; }

#ifdef __CUDACC__

// Within 2 ULP; a subnormal result becomes zero.
OGIVE_DEVICE float Exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// Within 1 ULP.
OGIVE_DEVICE float Reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

OGIVE_DEVICE float MinKeepingNan(float x, float limit) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(x) : "f"(limit));
  return x;
}

OGIVE_DEVICE uint64_t MultiplyHigh(uint64_t a, uint64_t b) { return __umul64hi(a, b); }

OGIVE_DEVICE float Widen(Half x) { return __half2float(__ushort_as_half(x.bits)); }
OGIVE_DEVICE float Widen(BFloat16 x) { return __uint_as_float(uint32_t{x.bits} << 16); }

// Two roundings in one instruction. The first value lands in the low half.
OGIVE_DEVICE uint32_t NarrowPair(Half, float low, float high) {
  uint32_t pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

OGIVE_DEVICE uint32_t NarrowPair(BFloat16, float low, float high) {
  uint32_t pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

#else

// Which way the approximate instructions err: -1, 0 or 1 times their documented worst case.
struct HostErrors {
  int exp2 = 0;
  int reciprocal = 0;
};
inline thread_local HostErrors host_errors;

inline float OffByUlps(double exact, int ulps) {
  const auto rounded = static_cast<float>(exact);
  if (rounded < 0x1p-126f) return 0;
  return std::isfinite(rounded) ? std::bit_cast<float>(std::bit_cast<int32_t>(rounded) + ulps)
                                : rounded;
}

inline float Exp2(float x) { return OffByUlps(std::exp2(double{x}), 2 * host_errors.exp2); }

inline float Reciprocal(float x) { return OffByUlps(1 / double{x}, host_errors.reciprocal); }

inline float MinKeepingNan(float x, float limit) { return x > limit ? limit : x; }

inline uint64_t MultiplyHigh(uint64_t a, uint64_t b) { return __uint128_t{a} * b >> 64; }

inline float Widen(Half x) { return Float16ToFloat(x.bits); }
inline float Widen(BFloat16 x) { return BFloat16ToFloat(x.bits); }

inline uint32_t NarrowPair(Half, float low, float high) {
  return ToFloat16(low) | uint32_t{ToFloat16(high)} << 16;
}

inline uint32_t NarrowPair(BFloat16, float low, float high) {
  return ToBFloat16(low) | uint32_t{ToBFloat16(high)} << 16;
}

#endif

}  // namespace ogive::cuda
