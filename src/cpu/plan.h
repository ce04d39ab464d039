#pragma once

#include <cstdint>

#include "core/call.h"
#include "cpu/float_mode.h"
#include "cpu/kernels.h"

namespace ogive::cpu {

// Operands pass through buffers of this many bytes, which together fit in the first-level cache.
inline constexpr int64_t kBlockBytes = 2048;

// Sums of dx down the columns, in double. Elements arrive in row-major order.
struct ColumnSums {
  double* sums;
  int64_t columns;
  int64_t next = 0;  // The column of the next element.

  template <class T>
  void Add(const T* values, int64_t count);
};

// The kernel for one call, and how to feed it consecutive elements of any number and type.
class Plan {
 public:
  explicit Plan(const Call& call);

  // Leftover elements go through the same kernel as the rest, so a value's bits do not depend on
  // where it lies.
  void Apply(const Pointers& operands, int64_t count, ColumnSums* sums = nullptr) const;

  int input_count() const { return input_count_; }
  int operand_count() const { return operand_count_; }  // dbias does not count.
  int64_t element_size() const { return element_size_; }
  // Enough elements to be worth waking a thread for.
  int64_t grain() const { return grain_; }

 private:
  void ChooseOtherKernel(const Call& call, const SimdKernels& simd);
  Pointers Advanced(const Pointers& operands, int64_t count) const;
  bool IsInPlace(const Pointers& operands) const;
  void ApplyLong(const Pointers& operands, int64_t count) const;
  void ApplyToEnd(const Pointers& operands, int64_t done, int64_t count) const;
  void ApplyPadded(const Pointers& operands, int64_t count, ColumnSums* sums) const;
  void ApplyInBlocks(const Pointers& operands, int64_t count, ColumnSums* sums) const;
  void ApplyBuffered(const Pointers& operands, int64_t count, int64_t live, ColumnSums* sums) const;

  Kernel kernel_;
  const Conversion* conversion_ = nullptr;  // Set if the kernel needs float32 and this is not.
  int64_t element_size_;
  int64_t grain_;
  int input_count_;
  int operand_count_;
  Subnormals subnormals_;
  bool may_stream_ = false;
};

}  // namespace ogive::cpu
