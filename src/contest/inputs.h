// The values that the judge feeds a kernel. Each pool is repeated for as long as a case needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ogive/view.hpp"

namespace ogive::contest {

class InputPool {
 public:
  static InputPool ContestRange(DType dtype);  // [-10, 10]
  static InputPool SecondInput(DType dtype);   // [-1, 1], which magnifies no error.

  // The edge values first; then every 16-bit value, or float32 values of every magnitude.
  static InputPool WholeLine(DType dtype);

  // A prime, so that no tile size hides a misplaced element.
  static constexpr int64_t kPeriod = 262147;

  void Take(int64_t first, int64_t count, void* elements) const;

 private:
  explicit InputPool(DType dtype) : width_(SizeOf(dtype)), bytes_(kPeriod * width_) {}

  std::size_t width_;
  std::vector<std::byte> bytes_;
};

}  // namespace ogive::contest
