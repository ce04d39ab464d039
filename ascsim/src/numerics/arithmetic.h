// The vector unit's arithmetic on raw arrays. Nothing here checks operands or emits instructions.
// A destination may be one of its sources exactly; no alignment is needed beyond the element's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ascsim/element.h"

namespace ascsim {

// Where chips, and the settings of one chip, round differently.
struct ArithmeticMode {
  bool fuses_multiply_add = false;  // One rounding instead of two.
  bool flushes_subnormals = false;  // In Exp, Ln, Div, Sqrt, Rsqrt and Reciprocal only.
  bool coarse_reciprocal = false;   // Reciprocal and Rsqrt keep 9 significant bits.
  bool worst_case = false;          // Inexact Exp, Ln, Div and Sqrt take the farther neighbour.
};

size_t SizeOf(Type type);
std::string_view Name(Type type);  // As a kernel spells it: "half", "int32_t".
constexpr bool IsFloating(Type type) {
  return type == Type::kHalf || type == Type::kBfloat16 || type == Type::kFloat;
}

// dst[i] = operation(dst[i], a[i], b[i]). `b` is not read by operations of `a` alone.
void Compute(Operation operation, Type type, ArithmeticMode mode, void* dst, const void* a,
             const void* b, size_t count);

// The same with every b[i] equal to `scalar`, which comes from BitsOf.
void ComputeWithScalar(Operation operation, Type type, ArithmeticMode mode, void* dst,
                       const void* a, uint64_t scalar, size_t count);

void Fill(Type type, void* dst, uint64_t scalar, size_t count);

// Any type to any other, rounded once; CAST_NONE acts as CAST_RINT. From a floating type to itself
// it rounds to a whole number. Integer results saturate, and NaN gives 0; without `saturate`,
// integers from integers wrap instead. With `saturate`, 16-bit floating results stay finite.
void Convert(Type to, Type from, AscendC::RoundMode rounding, bool saturate, void* dst,
             const void* src, size_t count);

// Infinities become the largest finite values, and NaN becomes 0.
void SaturateHalves(void* values, size_t count);

// results[i] is 1 or 0, one byte for each element, as IEEE 754 has it: NE is true of NaN.
void CompareElements(AscendC::CMPMODE mode, Type type, uint8_t* results, const void* a,
                     const void* b, size_t count);

}  // namespace ascsim
