// Plain loops, compiled twice: for the baseline instruction set and for AVX2. Both give the same
// bits, since contraction is off and nothing is reassociated.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/element.h"

namespace ascsim {

#if defined(__x86_64__)
inline bool HasAvx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

template <class Loop>
[[gnu::target("avx2,fma"), gnu::flatten]] void RunWithAvx2(Loop loop) {
  loop();
}
#endif

// dst[i] = element(i). It may read dst[i], but no other element of dst.
template <class T, class Element>
void Generate(T* dst, size_t count, Element element) {
  const auto loop = [=] {
#if !defined(__clang__)
#pragma GCC ivdep
#endif
    for (size_t i = 0; i < count; ++i) dst[i] = element(i);
  };
#if defined(__x86_64__)
  if (HasAvx2()) return RunWithAvx2(loop);
#endif
  loop();
}

// Between half or bfloat16_t and float; narrowing rounds to nearest, ties to even.
void Widen(bool is_half, float* dst, const uint16_t* src, size_t count);
void Narrow(bool is_half, uint16_t* dst, const float* src, size_t count);

// Calls `visit` with a value of the unsigned type of that size.
template <class Visit>
void VisitBySize(size_t bytes, Visit visit) {
  if (bytes == 1) return visit(uint8_t{});
  if (bytes == 2) return visit(uint16_t{});
  if (bytes == 4) return visit(uint32_t{});
  visit(uint64_t{});
}

// Calls `visit` with a value of the integer type that `type` stands for.
template <class Visit>
void VisitInteger(Type type, Visit visit) {
  const int index = static_cast<int>(type);
  const auto either = [&](auto as_signed, auto as_unsigned) {
    index % 2 == 0 ? visit(as_signed) : visit(as_unsigned);
  };
  if (index < 2) return either(int8_t{}, uint8_t{});
  if (index < 4) return either(int16_t{}, uint16_t{});
  if (index < 6) return either(int32_t{}, uint32_t{});
  either(int64_t{}, uint64_t{});
}

}  // namespace ascsim
