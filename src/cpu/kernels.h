// The inner loops. They know nothing of strides, tails or threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/operators.h"
#include "cpu/float_mode.h"

namespace ogive::cpu {

// One address for each operand: the inputs, then the outputs. Any alignment will do.
using Pointers = std::array<std::byte*, kMaxInputs + kMaxOutputs>;

enum class Stores : uint8_t {
  kCached,
  kStreaming,  // Past the caches. Outputs must start on a cache line.
};

inline constexpr int64_t kMaxStep = 64;

struct Kernel {
  // Applies one operator to `count` consecutive elements, a multiple of the step. For
  // Form::kBiasBackward it writes dx alone.
  void (*run)(const Pointers& operands, int64_t count, Stores stores) = nullptr;
  int64_t step = 1;  // A power of two, at most kMaxStep, or half of that in float64.
};

// A kernel for each curve and form that an elementwise operator uses.
class KernelTable {
 public:
  // Asks Source::Of<curve, form>() for each, so a new operator needs no entry here.
  template <class Source>
  static constexpr KernelTable From() {
    KernelTable table;
    [&]<std::size_t... kRows>(std::index_sequence<kRows...>) {
      (table.Add<Source, kRows, Approximate::kNone>(), ...);
      (table.Add<Source, kRows, Approximate::kTanh>(), ...);
    }
    (std::make_index_sequence<kElementwiseOperators.size()>());
    return table;
  }

  constexpr Kernel At(Curve curve, Form form) const { return kernels_[IndexOf(curve, form)]; }

 private:
  static constexpr std::size_t IndexOf(Curve curve, Form form) {
    return static_cast<std::size_t>(form) * std::size(kCurves) + static_cast<std::size_t>(curve);
  }

  template <class Source, std::size_t kRow, Approximate kApproximate>
  constexpr void Add() {
    constexpr OperatorInfo kInfo = kElementwiseOperators[kRow];
    constexpr Curve kCurve = CurveOf(kInfo, kApproximate);
    kernels_[IndexOf(kCurve, kInfo.form)] = Source::template Of<kCurve, kInfo.form>();
  }

  // An entry past the end would not compile, since tables are made at compile time.
  std::array<Kernel, 6 * std::size(kCurves)> kernels_{};
};

// Between a 16-bit type and float32, for a multiple of `step` elements. Narrowing rounds to nearest
// even.
struct Conversion {
  void (*widen)(const std::byte* from, float* to, int64_t count);
  void (*narrow)(const float* from, std::byte* to, int64_t count);
  int64_t step;
};

// The code for one instruction set.
struct SimdKernels {
  int64_t target;         // As Highway numbers them.
  Subnormals subnormals;  // The mode that the kernels must run in.
  // There is no kernel where this instruction set has no formula that keeps the bound.
  std::array<KernelTable, 3> float32;  // By Accuracy.
  KernelTable float64;
  KernelTable fast_float16;
  KernelTable fast_bfloat16;
  Conversion float16;
  Conversion bfloat16;
};

// For the best instruction set that this machine has.
const SimdKernels& BestSimdKernels();

// Goes through the reference. The type is float32 or float64.
Kernel LibmKernel(Curve curve, Form form, DType dtype);

// The forward form of the fast tier for a 16-bit type, or none where TableKernel is quicker.
Kernel FastShortKernel(const SimdKernels& simd, Curve curve, DType dtype);

// The forward form for a 16-bit type, correctly rounded. The first call for a
// curve and type builds its table.
Kernel TableKernel(Curve curve, DType dtype);

}  // namespace ogive::cpu
