// What a kernel is told: where the operands are and which thread takes which elements. Making a
// plan is a pure function of the call.
#pragma once

#include <cstdint>

#include "core/call.h"
#include "cuda/instructions.h"

namespace ogive::cuda {

constexpr int kPacketBytes = 16;  // The widest load and store.
constexpr int kMaxAxes = 12;      // After merging; the plan is a kernel argument and must be small.
constexpr int kMaxOperands = kMaxInputs + kMaxOutputs;

// The elementwise kernel's blocks. A thread with one input takes two packets, so that as many
// bytes are in flight as with two inputs.
constexpr int kBlockThreads = 256;
constexpr int PacketsPerThread(Form form) { return form == Form::kForward ? 2 : 1; }

// For dbias, a block takes a strip of columns. Each lane sums every kRowLanes-th row of it, and
// then the lanes are added in order, so the order depends on nothing but the number of rows.
constexpr int kStripPackets = 4;
constexpr int kRowLanes = 128;

// Division by multiplication (Granlund and Montgomery), since a GPU has no integer divider.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(int64_t value);

  OGIVE_DEVICE int64_t value() const { return value_; }

  // For any n >= 0.
  OGIVE_DEVICE int64_t Divide(int64_t n) const {
    return static_cast<int64_t>((MultiplyHigh(n, magic_) + n) >> shift_);
  }

 private:
  int64_t value_;
  uint64_t magic_;
  int shift_;
};

struct Plan {
  struct Axis {
    Divisor extent;
    int64_t strides[kMaxOperands];  // In elements.
  };

  void* data[kMaxOperands];  // Inputs, then outputs.
  Curve curve;
  int64_t blocks;

  // The walk over the elements is `head` single ones, `packets` aligned packets, and then the rest
  // of the `singles`. Where packets cannot be used, everything is head.
  int64_t head;
  int64_t packets;
  int64_t singles;

  // For dbias only.
  int64_t rows;
  int64_t columns;

  int rank;
  Axis axes[kMaxAxes];  // Innermost first.

  // Finds element `index` of the walk in each of the first kOperands operands.
  template <int kOperands, class T>
  OGIVE_DEVICE void Locate(int64_t index, T* (&at)[kOperands]) const {
    OGIVE_UNROLL
    for (int k = 0; k < kOperands; ++k) at[k] = static_cast<T*>(data[k]);
    const auto step = [&](const Axis& axis, int64_t count) {
      OGIVE_UNROLL
      for (int k = 0; k < kOperands; ++k) at[k] += count * axis.strides[k];
    };
    if (rank == 1) return step(axes[0], index);
    OGIVE_NO_UNROLL
    for (int axis = 0; axis < rank; ++axis) {
      const int64_t outer = axes[axis].extent.Divide(index);
      step(axes[axis], index - outer * axes[axis].extent.value());
      index = outer;
    }
  }
};

[[noreturn]] void ThrowNoKernel(const Call& call);

// No blocks means that there is nothing to launch. Throws Error.
Plan MakePlan(const Call& call);

// For linear-gelu's second half, on dense rows.
struct ActivationPlan {
  const void* sums;
  const void* bias;  // May be null.
  void* y;
  Curve curve;
  int64_t count;
  Divisor columns;
  bool in_packets;  // All is aligned, and no packet spans two rows.
};

}  // namespace ogive::cuda
