// The inner loops. They know nothing of strides, tails or threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/operators.h"

namespace ogive::cpu {

// One address for each operand: the inputs, then the outputs. Any alignment will do.
using Pointers = std::array<std::byte*, kMaxInputs + kMaxOutputs>;

enum class Stores : uint8_t {
  kCached,
  kStreaming,  // Past the caches. Outputs must start on a cache line.
};

// Applies one operator to `count` consecutive elements, a multiple of the kernel's step. For
// Form::kBiasBackward it writes dx alone.
using Kernel = void (*)(const Pointers& operands, int64_t count, Stores stores);

// Between a 16-bit type and float32, for a multiple of the step. Narrowing rounds to nearest even.
struct Conversion {
  void (*widen)(const std::byte* from, float* to, int64_t count);
  void (*narrow)(const float* from, std::byte* to, int64_t count);
};

inline constexpr int64_t kMaxStep = 32;

// The float32 code for one instruction set.
struct SimdKernels {
  int64_t target;  // As Highway numbers them.
  int64_t step;    // A power of two, at most kMaxStep.
  // By Curve, Accuracy and Form. Null where this instruction set cannot keep the bound.
  std::array<std::array<std::array<Kernel, 6>, 3>, 3> kernels;
  Conversion float16;
  Conversion bfloat16;
};

// For the best instruction set that this machine has.
const SimdKernels& BestSimdKernels();

// Works in double through the C library, with a step of 1. The type is float32 or float64.
Kernel LibmKernel(Curve curve, Form form, DType dtype);
double LibmValue(Curve curve, double x);

// The forward form for a 16-bit type, correctly rounded, with a step of 1. The first call for a
// curve and type builds its table.
Kernel TableKernel(Curve curve, DType dtype);

}  // namespace ogive::cpu
