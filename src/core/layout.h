// Layout decisions, made once for every back end.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/call.h"

namespace ogive {

// Several strided operands walked in step, with axes of length 1 dropped and neighbouring axes
// merged wherever all operands allow it. Building one allocates nothing.
struct Layout {
  // Each axis that is left at least doubles a count that fits in 63 bits, so any rank reduces to
  // this.
  static constexpr int kMaxRank = 63;
  static constexpr int kMaxOperands = kMaxInputs + kMaxOutputs;
  using Offsets = std::array<int64_t, kMaxOperands>;  // In elements, one for each operand.

  enum class Order : uint8_t {
    kLogical,  // Row-major, for sums that must not depend on strides.
    kMemory,   // As the first output lies in memory, so a transposed pair becomes one dense run.
  };

  // Operands are the call's inputs, then its outputs. A row operand has stride 0 on the other axes.
  // The call's count must not be zero.
  explicit Layout(const Call& call, Order order = Order::kMemory);
  // One non-empty view by itself, in logical order.
  explicit Layout(const ConstView& view);

  int rank = 0;  // At least 1. The last axis is the innermost.
  int operand_count = 0;
  int64_t shape[kMaxRank];
  Offsets strides[kMaxRank];

  const Offsets& inner_strides() const { return strides[rank - 1]; }

  // Calls visit(offsets, length) for each stretch of the innermost axis that holds elements
  // [begin, end) of the walk.
  template <class Visit>
  void ForEachRun(int64_t begin, int64_t end, Visit visit) const {
    if (begin >= end) return;
    int64_t index[kMaxRank];
    Offsets offsets{};
    const auto move = [&](int axis, int64_t steps) {
      index[axis] += steps;
      for (int k = 0; k < kMaxOperands; ++k) offsets[k] += steps * strides[axis][k];
    };
    int64_t rest = begin;
    for (int axis = rank - 1; axis >= 0; --axis) {
      index[axis] = 0;
      move(axis, rest % shape[axis]);
      rest /= shape[axis];
    }
    const int inner = rank - 1;
    while (true) {
      const int64_t length = std::min(shape[inner] - index[inner], end - begin);
      visit(offsets, length);
      begin += length;
      if (begin == end) return;
      int axis = inner;
      do {
        move(axis, -index[axis]);
        --axis;
      } while (index[axis] + 1 == shape[axis]);
      move(axis, 1);
    }
  }

 private:
  void Append(int64_t extent, const Offsets& axis_strides);
  void MergeAxes();
};

int64_t CountOf(std::span<const int64_t> shape);
bool IsDense(const ConstView& view);

// Copy elements [begin, end) of a view, in row-major order, to and from dense memory.
void Gather(const ConstView& from, int64_t begin, int64_t end, void* dense);
void Scatter(const void* dense, int64_t begin, int64_t end, const View& to);

}  // namespace ogive
