// The fast tier's float16 GELU in float16 arithmetic, 32 elements to a vector. Highway 1.0.3 has no
// such target, so this one file uses intrinsics, and is compiled for AVX512-FP16 alone. Those
// instructions take subnormals at full speed.
#include <immintrin.h>

#include "cpu/avx512_fp16.h"
#include "formulas/cpu_avx512_coefficients.h"

namespace ogive::cpu {
namespace {

__m512i TableOf(const float* values) {
  constexpr int kNearest = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
  const __m256i low = _mm512_maskz_cvtps_ph(0xffff, _mm512_loadu_ps(values), kNearest);
  const __m256i high = _mm512_maskz_cvtps_ph(0xffff, _mm512_loadu_ps(values + 16), kNearest);
  return _mm512_inserti32x8(_mm512_castsi256_si512(low), high, 1);
}

// max(x, 0) - a * Q(a), as in ramp-inl.h, where a * Q is one of 32 straight lines.
void Ramp(const float* lines, const std::byte* from, std::byte* to, int64_t count) {
  const __m512i intercepts = TableOf(lines);
  const __m512i slopes = TableOf(lines + 32);
  const __m512h end = _mm512_set1_ph(static_cast<_Float16>(31 / avx512::kLinesPerUnit));
  const __m512h per_unit = _mm512_set1_ph(static_cast<_Float16>(avx512::kLinesPerUnit));
  const __m512h rounder = _mm512_set1_ph(1024);  // Adding it leaves an integer in the low bits.
  const __m512h minus_zero = _mm512_castsi512_ph(_mm512_set1_epi16(INT16_MIN));
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; i += kFloat16Lanes) {
    const __m512h x = _mm512_loadu_ph(from + 2 * i);
    // The minimum gives `end` for NaN, and the maximum keeps it.
    const __m512h a = _mm512_min_ph(_mm512_abs_ph(x), end);
    const __m512i line = _mm512_castph_si512(_mm512_fmadd_ph(a, per_unit, rounder));
    const __m512h tail =
        _mm512_fmadd_ph(a, _mm512_castsi512_ph(_mm512_permutexvar_epi16(line, slopes)),
                        _mm512_castsi512_ph(_mm512_permutexvar_epi16(line, intercepts)));
    _mm512_storeu_ph(to + 2 * i, _mm512_sub_ph(_mm512_max_ph(minus_zero, x), tail));
  }
}

}  // namespace

void GeluInFloat16(const std::byte* from, std::byte* to, int64_t count) {
  Ramp(avx512::kGeluLines, from, to, count);
}

void GeluTanhInFloat16(const std::byte* from, std::byte* to, int64_t count) {
  Ramp(avx512::kGeluTanhLines, from, to, count);
}

}  // namespace ogive::cpu
