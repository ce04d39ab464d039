#include "contest/inputs.h"

#include <algorithm>
#include <cstring>

#include "lab/files/generate.h"

namespace ogive::contest {

using lab::Distribution;
using lab::Generator;

InputPool InputPool::ContestRange(DType dtype) {
  InputPool pool(dtype);
  Generator({Distribution::Kind::kUniform, -10, 10}, dtype, 1).Fill(pool.bytes_.data(), kPeriod);
  return pool;
}

InputPool InputPool::SecondInput(DType dtype) {
  InputPool pool(dtype);
  Generator({Distribution::Kind::kUniform, -1, 1}, dtype, 2).Fill(pool.bytes_.data(), kPeriod);
  return pool;
}

InputPool InputPool::WholeLine(DType dtype) {
  InputPool pool(dtype);
  Generator({Distribution::Kind::kEdges}, dtype, 3).Fill(pool.bytes_.data(), kPeriod);
  if (pool.width_ == 2) {
    for (std::size_t i = lab::EdgeValues(dtype).size(); i < kPeriod; ++i) {
      const auto bits = static_cast<uint16_t>(i * 40503);  // Odd, so it visits every pattern.
      std::memcpy(&pool.bytes_[2 * i], &bits, 2);
    }
  }
  return pool;
}

void InputPool::Take(int64_t first, int64_t count, void* elements) const {
  auto* next = static_cast<std::byte*>(elements);
  for (first %= kPeriod; count > 0; first = 0) {
    const int64_t piece = std::min(count, kPeriod - first);
    next = std::copy_n(&bytes_[first * width_], piece * width_, next);
    count -= piece;
  }
}

}  // namespace ogive::contest
