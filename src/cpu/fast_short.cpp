// Picks the fast tier's forward kernel for a 16-bit type.
#include "cpu/kernels.h"

#ifdef OGIVE_WITH_AVX512_FP16
#include <cpuid.h>
#include <hwy/detect_targets.h>

#include <atomic>

#include "cpu/avx512_fp16.h"
#endif

namespace ogive::cpu {

#ifdef OGIVE_WITH_AVX512_FP16
namespace {

// Asked once, since a virtual machine takes microseconds to answer.
bool HasAvx512Fp16() {
  static std::atomic<int> has{-1};
  if (has < 0) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    has = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (edx & bit_AVX512FP16) != 0;
  }
  return has == 1;
}

template <auto kFunction>
void AsKernel(const Pointers& operands, int64_t count, Stores /*stores*/) {
  kFunction(operands[0], operands[1], count);
}

}  // namespace
#endif

Kernel FastShortKernel(const SimdKernels& simd, Curve curve, DType dtype) {
  if (dtype == DType::kBFloat16) return simd.fast_bfloat16.At(curve, Form::kForward);
#ifdef OGIVE_WITH_AVX512_FP16
  if (simd.target <= HWY_AVX3 && HasAvx512Fp16()) {
    if (curve == Curve::kGelu) return {AsKernel<GeluInFloat16>, kFloat16Lanes};
    if (curve == Curve::kGeluTanh) return {AsKernel<GeluTanhInFloat16>, kFloat16Lanes};
  }
#endif
  return simd.fast_float16.At(curve, Form::kForward);
}

}  // namespace ogive::cpu
