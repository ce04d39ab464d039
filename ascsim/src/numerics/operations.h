// The table of elementwise operations: what each reads, what it costs, and how it computes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/element.h"
#include "model/instruction.h"
#include "numerics/arithmetic.h"

namespace ascsim {

// `a` and `b` are the sources, and `d` is the destination's old value.
enum class Inputs : uint8_t { kA, kAAndB, kATimesBPlusD, kDTimesAPlusB };

struct FloatArrays {
  ArithmeticMode mode;
  float smallest_normal;  // Of the type that the kernel computes in.
  float* d;
  const float* a;
  const float* b;  // Null: `scalar` stands for every element. Only for exact operations.
  float scalar;
  size_t count;
};

struct FloatLoop {
  void (*run)(const FloatArrays& arrays) = nullptr;
  bool is_exact = true;  // Else it has an error allowance.
};

using IntegerLoop = void (*)(Type type, void* d, const void* a, const void* b, size_t count);

struct OperationRow {
  bool reads_b() const { return inputs != Inputs::kA; }
  bool reads_destination() const { return reads_b() && inputs != Inputs::kAAndB; }

  Inputs inputs;
  VectorClass cost;
  IntegerLoop integers = nullptr;
  FloatLoop floats = {};                // With none, floating types go through `integers` as bytes.
  bool then_relu = false;               // After the floating result has been rounded.
  VectorClass cost_with_scalar = cost;  // On LocalTensors.
};

const OperationRow& RowOf(Operation operation);

}  // namespace ascsim
